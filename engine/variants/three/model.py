"""What a 3×3 log teaches: the value of each move that it holds.

Results are carried back: starting from the end of the game, each move takes its value from the
best logged reply to it. Nothing here knows what a line is. A move exists because the log has
it, and wins because a logged game ended on it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.board import Board, symmetries
from engine.variants.three.index import (
    CELLS,
    CODES,
    DIGITS,
    DRAWN,
    ENDINGS,
    PLACE,
    SHORTEST,
    SIZE,
    MoveIndex,
    code,
)

FAR = 10
"""No game has this many plies."""

_PLY = np.count_nonzero(DIGITS, axis=1).astype(np.int8)


class Logged(NamedTuple):
    """What the log says of one position, by move, from the mover's side."""

    tally: list[list[int]]
    """The games won, drawn and lost, in all eight orientations of the board."""
    value: list[int]
    """FAR - n if the logged moves force a win in n plies, n - FAR for a loss, else 0."""
    chance: list[float]
    """How often the move goes on to win, when the mover keeps to its best logged moves and the
    opponent makes each logged reply equally often."""


class ValueTable:
    """The 3×3 model. Three codes in four are in no game, so those share one empty row."""

    def __init__(self, index: MoveIndex) -> None:
        self.index = index
        counts = _count_all_orientations(index)
        tally, ended_the_game = counts[..., :-1], counts[..., -1]
        value, chance = _carry_back(tally, last=ended_the_game > 0)
        names = np.where(tally.any(axis=(1, 2)), np.arange(CODES), -1)
        _, kept, self._row_of = np.unique(names, return_index=True, return_inverse=True)
        self._columns = tally[kept], value[kept], chance[kept]

    def __getitem__(self, board: Board) -> Logged:
        row = self._row_of[code(board)]
        return Logged(*(column[row].tolist() for column in self._columns))


def _carry_back(
    tally: NDArray[np.int32], last: NDArray[np.bool_]
) -> tuple[NDArray[np.int8], NDArray[np.float64]]:
    """By code and move: the value and the chance."""
    values, chances = np.zeros((CODES, CELLS), dtype=np.int8), np.zeros((CODES, CELLS))
    best = np.zeros(CODES, dtype=np.int8)
    # These hold the chance of a win for the side to move, and for the side that waits.
    to_move, waiting = np.zeros(CODES), np.zeros(CODES)
    seen = tally.sum(axis=2) > 0
    logged = seen.any(axis=1)
    for ply in reversed(range(CELLS)):
        here = np.flatnonzero(logged & (ply == _PLY))
        moves = seen[here]
        after = np.where(moves, here[:, None] + PLACE * (ply % 2 + 1), 0)
        won = last[here] & (tally[here, :, 0] > 0)
        value = np.where(won, FAR - 1, np.sign(best[after]) - best[after])
        chance = np.where(won, 1, waiting[after])
        values[here], chances[here] = value, chance
        best[here] = value.max(axis=1, where=moves, initial=-FAR)
        to_move[here] = chance.max(axis=1, where=moves & (value == best[here, None]), initial=0)
        waiting[here] = to_move[after].mean(axis=1, where=moves)
    return values, chances


def _count_all_orientations(index: MoveIndex) -> NDArray[np.int32]:
    """By code and move: games won, drawn, lost, and ended by this very move."""
    counts = index.counts.sum(axis=3, dtype=np.int32)
    ending = np.arange(ENDINGS)
    drawn = ending == DRAWN
    left = np.minimum(SHORTEST + ending, CELLS) - _PLY[index.codes, None]
    kinds = (~drawn & (left % 2 == 1), drawn & (left > 0), ~drawn & (left % 2 == 0), left == 1)
    totals = np.zeros((CODES * CELLS, len(kinds)), dtype=np.int32)
    groups = _mirror_groups()
    np.add.at(totals, groups[index.codes], counts @ np.stack(kinds, axis=2))
    return totals[groups]


def _mirror_groups() -> NDArray[np.int32]:
    """By code and move: a number shared by exactly the turned and mirrored copies of that move."""
    ways = np.array(symmetries(SIZE), dtype=np.int32)
    numbers = [(DIGITS @ PLACE[way])[:, None] * CELLS + way for way in ways]
    return np.asarray(np.minimum.reduce(numbers))

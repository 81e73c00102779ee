"""What a 3×3 log teaches: the value of each move that it holds.

Results are carried back: starting from the end of the game, each move takes its value from the
best logged reply to it. Nothing here knows what a line is. A move exists because the log has
it, and wins because a logged game ended on it.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.board import symmetries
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
)

FAR = 10
"""No game has this many plies."""

_PLY = np.count_nonzero(DIGITS, axis=1)


class ValueTable:
    """The 3×3 model: three arrays, each by position code and move, from the mover's side.

    `tally`: the games won, drawn and lost, in all eight orientations of the board.
    `value`: FAR - n if the logged moves force a win in n plies, n - FAR for a loss, else 0.
    `chance`: how often the move goes on to win, when the mover keeps to its best logged moves
    and the opponent makes each logged reply equally often.
    """

    def __init__(self, index: MoveIndex) -> None:
        self.index = index
        counts = _count_all_orientations(index)
        self.tally, ended_the_game = counts[..., :-1], counts[..., -1]
        self.value = np.zeros((CODES, CELLS), dtype=np.int8)
        self.chance = np.zeros((CODES, CELLS))
        self._carry_back(seen=self.tally.sum(axis=2) > 0, last=ended_the_game > 0)
        for table in (self.tally, self.value, self.chance):
            table.flags.writeable = False

    def _carry_back(self, seen: NDArray[np.bool_], last: NDArray[np.bool_]) -> None:
        best = np.zeros(CODES, dtype=np.int8)
        # These hold the chance of a win for the side to move, and for the side that waits.
        to_move, waiting = np.zeros(CODES), np.zeros(CODES)
        logged = seen.any(axis=1)
        for ply in reversed(range(CELLS)):
            here = np.flatnonzero(logged & (ply == _PLY))
            moves = seen[here]
            after = np.where(moves, here[:, None] + PLACE * (ply % 2 + 1), 0)
            won = last[here] & (self.tally[here, :, 0] > 0)
            value = np.where(won, FAR - 1, np.sign(best[after]) - best[after])
            chance = np.where(won, 1, waiting[after])
            self.value[here], self.chance[here] = value, chance
            best[here] = value.max(axis=1, where=moves, initial=-FAR)
            to_move[here] = chance.max(axis=1, where=moves & (value == best[here, None]), initial=0)
            waiting[here] = to_move[after].mean(axis=1, where=moves)


def _count_all_orientations(index: MoveIndex) -> NDArray[np.int32]:
    """By code and move: games won, drawn, lost, and ended by this very move."""
    counts = index.counts.sum(axis=3)
    ending = np.arange(ENDINGS)
    drawn = ending == DRAWN
    left = np.minimum(SHORTEST + ending, CELLS) - _PLY[index.codes, None]
    kinds = (~drawn & (left % 2 == 1), drawn & (left > 0), ~drawn & (left % 2 == 0), left == 1)
    totals = np.zeros((CODES * CELLS, len(kinds)), dtype=np.int32)
    np.add.at(totals, _mirror_groups()[index.codes], counts @ np.stack(kinds, axis=2))
    return totals[_mirror_groups()]


@cache
def _mirror_groups() -> NDArray[np.int32]:
    """By code and move: a number shared by exactly the turned and mirrored copies of that move."""
    ways = np.array(symmetries(SIZE), dtype=np.int32)
    numbers = [(DIGITS @ PLACE[way])[:, None] * CELLS + way for way in ways]
    return np.asarray(np.minimum.reduce(numbers))

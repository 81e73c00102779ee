"""What a 3×3 log teaches when its results are carried back through its own moves.

Nothing here knows what a line is. A move exists because the log has it, and wins because a
logged game ended on it.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.board import symmetries
from engine.index import CODES, DIGITS, DRAWN, ENDINGS, PLACE, SHORTEST, MoveIndex

FAR = 10
"""More plies than any game has."""

_PLY = np.count_nonzero(DIGITS, axis=1)


class Hindsight:
    """Three tables, each by position code and move, from the mover's side.

    `tally`: the games won, drawn and lost, in all eight orientations of the board.
    `value`: FAR - n if the logged moves force a win in n plies, n - FAR for a loss, else 0.
    `chance`: how often the move goes on to win, when the mover keeps to its best logged moves
    and the opponent makes each logged reply equally often.
    """

    def __init__(self, index: MoveIndex) -> None:
        self.index = index
        folded = _fold(index)
        self.tally = folded[..., :3]
        self.value = np.zeros((CODES, 9), dtype=np.int8)
        self.chance = np.zeros((CODES, 9))
        self._carry_back(seen=self.tally.sum(axis=2) > 0, last=folded[..., 3] > 0)
        for table in (self.tally, self.value, self.chance):
            table.flags.writeable = False

    def _carry_back(self, seen: NDArray[np.bool_], last: NDArray[np.bool_]) -> None:
        best = np.zeros(CODES, dtype=np.int8)
        to_move, waiting = np.zeros(CODES), np.zeros(CODES)  # The chance of each side.
        logged = seen.any(axis=1)
        for ply in reversed(range(9)):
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


def _fold(index: MoveIndex) -> NDArray[np.int32]:
    """By code and move: games won, drawn, lost, and ended by this very move."""
    counts = index.counts.sum(axis=3)
    ending = np.arange(ENDINGS)
    drawn = ending == DRAWN
    left = np.minimum(SHORTEST + ending, 9) - _PLY[index.codes, None]
    kinds = (~drawn & (left % 2 == 1), drawn & (left > 0), ~drawn & (left % 2 == 0), left == 1)
    totals = np.zeros((CODES * 9, len(kinds)), dtype=np.int32)
    np.add.at(totals, _twins()[index.codes], counts @ np.stack(kinds, axis=2))
    return totals[_twins()]


@cache
def _twins() -> NDArray[np.int32]:
    """By code and move: a number shared by exactly the turned and mirrored copies of that move."""
    ways = np.array(symmetries(3), dtype=np.int32)
    numbers = [(DIGITS @ PLACE[way])[:, None] * 9 + way for way in ways]
    return np.asarray(np.minimum.reduce(numbers))

"""Every logged 3×3 move, counted by the position it was played in."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.board import Board, cells_of
from engine.learning.logfile.forks import fork_plies
from engine.learning.selfplay import BATCH, UNPLAYED, Moves, endings

SIZE = 3
CELLS = SIZE * SIZE

# A position's code reads its cells as digits in base 3: 0 free, 1 X, 2 O.
CODES = 3**CELLS
PLACE = 3 ** np.arange(CELLS, dtype=np.int32)
DIGITS = (np.arange(CODES)[:, None] // PLACE % 3).astype(np.int8)
_CODE_OF_MASK = [sum(3**cell for cell in cells_of(mask)) for mask in range(1 << CELLS)]

# A game's ending is its length less SHORTEST if somebody won, or else DRAWN.
SHORTEST = 5
DRAWN = 5
ENDINGS = 6


class Rows(NamedTuple):
    """Logged moves that would be equal rows in the article's CSV, and how many there are."""

    move: int
    length: int
    drawn: bool
    on_fork_ply: bool
    times: int


def code(board: Board) -> int:
    return _CODE_OF_MASK[board.x] + 2 * _CODE_OF_MASK[board.o]


def codes_after(moves: Moves) -> NDArray[np.int32]:
    """The position after each move; the final one repeats to the end of the row."""
    digit = np.arange(CELLS, dtype=np.int32) % 2 + 1
    return np.cumsum(PLACE[moves] * digit * (moves != UNPLAYED), axis=1, dtype=np.int32)


class MoveIndex:
    """How often the log has each move in each position, and how those games ended.

    `counts[i, move, ending, on_fork_ply]` belongs to the position whose code is `codes[i]`.
    """

    def __init__(self, games: Moves) -> None:
        self.games = len(games)
        counts = np.zeros(CODES * CELLS * ENDINGS * 2, dtype=np.int32)
        for start in range(0, len(games), BATCH):
            counts += np.bincount(_keys(games[start : start + BATCH]), minlength=len(counts))
        by_code = counts.reshape(CODES, CELLS, ENDINGS, 2)
        self.codes = np.flatnonzero(counts.reshape(CODES, -1).any(axis=1))
        self.counts = by_code[self.codes].astype(np.min_scalar_type(counts.max()))
        self.codes.flags.writeable = self.counts.flags.writeable = False

    def rows(self, board: Board) -> list[Rows]:
        """The rows whose board is exactly this position."""
        place = int(np.searchsorted(self.codes, code(board)))
        if place == len(self.codes) or self.codes[place] != code(board):
            return []
        counts = self.counts[place]
        return [
            Rows(move, min(SHORTEST + ending, CELLS), ending == DRAWN, bool(fork), times)
            for (move, ending, fork), times in zip(
                np.argwhere(counts).tolist(), counts[counts > 0].tolist(), strict=True
            )
        ]


def _keys(moves: Moves) -> NDArray[np.int32]:
    """The flat place in the counts of every move played."""
    length, decided = endings(moves, SIZE)
    ending = np.where(decided, length - SHORTEST, DRAWN)[:, None]
    before = np.zeros(moves.shape, dtype=np.int32)
    before[:, 1:] = codes_after(moves)[:, :-1]
    on_fork_ply = np.arange(CELLS) == fork_plies(moves)[:, None]
    keys = ((before * CELLS + moves) * ENDINGS + ending) * 2 + on_fork_ply
    return np.asarray(keys[moves != UNPLAYED])

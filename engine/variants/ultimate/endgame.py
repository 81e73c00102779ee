"""Proving forced wins late in a game, by trying every move. No network is asked."""

import numpy as np
from numpy.typing import NDArray

from engine.board import line_masks, lines
from engine.kernels import inline, kernel
from engine.variants.ultimate import state
from engine.variants.ultimate.board import FULL, UltimateBoard
from engine.variants.ultimate.state import HAS_LINE, LENGTH, SIDE, WON, State, state_of

_NEVER = 99
_LINES, _MASKS, _MARKS = np.array(lines(3)), np.array(line_masks(3)), np.arange(FULL + 1)
_LACKING = np.bitwise_count(_MASKS & ~_MARKS[:, None, None]).astype(np.int8)
_MARKS_TO_WIN = np.where(_MARKS[:, None] & _MASKS == 0, _LACKING, np.int8(_NEVER)).min(axis=2)
"""By one side's marks in a small board and the other's: how many more it needs to win there."""


class Prover:
    """It holds the room for one proof at a time."""

    def __init__(self) -> None:
        self._states = np.empty((82, LENGTH), np.int16)
        self._moves = np.empty((82, 81), np.int8)

    def wins(self, board: UltimateBoard, side: int, plies: int) -> bool:
        self._states[plies] = state_of(board)
        return _wins(self._states, self._moves, side, plies)

    def plies_to_win(self, board: UltimateBoard, side: int) -> int:
        """The fewest in which `side` is proved to win an unfinished game, or else 0."""
        own_turns = range(1 + (side != board.ply % 2), board.open_cells + 1, 2)
        return next((plies for plies in own_turns if self.wins(board, side, plies)), 0)


def outcomes(board: UltimateBoard) -> dict[int, int]:
    prover, mover = Prover(), board.ply % 2

    def outcome(after: UltimateBoard) -> int:
        if after.is_over:
            return int(after.winner is not None)
        for side, sign in ((1 - mover, -1), (mover, 1)):
            if prover.wins(after, side, after.open_cells):
                return sign * (1 + prover.plies_to_win(after, side))
        return 0

    return {cell: outcome(board.play(cell)) for cell in board.legal_moves}


@kernel
def _wins(states: State, moves: NDArray[np.int8], side: int, plies: int) -> bool:
    """Whether `side` can force a win within `plies`, from the position in that row of `states`."""
    here, row = states[plies], moves[plies]
    mover, is_to_move = here[SIDE], bool(here[SIDE] == side)
    if _marks_to_win(here, side, row) > (plies + is_to_move) // 2:
        return False
    count = state.list_moves(here, row)
    for place in range(count):  # A win in hand spares the search of every other move.
        board, cell = divmod(row[place], 9)
        if (
            HAS_LINE[here[9 * mover + board] | 1 << cell]
            and HAS_LINE[here[WON + mover] | 1 << board]
        ):
            return is_to_move
    after = states[plies - 1]
    for place in range(count):
        state.copy(here, after)
        state.play(after, row[place])
        if _wins(states, moves, side, plies - 1) == is_to_move:
            return is_to_move
    return not is_to_move


@inline
def _marks_to_win(here: State, side: int, scratch: NDArray[np.int8]) -> int:
    """The fewest that `side` would need for three boards in a line, if nothing stood in its way."""
    for board in range(9):
        is_lost = here[WON + 1 - side] >> board & 1
        mine, theirs = here[9 * side + board], here[9 * (1 - side) + board]
        scratch[board] = _NEVER if is_lost else _MARKS_TO_WIN[mine, theirs]
    fewest = _NEVER
    for line in range(len(_LINES)):
        marks = 0
        for place in range(3):
            marks += scratch[_LINES[line, place]]
        fewest = min(fewest, marks)
    return fewest

"""The exact result of an ending, and how long it takes. Puzzles are made and judged by it."""

import numpy as np
from numpy.typing import NDArray

from engine.kernels import kernel
from engine.variants.ultimate import state
from engine.variants.ultimate.board import FULL, UltimateBoard
from engine.variants.ultimate.state import CLOSED, HAS_LINE, LENGTH, SIDE, WON, State, state_of


def outcomes(board: UltimateBoard) -> dict[int, int]:
    return {cell: _outcome(board.play(cell)) for cell in board.legal_moves}


def _outcome(after: UltimateBoard) -> int:
    if after.is_over:
        return int(after.winner is not None)
    longest, to_move = after.open_cells, after.ply % 2
    states = np.empty((longest + 1, LENGTH), np.int16)
    moves = np.empty((longest + 1, 81), np.int8)

    def wins(side: int, plies: int) -> bool:
        states[plies] = state_of(after)
        return _wins(states, moves, side, plies)

    for side, sign in ((to_move, -1), (1 - to_move, 1)):
        if wins(side, longest):
            return sign * (1 + next(n for n in range(1, longest + 1) if wins(side, n)))
    return 0


@kernel
def _wins(states: State, moves: NDArray[np.int8], side: int, plies: int) -> bool:
    """Whether `side` can force a win within `plies`, from the position in that row of `states`."""
    here = states[plies]
    still_theirs_to_win = here[WON + side] | FULL & ~here[CLOSED]
    if plies == 0 or not HAS_LINE[still_theirs_to_win]:
        return False
    after, is_to_move = states[plies - 1], bool(here[SIDE] == side)
    count = state.list_moves(here, moves[plies])
    for place in range(count):  # A win in hand spares the search of every other move.
        state.copy(here, after)
        state.play(after, moves[plies, place])
        if state.is_won(after):
            return is_to_move
    for place in range(count):
        state.copy(here, after)
        state.play(after, moves[plies, place])
        if _wins(states, moves, side, plies - 1) == is_to_move:
            return is_to_move
    return not is_to_move

"""The rules again, in the form that kernels need: a position is a row of numbers, changed in place.

A small board is a mask of nine bits, and so is the big board. Side 0 is X, and side 1 is O.
"""

import numpy as np
from numpy.typing import NDArray

from engine.board import line_masks, symmetries
from engine.kernels import inline
from engine.variants.ultimate.board import FULL, UltimateBoard

State = NDArray[np.int16]

# The row starts with X's nine small boards and then O's. These are the places of the rest.
WON = 18
"""The boards that X has won are here, and O's come next."""
CLOSED, TARGET, SIDE = 20, 21, 22
LENGTH = 23

ANYWHERE = 9
"""This is the target when the choice of board is free."""

HAS_LINE = np.array([any(m & line == line for line in line_masks(3)) for m in range(FULL + 1)])
_TURNED = np.array([[*way, ANYWHERE] for way in symmetries(3)])
_TURNED_MASK = (np.arange(FULL + 1)[:, None] >> np.arange(9) & 1) @ (1 << _TURNED[:, :9].T)
_TURNED_MASK = _TURNED_MASK.astype(np.int16)
_LOWEST_BIT = np.array([(m & -m).bit_length() - 1 for m in range(FULL + 1)], dtype=np.int8)


def state_of(board: UltimateBoard) -> State:
    small = [marks >> 9 * each & FULL for marks in (board.x, board.o) for each in range(9)]
    big = [
        sum(1 << i for i, mark in enumerate(board.boards) if mark in s) for s in ("X", "O", "XO=")
    ]
    target = ANYWHERE if board.target is None else board.target
    return np.array([*small, *big, target, board.ply % 2], dtype=np.int16)


@inline
def start() -> State:
    state = np.zeros(LENGTH, np.int16)
    state[TARGET] = ANYWHERE
    return state


@inline
def copy(state: State, into: State) -> None:
    for place in range(LENGTH):
        into[place] = state[place]


@inline
def list_moves(state: State, moves: NDArray[np.int8]) -> int:
    """Write the moves of an unfinished game into `moves`, and give their number."""
    count = 0
    boards = FULL & ~state[CLOSED] if state[TARGET] == ANYWHERE else 1 << state[TARGET]
    while boards:
        board = _LOWEST_BIT[boards]
        boards &= boards - 1
        free = FULL & ~(state[board] | state[9 + board])
        while free:
            moves[count] = 9 * board + _LOWEST_BIT[free]
            free &= free - 1
            count += 1
    return count


@inline
def play(state: State, move: int) -> None:
    board, cell, side = move // 9, move % 9, state[SIDE]
    state[9 * side + board] |= 1 << cell
    if HAS_LINE[state[9 * side + board]]:
        state[WON + side] |= 1 << board
        state[CLOSED] |= 1 << board
    elif state[board] | state[9 + board] == FULL:
        state[CLOSED] |= 1 << board
    state[TARGET] = ANYWHERE if state[CLOSED] >> cell & 1 else cell
    state[SIDE] = 1 - side


@inline
def is_won(state: State) -> bool:
    """Whether the last move won the game."""
    return bool(HAS_LINE[state[WON + 1 - state[SIDE]]])


@inline
def is_over(state: State) -> bool:
    return is_won(state) or state[CLOSED] == FULL


@inline
def turn(state: State, way: int, into: State) -> None:
    """The same position, turned or mirrored in one of the eight ways."""
    for side in range(2):
        for board in range(9):
            into[9 * side + _TURNED[way, board]] = _TURNED_MASK[state[9 * side + board], way]
    for place in range(WON, CLOSED + 1):
        into[place] = _TURNED_MASK[state[place], way]
    into[TARGET], into[SIDE] = _TURNED[way, state[TARGET]], state[SIDE]

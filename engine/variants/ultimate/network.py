"""Judging a position. The network sees what lies on each line, and where the next move must go.

A value runs from -1 for a sure loss to 1 for a sure win.
"""

import numpy as np
from numpy.typing import NDArray

from engine.board import lines
from engine.kernels import inline, kernel
from engine.learning.taught import Weights
from engine.variants.ultimate.board import FULL
from engine.variants.ultimate.state import CLOSED, TARGET, WON, State
from engine.variants.ultimate.weights import (
    BIASES,
    BIG_LINES,
    DRAWS,
    HIDDEN,
    OUTPUTS,
    SCALE,
    SMALL_LINES,
)

Rows = NDArray[np.int16]
Sums = NDArray[np.int16]

MOST_ROWS = 9 * 8 + 8

# A line's three cells are read as the digits of a number: in base 3, or on the big board base 4.
_DIGITS = np.arange(FULL + 1)[:, None, None] >> np.array(lines(3)) & 1
_BASE_3, _BASE_4 = ((_DIGITS @ [1, base, base**2]).astype(np.uint8) for base in (3, 4))
_EMPTY_LINE = SMALL_LINES
_IS_ON_LINE = np.array([[cell in line for line in lines(3)] for cell in range(9)])
_LINE_COUNT, _LINES_THROUGH = _IS_ON_LINE.sum(axis=1), np.argsort(~_IS_ON_LINE, axis=1)


@inline
def _small_row(state: State, side: int, board: int, line: int) -> int:
    mine, theirs = state[9 * side + board], state[9 * (1 - side) + board]
    return (
        SMALL_LINES + 27 * (8 * board + line) + int(_BASE_3[mine, line] + 2 * _BASE_3[theirs, line])
    )


@inline
def _big_row(state: State, side: int, line: int) -> int:
    not_theirs, not_mine = state[CLOSED] ^ state[WON + 1 - side], state[CLOSED] ^ state[WON + side]
    return BIG_LINES + 64 * line + int(_BASE_4[not_theirs, line] + 2 * _BASE_4[not_mine, line])


@kernel
def list_rows(state: State, side: int, rows: Rows) -> int:
    """Write the rows that describe the lines as `side` sees them, and give their number."""
    count = 0
    for board in range(9):
        if not state[CLOSED] >> board & 1:  # What lies in a closed board no longer matters.
            for line in range(8):
                rows[count] = _small_row(state, side, board, line)
                count += rows[count] % 27 > 0  # An empty line's row stays 0, so it can be left out.
    for line in range(8):
        rows[count] = _big_row(state, side, line)
        count += (rows[count] - BIG_LINES) % 64 > 0
    return count


@kernel
def add_up(weights: Weights, state: State, side: int, rows: Rows, sums: Sums) -> None:
    """What the lines give to each hidden neuron. This is most of the network's work."""
    for neuron in range(HIDDEN):
        sums[neuron] = 0
    for place in range(list_rows(state, side, rows)):
        row = rows[place]
        for neuron in range(HIDDEN):
            sums[neuron] += weights[row, neuron]


@inline
def add_move(
    weights: Weights, before: State, after: State, move: int, side: int, known: Sums, sums: Sums
) -> None:
    """`add_up` after a move, from what is `known` before it. Only a few lines have changed."""
    board, cell = divmod(move, 9)
    for neuron in range(HIDDEN):
        sums[neuron] = known[neuron]
    if after[CLOSED] == before[CLOSED]:
        for place in range(_LINE_COUNT[cell]):
            line = _LINES_THROUGH[cell, place]
            old, new = _small_row(before, side, board, line), _small_row(after, side, board, line)
            _swap(weights, old, new, sums)
        return
    for line in range(8):
        _swap(weights, _small_row(before, side, board, line), _EMPTY_LINE, sums)
    for place in range(_LINE_COUNT[board]):
        line = _LINES_THROUGH[board, place]
        _swap(weights, _big_row(before, side, line), _big_row(after, side, line), sums)


@inline
def _swap(weights: Weights, old: int, new: int, sums: Sums) -> None:
    for neuron in range(HIDDEN):
        sums[neuron] += weights[new, neuron] - weights[old, neuron]


@inline
def judge(weights: Weights, state: State, sums: Sums) -> tuple[float, float]:
    """The network's outputs: the value for the side to move, and the chance of a draw."""
    biases, outputs = BIASES + state[TARGET], OUTPUTS + state[TARGET]
    value, draw = np.int32(0), np.int32(0)
    for neuron in range(HIDDEN):
        # Numba would widen these to 64 bits, and the CPU would then do a quarter as many at once.
        fired = np.int32(max(np.int16(sums[neuron] + weights[biases, neuron]), np.int16(0)))
        value = np.int32(value + fired * np.int32(weights[outputs, neuron]))
        draw = np.int32(draw + fired * np.int32(weights[DRAWS, neuron]))
    return squash(value / SCALE**2), (squash(draw / SCALE**2) + 1) / 2


@inline
def squash(total: float) -> float:
    """This has the shape of tanh, and costs far less."""
    return float(total / np.sqrt(1 + total * total))

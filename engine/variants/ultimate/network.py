"""Judging a position. The network sees what lies on each line, and where the next move must go.

A value runs from -1 for a sure loss to 1 for a sure win.
"""

import numpy as np
from numpy.typing import NDArray

from engine.board import lines
from engine.kernels import inline, kernel
from engine.learning.taught import Weights
from engine.variants.ultimate.board import FULL
from engine.variants.ultimate.state import CLOSED, SIDE, TARGET, WON, State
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


@inline
def _small_line(state: State, side: int, board: int, line: int) -> int:
    mine, theirs = state[9 * side + board], state[9 * (1 - side) + board]
    return int(_BASE_3[mine, line] + 2 * _BASE_3[theirs, line])


@kernel
def list_rows(state: State, side: int, rows: Rows) -> int:
    """Write the rows that describe the lines as `side` sees them, and give their number."""
    count = 0
    for board in range(9):
        if not state[CLOSED] >> board & 1:  # What lies in a closed board no longer matters.
            for line in range(8):
                filling = _small_line(state, side, board, line)
                rows[count] = SMALL_LINES + 27 * (8 * board + line) + filling
                count += filling > 0  # An empty line's row stays 0, so it can be left out.
    not_theirs, not_mine = state[CLOSED] ^ state[WON + 1 - side], state[CLOSED] ^ state[WON + side]
    for line in range(8):
        filling = _BASE_4[not_theirs, line] + 2 * _BASE_4[not_mine, line]
        rows[count] = BIG_LINES + 64 * line + filling
        count += filling > 0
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
    weights: Weights, before: State, after: State, board: int, known: Sums, sums: Sums
) -> None:
    """`add_up` for the side to move `after` a move that closed no board, from `known` before it."""
    for neuron in range(HIDDEN):
        sums[neuron] = known[neuron]
    for line in range(8):
        first = SMALL_LINES + 27 * (8 * board + line)
        old = first + _small_line(before, after[SIDE], board, line)
        new = first + _small_line(after, after[SIDE], board, line)
        if new != old:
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

"""Open lines and threats, for thousands of 5×5 positions at once.

A batch of positions is two arrays of bit masks: the marks of the side in question, and the
other side's. A set of lines is four rows of masks, one for each direction, in which each line
is the bit of its first cell.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.board import Board, lines

Masks = NDArray[np.uint32]

SIZE = 5
CELLS = SIZE * SIZE
EVERYWHERE = np.uint32((1 << CELLS) - 1)
BITS = np.uint32(1) << np.arange(CELLS, dtype=np.uint32)

_HALF = 13
"""A table for all 25 bits would be too large, so `random_cell` looks up half a mask at a time."""

# A step is the distance from one cell of a line to the next, and each direction has its own.
_STEPS = sorted({line[1] - line[0] for line in lines(SIZE)})
_STEP = np.array(_STEPS, dtype=np.uint32)[:, None]
_STARTS = np.array(
    [[sum(1 << a for a, b, *_ in lines(SIZE) if b - a == step)] for step in _STEPS], dtype=np.uint32
)


class OpenLines(NamedTuple):
    """The lines that the other side has not touched, by how many of their cells are ours."""

    empty: Masks
    one: Masks
    two: Masks
    three: Masks


class Threats(NamedTuple):
    """Free cells, by what taking one would do."""

    wins: Masks
    forks: Masks
    """A fork makes two threats at once, on different cells."""


def sides(board: Board) -> tuple[Masks, Masks]:
    """A batch of one: the marks of the side to move, and the other side's."""
    x, o = (np.array([marks], dtype=np.uint32) for marks in (board.x, board.o))
    return (x, o) if board.turn == "X" else (o, x)


def free(mine: Masks, theirs: Masks) -> Masks:
    return ~(mine | theirs) & EVERYWHERE


def open_lines(mine: Masks, theirs: Masks) -> OpenLines:
    unblocked = _STARTS & ~lines_through(theirs)
    a, b, c, d = mine, mine >> _STEP, mine >> 2 * _STEP, mine >> 3 * _STEP
    # Add up each line's four bits in binary. No line is full while a game goes on.
    odd = a ^ b ^ c ^ d
    many = unblocked & ((a & b) | (c & d) | ((a | b) & (c | d)))
    few = unblocked ^ many
    return OpenLines(few & ~odd, few & odd, many & ~odd, many & odd)


def lines_through(cells: Masks) -> Masks:
    """Where a line would have to start to pass through any of these cells."""
    pairs = cells | cells >> _STEP
    return np.asarray(pairs | pairs >> 2 * _STEP)


def threats(found: OpenLines, empty: Masks) -> Threats:
    a, b, c, d = _cells_on(found.two)
    crossing = (a & b) | (c & d) | ((a | b) & (c | d))
    # Along one row, a fork is three in the middle with both ends free.
    open_ended = found.two & found.two >> _STEP & empty & empty >> 4 * _STEP
    middles = _any_direction(
        open_ended << _STEP | open_ended << 2 * _STEP | open_ended << 3 * _STEP
    )
    return Threats(
        _any_direction(_cells_on(found.three)) & empty,
        (crossing | middles) & empty,
    )


def wins_at(mine: Masks, theirs: Masks) -> Masks:
    """`threats(...).wins` in half the steps: a line with their mark has no free cell to give."""
    a, b, c, d = mine, mine >> _STEP, mine >> 2 * _STEP, mine >> 3 * _STEP
    three = _STARTS & ((a & b & (c | d)) | (c & d & (a | b)))
    return _any_direction(_cells_on(three)) & free(mine, theirs)


def sensible(empty: Masks, their_wins: Masks) -> Masks:
    """The moves worth a look: the block if there is a threat, and otherwise any."""
    return np.where(their_wins != 0, their_wins, empty)


def each_cell(cells: Masks) -> tuple[NDArray[np.intp], Masks]:
    """Every cell of every mask: which mask it is from, and its bit."""
    holders = np.flatnonzero(cells)
    octets = cells[holders].astype("<u4").view(np.uint8)
    found = np.flatnonzero(np.unpackbits(octets, bitorder="little").view(np.bool_))
    # Each mask was unpacked into 32 bits, so the low five bits of a place are its cell.
    return holders[found >> 5], BITS[found & 31]


def random_cell(cells: Masks, rng: np.random.Generator) -> Masks:
    """One bit of each mask, uniformly."""
    low = cells & (1 << _HALF) - 1
    in_low = np.bitwise_count(low)
    nth = (rng.random(len(cells)) * np.bitwise_count(cells)).astype(np.int32)
    high = nth >= in_low
    found = _nth_bit()[np.where(high, cells >> _HALF, low), nth - in_low * high]
    return np.asarray(found << high * np.uint32(_HALF))


@cache
def _nth_bit() -> Masks:
    """For each half of a mask: its bits, lowest first."""
    held = np.arange(1 << _HALF, dtype=np.uint32)[:, None] & BITS[:_HALF]
    return np.take_along_axis(held, np.argsort(held == 0, axis=1, kind="stable"), axis=1)


def _cells_on(starts: Masks) -> Masks:
    pairs = starts | starts << _STEP
    return np.asarray(pairs | pairs << 2 * _STEP)


def _any_direction(rows: Masks) -> Masks:
    return np.asarray(rows[0] | rows[1] | rows[2] | rows[3])

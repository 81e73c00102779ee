"""The transposition table: what a search has found out about the positions that it has met."""

import numpy as np

from engine.kernels import inline
from engine.variants.ultimate.state import CLOSED, LENGTH, WON, State

SIZE = 1 << 16
"""Of two positions with the same slot, the one that was searched deeper keeps it."""
TABLE = np.dtype(
    [
        ("checks", np.uint32, SIZE),  # This is the rest of the key, or 0 for an empty slot.
        ("depths", np.float32, SIZE),
        ("at_least", np.float32, SIZE),
        ("at_most", np.float32, SIZE),
        ("draws", np.float32, SIZE),
        ("moves", np.int8, SIZE),
    ],
    align=True,
)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
"""Multiplying by this, which is 2**64 over the golden ratio, scatters similar numbers."""


@inline
def place_of(state: State, ply: int) -> tuple[int, int]:
    """A position's slot and its check. What lies in a closed board makes no difference to them.

    So a position can come at two plies. The check tells those apart: a later win is worth less.
    """
    key = np.uint64(0)
    for board in range(9):
        is_open = not state[CLOSED] >> board & 1
        key = _mixed(key, is_open * (state[board] << 9 | state[9 + board]))
    for place in range(WON, LENGTH):
        key = _mixed(key, state[place])
    return int(key & np.uint64(SIZE - 1)), int(_mixed(key, ply) >> np.uint64(32) | np.uint64(1))


@inline
def _mixed(key: np.uint64, number: int) -> np.uint64:
    key = (key + np.uint64(number + 1)) * _GOLDEN
    return key ^ key >> np.uint64(29)

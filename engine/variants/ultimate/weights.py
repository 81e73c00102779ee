"""How the network's weights are laid out. Loading them needs no compiler."""

from functools import cache
from importlib.resources import files

from engine.learning.taught import TaughtNetwork

HIDDEN = 128
TARGETS = 10
"""The next move must go in one of nine boards, or may go anywhere."""

# The weights are one table, with a column for each hidden neuron. Its rows come in groups.
SMALL_LINES = 0
"""Each of the 8 lines of the 9 small boards has a row for each of the 27 ways to fill it."""
BIG_LINES = SMALL_LINES + 9 * 8 * 27
"""So have the big board's lines. A board is open, drawn or won by either side: 64 ways."""
BIASES = BIG_LINES + 8 * 64
OUTPUTS = BIASES + TARGETS
"""Each target has its own biases, and its own weights from the hidden neurons to the output."""
DRAWS = OUTPUTS + TARGETS
"""This one row leads to a second output: the chance of a draw."""
ROWS = DRAWS + 1

SCALE = 1024
"""Weights are whole numbers of 1/1024. These add up faster, and alike on every machine."""


def unpack(packed: bytes) -> TaughtNetwork:
    return TaughtNetwork.unpack(packed, (ROWS, HIDDEN))


@cache
def shipped() -> TaughtNetwork:
    return unpack((files("engine.variants.ultimate") / "network.npz").read_bytes())

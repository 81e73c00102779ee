"""What the 5×5 log teaches: how good a position looks, from the lines that are still open."""

import numpy as np
from numpy.typing import NDArray

from engine.board import lines
from engine.learning.network import Floats, Recipe, Trainer
from engine.learning.selfplay import Moves, endings
from engine.variants.five.bits import BITS, CELLS, SIZE, Masks, open_lines

MOST_GAMES = 200_000
"""Games past these are not read: they would move no sample by enough to matter."""
SAMPLES = 400
"""A network trains on this many positions."""
RECIPE = Recipe(hidden=3, max_epochs=50, error_goal=0)

INPUT_SCALE = 4
"""Counts of lines are divided by this, which brings them to sizes that a network learns well."""

# Each of the six features counts lines, so it lies between 0 and the number on the board.
_COUNTS = (len(lines(SIZE)) + 1,) * 6


class FeatureModel:
    """The 5×5 model: for each number of marks, how positions look and what they are worth.

    One random game's result is mostly luck. So, from the last ply to the first, positions that
    look alike share one value: the mean of the values that their games moved on to.
    """

    def __init__(self, games: Moves) -> None:
        games = games[:MOST_GAMES]
        length, decided = endings(games, SIZE)
        value = np.where(decided, 0.0, 0.5)  # This is for the side that would move next.
        self._samples: dict[int, tuple[Floats, Floats]] = {}
        for ply in reversed(range(CELLS)):
            going = length > ply
            mine, theirs = (
                np.bitwise_or.reduce(BITS[games[going, first:ply:2]], axis=1)
                for first in (ply % 2, 1 - ply % 2)
            )
            looks = np.ravel_multi_index(_features(mine, theirs), _COUNTS)
            kinds, kind, times = np.unique(looks, return_inverse=True, return_counts=True)
            means = np.bincount(kind, 1 - value[going]) / times
            value[going] = means[kind]
            taken = _sample(times)
            self._samples[ply] = _inputs(np.unravel_index(kinds[taken], _COUNTS)), means[taken]

    def appeal(self, mine: Masks, theirs: Masks, trainer: Trainer) -> Floats:
        """How each position should end for the side to move, from 0 for a loss to 1 for a win.

        A fresh network learns this from the logged positions that have as many marks as these.
        """
        inputs, targets = self._samples[int(np.bitwise_count(mine[0] | theirs[0]))]
        centre = inputs.sum(axis=0) / max(len(inputs), 1)  # Centred inputs train far faster.
        network = trainer.fit(inputs - centre, targets, RECIPE)
        return np.array(network.run(_inputs(_features(mine, theirs)) - centre))


def _sample(times: NDArray[np.intp]) -> NDArray[np.intp]:
    """Common kinds are repeated, but only by the root of their count, so that rare ones show."""
    shares = np.sqrt(times).cumsum()
    return np.searchsorted(shares, np.linspace(0, shares[-1], SAMPLES)) if len(times) else times


def _features(mine: Masks, theirs: Masks) -> tuple[NDArray[np.intp], ...]:
    """For each side, how many open lines hold one, two and three of its marks."""
    return tuple(
        np.bitwise_count(kind).sum(axis=0, dtype=np.intp)
        for found in (open_lines(mine, theirs), open_lines(theirs, mine))
        for kind in (found.one, found.two, found.three)
    )


def _inputs(features: tuple[NDArray[np.intp], ...]) -> Floats:
    return np.column_stack(features) / INPUT_SCALE

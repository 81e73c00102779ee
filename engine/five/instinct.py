"""What the 5×5 log teaches: how good a position looks, from the lines that are still open."""

import numpy as np
from numpy.typing import NDArray

from engine.five.bits import BITS, CELLS, SIZE, Masks, open_lines
from engine.network import Floats, Recipe, Trainer
from engine.selfplay import Moves, endings

MOST_GAMES = 200_000
"""Games past these are not read: they would move no sample by enough to matter."""
SAMPLES = 400
OPENING = 6
RECIPE = Recipe(hidden=3, max_epochs=100, error_goal=0)

_COUNTS = (32,) * 6  # A board has 28 lines.


class Instinct:
    """The log's positions by their number of marks, as features and results for the mover."""

    def __init__(self, games: Moves) -> None:
        games = games[:MOST_GAMES]
        length, decided = endings(games, SIZE)
        mine, theirs = np.zeros((2, len(games)), dtype=np.uint32)
        self._samples = []
        for ply in range(CELLS):
            going = length > ply
            results = np.where(decided, (length - ply) % 2, 0.5)
            self._samples.append(_pooled(_features(mine[going], theirs[going]), results[going]))
            mine, theirs = theirs, mine | BITS[games[:, ply]]

    def appeal(self, mine: Masks, theirs: Masks, trainer: Trainer) -> Floats:
        """How each position should end for the side to move, from 0 for a loss to 1 for a win.

        A fresh network learns this from the logged positions that have as many marks as these.
        """
        ply = int(np.bitwise_count(mine[0] | theirs[0]))
        inputs, targets = self._samples[ply]
        if ply < OPENING:
            # Early positions all look alike. Those a turn later show what the features are worth.
            later_inputs, later_targets = self._samples[ply + 2]
            inputs = np.concatenate([inputs[::2], later_inputs[::2]])
            targets = np.concatenate([targets[::2], later_targets[::2]])
        centre = inputs.sum(axis=0) / max(len(inputs), 1)  # Centred inputs train far faster.
        network = trainer.fit(inputs - centre, targets, RECIPE)
        return np.array(network.run(_inputs(_features(mine, theirs)) - centre))


def _pooled(features: tuple[NDArray[np.intp], ...], results: Floats) -> tuple[Floats, Floats]:
    """One random game says little, so a sample's target is the mean of all that look alike."""
    looks = np.ravel_multi_index(features, _COUNTS)
    kinds, kind, times = np.unique(looks, return_inverse=True, return_counts=True)
    # Common kinds are repeated, but only by the root of their count, so that rare ones show too.
    shares = np.sqrt(times).cumsum()
    common = np.searchsorted(shares, np.linspace(0, shares[-1], SAMPLES)) if len(looks) else kind
    means = np.bincount(kind, results) / times
    return _inputs(np.unravel_index(kinds[common], _COUNTS)), means[common]


def _features(mine: Masks, theirs: Masks) -> tuple[NDArray[np.intp], ...]:
    """For each side, how many open lines hold one, two and three of its marks."""
    return tuple(
        np.bitwise_count(lines).sum(axis=0, dtype=np.intp)
        for found in (open_lines(mine, theirs), open_lines(theirs, mine))
        for lines in (found.one, found.two, found.three)
    )


def _inputs(features: tuple[NDArray[np.intp], ...]) -> Floats:
    return np.column_stack(features) / 4

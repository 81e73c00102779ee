"""What the apprentice makes of its log: what the log proves, and a network to guess the rest.

Every value belongs to a position, and is seen by the side that has just moved: 1 is a win, 0 a
draw and -1 a loss. Only the end of a logged game gives a result.
"""

import numpy as np
from numpy.typing import NDArray

from engine.learning.log import SelfPlayLog
from engine.learning.network import Backend, Recipe, Trainer
from engine.learning.scoring import TARGET_FLOOR, TARGET_RANGE
from engine.learning.selfplay import BATCH, UNPLAYED, endings
from engine.variants.three.apprentice.positions import COUNT, positions
from engine.variants.three.index import CELLS, SIZE, codes_after

RECIPE = Recipe(hidden=4, max_epochs=50, error_goal=1e-4)
FADE = 0.9
"""A result counts for this much less with each move that it lies ahead."""


class Knowledge:
    """Four arrays, each by position number. The same games, in any order, give the same ones.

    `tally`: the logged games through it that were won, drawn and lost.
    `at_least`, `at_most`: the bounds that the log proves. A move that it lacks could lead to
    anything, so a win counts as proved only once every reply is known to fail. That is why no
    badly played game can prove something false.
    `estimate`: its value if both sides keep to their best logged moves.
    """

    def __init__(self, log: SelfPlayLog) -> None:
        self.tally = _tally(log)
        self.seen = self.tally.sum(axis=1) > 0
        self.at_least, self.at_most = np.full(COUNT, -1, np.int8), np.full(COUNT, 1, np.int8)
        self.estimate = np.zeros(COUNT, dtype=np.float32)
        self._scores: dict[Backend, NDArray[np.float64]] = {}
        self._carry_back()

    def scores(self, backend: Backend) -> NDArray[np.float64]:
        """The network's output for each kind of position. It is trained when first asked for."""
        if backend not in self._scores:
            kinds, targets = self._samples()
            open_lines = positions().open_lines
            # With a fixed seed the log alone decides how it plays, so an audit can be exact.
            trainer = Trainer(backend, np.random.default_rng(0))
            network = trainer.fit(open_lines[kinds], targets, RECIPE)
            self._scores[backend] = np.array(network.run(open_lines))
        return self._scores[backend]

    def error(self, backend: Backend) -> float:
        """The network's mean squared error on its own samples."""
        kinds, targets = self._samples()
        return float(np.mean((self.scores(backend)[kinds] - targets) ** 2)) if len(kinds) else 0.0

    def _samples(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Each kind of position that the log has, and the mean of their estimates as its target."""
        kinds, group = np.unique(positions().kind[self.seen], return_inverse=True)
        mean = np.bincount(group, self.estimate[self.seen]) / np.bincount(group)
        return kinds, TARGET_FLOOR + TARGET_RANGE * (mean + 1) / 2

    def _carry_back(self) -> None:
        rules = positions()
        ended = self.seen & rules.is_over
        won = self.tally[ended, 0] > 0
        self.at_least[ended] = self.at_most[ended] = self.estimate[ended] = won
        for ply in reversed(range(1, CELLS)):
            here = np.flatnonzero(self.seen & ~rules.is_over & (rules.ply == ply))
            replies = rules.next[here]
            self.at_least[here] = -self.at_most[replies].max(axis=1)
            self.at_most[here] = -self.at_least[replies].max(axis=1)
            best_logged = self.estimate[replies].max(axis=1, where=self.seen[replies], initial=-1)
            self.estimate[here] = -FADE * best_logged


def _tally(log: SelfPlayLog) -> NDArray[np.int32]:
    counts = np.zeros(COUNT * 3, dtype=np.int32)
    for start in range(0, len(log), BATCH):
        games = log.moves[start : start + BATCH]
        length, decided = endings(games, SIZE)
        moved_last = (length[:, None] - np.arange(CELLS)) % 2 == 1
        result = np.where(decided[:, None], np.where(moved_last, 0, 2), 1)
        keys = positions().number_of_code[codes_after(games)] * 3 + result
        counts += np.bincount(keys[games != UNPLAYED], minlength=len(counts))
    return counts.reshape(COUNT, 3)

"""What the apprentice makes of its log: what the log proves, and a network to guess the rest.

Every value belongs to a position, and is seen by the side that has just moved: 1 is a win, 0 a
draw and -1 a loss. Only the end of a logged game gives a result.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.learning.log import SelfPlayLog
from engine.learning.network import Backend, Floats, Recipe, Trainer
from engine.learning.scoring import TARGET_FLOOR, TARGET_RANGE
from engine.learning.selfplay import BATCH, UNPLAYED, endings
from engine.position import SIDES
from engine.variants.three.apprentice.positions import COUNT, positions
from engine.variants.three.index import CELLS, SIZE, codes_after

RECIPE = Recipe(hidden=4, max_epochs=50, error_goal=1e-4)
FADE = 0.9
"""A result counts for this much less with each move that it lies ahead."""
ROUNDS = 3
"""The network is trained this many times, each on targets that the last one has corrected."""


class Fit(NamedTuple):
    """A score for each position, and the mean squared error on the samples that gave them."""

    scores: Floats
    error: float


class Knowledge:
    """Arrays by position number. The same games, in any order, give the same ones.

    `tally`: the logged games through it that were won, drawn and lost.
    `at_least`, `at_most`: the bounds that the log proves. A move that it lacks could lead to
    anything, so a win counts as proved only once every reply is known to fail. That is why no
    badly played game can prove something false.
    `estimate`: its value if both sides keep to their best logged moves.
    `lost_line`: whether moving there walks into a line that the log has only as lost.
    """

    def __init__(self, log: SelfPlayLog) -> None:
        self.games = len(log)
        self.tally = _tally(log)
        self.seen = self.tally.sum(axis=1) > 0
        self.at_least, self.at_most = np.full(COUNT, -1, np.int8), np.full(COUNT, 1, np.int8)
        self.estimate = np.zeros(COUNT, dtype=np.float32)
        self._fits: dict[Backend, Fit] = {}
        self._carry_back()
        self.lost_line = self._lost_lines()

    def fit(self, backend: Backend) -> Fit:
        """The network is trained when first asked for."""
        if backend not in self._fits:
            fit = self._train(self.estimate.astype(np.float64), backend)
            for _ in range(ROUNDS - 1):
                fit = self._train(self._with_guesses(fit.scores), backend)
            self._fits[backend] = fit
        return self._fits[backend]

    def table(self) -> Fit:
        """The baseline, with no network: its own estimates, and a draw wherever it has none."""
        return Fit(as_score(self.estimate.astype(np.float64)), 0.0)

    def _train(self, values: Floats, backend: Backend) -> Fit:
        """Each kind of position that the log has is a sample, with the mean of their values."""
        rules = positions()
        kinds, group = np.unique(rules.kind[self.seen], return_inverse=True)
        mean = np.bincount(group, values[self.seen]) / np.bincount(group)
        targets = as_score(mean)
        # With a fixed seed the log alone decides how it plays, so its strength can be exact.
        trainer = Trainer(backend, np.random.default_rng(0))
        network = trainer.fit(rules.open_lines[kinds], targets, RECIPE)
        outputs = np.array(network.run(rules.open_lines))
        error = np.mean((outputs[kinds] - targets) ** 2) if self.games else 0
        return Fit(outputs[rules.kind], float(error))

    def _with_guesses(self, scores: Floats) -> Floats:
        """The estimates again, with the network's guess for each move that the log lacks.

        Otherwise a blunder that went unpunished would be learned as a good move.
        """
        rules, guesses = positions(), (scores - TARGET_FLOOR) / TARGET_RANGE * 2 - 1
        values = np.where(self.seen, self.estimate, guesses)
        for here in rules.from_the_end(self.seen):
            values[here] = -FADE * values[rules.next[here]].max(axis=1)
        return values

    def _carry_back(self) -> None:
        rules = positions()
        ended = self.seen & rules.is_over
        won = self.tally[ended, 0] > 0
        self.at_least[ended] = self.at_most[ended] = self.estimate[ended] = won
        for here in rules.from_the_end(self.seen):
            replies = rules.next[here]
            self.at_least[here] = -self.at_most[replies].max(axis=1)
            self.at_most[here] = -self.at_least[replies].max(axis=1)
            best_logged = self.estimate[replies].max(axis=1, where=self.seen[replies], initial=-1)
            self.estimate[here] = -FADE * best_logged

    def _lost_lines(self) -> NDArray[np.bool_]:
        """A first move that has mostly served is spared, if the second can still leave the line.

        Giving up a whole opening for one trap in it would cost more games than the trap does.
        """
        rules, lost = positions(), self.estimate < 0
        won, drawn, beaten = self.tally.T
        served = np.flatnonzero((rules.ply <= len(SIDES)) & (won + drawn > beaten))
        second_moves = rules.next[rules.next[served]]
        lost[served] &= np.any(lost[second_moves].all(axis=-1), axis=-1)
        return lost


def as_score(values: Floats) -> Floats:
    """Values from -1 to 1, on the scale of the network's output."""
    return TARGET_FLOOR + TARGET_RANGE * (values + 1) / 2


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

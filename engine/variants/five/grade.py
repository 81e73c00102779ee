"""An estimate of what a 5×5 log is worth to `master`.

The filter owes nothing to the log, so the grade tests what does: the network, on its own. A
mistake is a test position in which the move that the network likes best loses by force.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.evaluation.grade import Grade, Standard
from engine.learning.network import Backend, Trainer
from engine.variants.five import exact
from engine.variants.five.audit import sample_positions
from engine.variants.five.bits import CELLS, Masks, each_cell, free, sides
from engine.variants.five.model import FeatureModel

STANDARD = Standard(games=50_000, mistakes=110)
"""Thirty logs of this size made from 72 to 99 mistakes."""
SAMPLED = 3000
"""The test positions are those of this many that have both a losing move and a safe one."""
FEWEST_MARKS = 7
"""Earlier positions take far longer to solve."""
CHANCE_SPREAD = 1 / 14
"""The grades of equally large logs have differed by up to this share of the positions."""


class _Tests(NamedTuple):
    """Test positions with equally many marks. Each is a row, and each of its moves a column."""

    mine: Masks
    theirs: Masks
    losing: NDArray[np.bool_]


def grade(model: FeatureModel, backend: Backend) -> Grade:
    trainer = Trainer(backend, np.random.default_rng(0))
    mistakes = positions = 0
    for mine, theirs, losing in _tests():
        # The opponent moves next, so the best move is the one that appeals least to them.
        appeal = model.appeal(theirs.ravel(), mine.ravel(), trainer).reshape(losing.shape)
        mistakes += int(losing[np.arange(len(losing)), appeal.argmin(axis=1)].sum())
        positions += len(losing)
    return Grade(mistakes, positions, int(positions * CHANCE_SPREAD), wins_against_random=())


@cache
def _tests() -> list[_Tests]:
    boards = [board for board in sample_positions(SAMPLED) if board.ply >= FEWEST_MARKS]
    tests = []
    for ply in sorted({board.ply for board in boards}):
        mine, theirs = np.hstack([sides(board) for board in boards if board.ply == ply])
        unsettled = exact.plies_to_end(mine, theirs, mover_wins=True) == 0
        owner, move = each_cell(free(mine, theirs) * unsettled)
        mine, theirs = mine[owner] | move, theirs[owner]
        losing = (exact.plies_to_end(theirs, mine, mover_wins=True) > 0).reshape(-1, CELLS - ply)
        mixed = losing.any(axis=1) & ~losing.all(axis=1)
        mine, theirs = (marks.reshape(losing.shape)[mixed] for marks in (mine, theirs))
        tests.append(_Tests(mine, theirs, losing[mixed]))
    return tests

"""The apprentice's move: filter by its log, and draw one by the network's outputs.

`after` has the numbers of the positions that moves lead to: one row of them, or a row for every
position. So the same code plays a move and works out its strength.
"""

import numpy as np
from numpy.typing import NDArray

from engine.board import Board
from engine.decision import Basis, Candidate, Decision, tags
from engine.learning import scoring
from engine.learning.network import Floats, Trainer
from engine.variants.three.apprentice.model import Knowledge
from engine.variants.three.apprentice.positions import numbers_after
from engine.variants.three.index import CELLS

HEAT, COOLING = 0.9, 1.5
"""The softmax's temperature is HEAT / games ** COOLING. A few games are too few to trust."""
LONG_SHOT = 0.01
"""A move less likely than this, beside the best, is never played. Else it could always lose."""
LOST_BEFORE = "lost_before"


def choose(board: Board, known: Knowledge, trainer: Trainer) -> Decision:
    if not known.games:
        return scoring.decide(board, {}, [(0, 0, 0)] * CELLS, [], trainer)
    after, scores = numbers_after(board), known.fit(trainer.backend).scores
    candidates = []
    for cell, there, kept in zip(board.legal_moves, after, survivors(known, after), strict=True):
        won, drawn, lost = known.tally[there].tolist()
        score = float(scores[there]) if kept else None
        candidates.append(Candidate(cell, won, drawn, lost, _tags(known, there), score))
    return Decision(draw_move(board, known, scores, trainer.rng), tuple(candidates), Basis.NETWORK)


def draw_move(board: Board, known: Knowledge, scores: Floats, rng: np.random.Generator) -> int:
    odds = weights(known, scores, numbers_after(board))
    return int(rng.choice(board.legal_moves, p=odds / odds.sum()))


def survivors(known: Knowledge, after: NDArray[np.intp]) -> NDArray[np.bool_]:
    """The filter keeps the best rank: proved wins, most moves, lost lines, then proved losses."""
    rank = np.select(
        [known.at_least[after] == 1, known.at_most[after] == -1, known.lost_line[after]],
        [1, -2, -1],
    )
    return np.asarray(rank == rank.max(axis=-1, keepdims=True))


def weights(known: Knowledge, scores: Floats, after: NDArray[np.intp]) -> Floats:
    """How likely it is to play each move, beside the likeliest."""
    kept = np.where(survivors(known, after), scores[after], -np.inf)
    behind = kept - kept.max(axis=-1, keepdims=True)
    softened = np.exp(behind * known.games**COOLING / HEAT)
    return np.where(softened >= LONG_SHOT, softened, 0)


def _tags(known: Knowledge, after: int) -> frozenset[str]:
    winning, losing = known.at_least[after] == 1, known.at_most[after] == -1
    if known.lost_line[after] and not losing:
        return frozenset([LOST_BEFORE])
    return tags(winning=winning, losing=losing, unseen=not known.seen[after])

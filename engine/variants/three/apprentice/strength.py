"""How well the apprentice plays, exactly. The solver judges it here, and tells it nothing."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.board import Board
from engine.evaluation.audit import Opponent, at_random
from engine.learning.network import Backend, Floats
from engine.position import SIDES
from engine.variants.three import solver
from engine.variants.three.apprentice.model import FADE, Knowledge, as_score
from engine.variants.three.apprentice.player import weights
from engine.variants.three.apprentice.positions import COUNT, positions
from engine.variants.three.index import CELLS


class Strength(NamedTuple):
    """Shares of games, over both sides and over all of the apprentice's choices, by their odds."""

    beats_random: float
    holds_perfect: float
    """This is how often it draws with a perfect player who varies its moves."""
    loses_to_random: float
    """A random player tries every line, so this is 0 only if no line beats it."""


class Errors(NamedTuple):
    """Mean squared errors against perfect play. Each is None if it has no positions."""

    seen: float | None
    unseen: float | None
    """This is over the positions that no logged game reaches, even turned or mirrored."""


def measure(known: Knowledge, backend: Backend) -> Strength:
    return of_scores(known, known.fit(backend).scores)


def of_scores(known: Knowledge, scores: Floats) -> Strength:
    return of_player(weights(known, scores, positions().next))


def errors(known: Knowledge, scores: Floats) -> Errors:
    squares = (scores - _true_scores()) ** 2

    def mean(among: NDArray[np.bool_]) -> float | None:
        return float(squares[among].mean()) if among.any() else None

    # No move leads to the empty board, so its score is never used.
    return Errors(mean(known.seen), mean(~known.seen & (positions().ply > 0)))


@cache
def _true_scores() -> Floats:
    """What a log of every possible game would teach."""
    rules = positions()
    values = np.array([board.winner is not None for board in rules.boards], dtype=np.float64)
    for here in rules.from_the_end(~rules.is_over):
        values[here] = -FADE * values[rules.next[here]].max(axis=1)
    return as_score(values)


def of_player(own: Floats) -> Strength:
    """`own` has a weight for each move in `Positions.next`."""
    own = own * _weights(at_random)  # This leaves out the repeats that fill a row.
    wins, losses = _odds(own, _weights(at_random))
    return Strength(wins, 1 - _odds(own, _weights(solver.best_moves))[1], losses)


@cache
def _weights(opponent: Opponent[Board]) -> Floats:
    table = np.zeros((COUNT, CELLS))
    for row, board in zip(table, positions().boards, strict=True):
        if not board.is_over:
            row[: len(board.legal_moves)] = np.isin(board.legal_moves, opponent(board))
    return table


def _odds(own: Floats, opponent: Floats) -> tuple[float, float]:
    """Its wins and losses. Both players treat mirror images alike, so each is worked out once."""
    rules, total = positions(), np.zeros(2)
    winners = np.array([board.winner or "" for board in rules.boards])
    for parity, side in enumerate(SIDES):
        to_move = np.where((rules.ply % 2 == parity)[:, None], own, opponent)
        odds = np.array([winners == side, winners == SIDES[1 - parity]], dtype=np.float64)
        for here in rules.from_the_end(~rules.is_over):
            moves = to_move[here]
            odds[:, here] = (odds[:, rules.next[here]] * moves).sum(axis=2) / moves.sum(axis=1)
        total += odds[:, 0] / len(SIDES)
    return float(total[0]), float(total[1])

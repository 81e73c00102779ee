"""How well the apprentice plays, exactly. The solver judges it here, and tells it nothing."""

from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

from engine.board import Board
from engine.evaluation.audit import Opponent, at_random
from engine.learning.network import Backend
from engine.position import SIDES, Mark
from engine.variants.three import solver
from engine.variants.three.apprentice.model import Knowledge
from engine.variants.three.apprentice.player import best_moves
from engine.variants.three.apprentice.positions import number


class Strength(NamedTuple):
    """Shares of games, over both sides and over all of the apprentice's equal choices."""

    beats_random: float
    holds_perfect: float
    """This is how often it draws with a perfect player who varies its moves."""
    loses_to_random: float
    """A random player tries every line, so this is 0 only if no line beats it."""


def measure(known: Knowledge, backend: Backend) -> Strength:
    choices = cache(lambda board: best_moves(board, known, backend))
    wins, losses = _odds(choices, at_random)
    return Strength(wins, 1 - _odds(choices, solver.best_moves)[1], losses)


def _odds(
    choices: Callable[[Board], Sequence[int]], opponent: Opponent[Board]
) -> tuple[float, float]:
    """Its wins and losses. Both players treat mirror images alike, so each is walked once."""
    found: dict[tuple[int, Mark], tuple[float, float]] = {}

    def mean(odds: list[tuple[float, float]]) -> tuple[float, float]:
        return fmean([won for won, _ in odds]), fmean([lost for _, lost in odds])

    def walk(board: Board, side: Mark) -> tuple[float, float]:
        if board.is_over:
            return board.winner == side, board.winner not in (side, None)
        if (key := (number(board), side)) not in found:
            moves = choices(board) if board.turn == side else opponent(board)
            found[key] = mean([walk(board.play(cell), side) for cell in moves])
        return found[key]

    return mean([walk(Board(), side) for side in SIDES])

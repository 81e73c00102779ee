"""What a 3×3 log is worth to `master`, exactly."""

from functools import cache

from engine.board import Board
from engine.evaluation.audit import at_random, exact_odds
from engine.evaluation.grade import Grade, Standard
from engine.learning.network import Backend, Trainer
from engine.learning.scoring import survivors
from engine.position import SIDES
from engine.variants.three import player, solver
from engine.variants.three.model import ValueTable

STANDARD = Standard(games=1, mistakes=0)


def grade(table: ValueTable, backend: Backend) -> Grade:
    mistakes = sum(_can_go_wrong(board, table) for board in solver.open_positions())

    @cache
    def master(board: Board) -> int:
        return player.choose(board, table, "master", Trainer.seeded(backend, 0, board)).move

    wins = tuple(float(exact_odds(Board(), master, side, at_random).wins) for side in SIDES)
    return Grade(mistakes, len(solver.open_positions()), margin=0, wins_against_random=wins)


def _can_go_wrong(board: Board, table: ValueTable) -> bool:
    """Whether the filter lets a mistake through to the network.

    This bounds the mistakes under every seed, so a weak log cannot pass on a lucky one.
    """
    kept = survivors(board, player.visible_values(table[board]))
    return not set(kept).issubset(solver.best_moves(board))

"""The audit of Ultimate. Only its endings can be solved, so the sample is made of those."""

from functools import cache
from random import Random

from engine.evaluation.audit import Player
from engine.evaluation.sampled import SampledAudit, sampled_audit
from engine.variants.ultimate import solver
from engine.variants.ultimate.board import UltimateBoard

POSITIONS = 200
MOST_FREE_CELLS = 10
GAMES = 5
SCOPE = f"Ultimate is too large to solve, so these are estimates from {POSITIONS} solved endings."


def audit(player: Player[UltimateBoard]) -> SampledAudit:
    return sampled_audit(
        player, UltimateBoard(), endings(POSITIONS), solver.move_values, GAMES, SCOPE
    )


@cache
def endings(count: int) -> tuple[UltimateBoard, ...]:
    """Unfinished positions from random games that are always the same."""
    rng, found = Random(0), list[UltimateBoard]()
    while len(found) < count:
        board = UltimateBoard()
        while not board.is_over and board.open_cells > MOST_FREE_CELLS:
            board = board.play(rng.choice(board.legal_moves))
        if not board.is_over:
            found.append(board)
    return tuple(found)

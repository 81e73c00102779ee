"""The audit on 5×5. Nobody can list all its positions, so the solver judges a fixed sample."""

from functools import cache
from random import Random

from engine.board import Board
from engine.evaluation.audit import Player
from engine.evaluation.sampled import SampledAudit, sampled_audit
from engine.variants.five import exact
from engine.variants.five.bits import SIZE

POSITIONS = 300
FEWEST_MARKS, MOST_MARKS = 2, 15
GAMES = 50
SCOPE = f"Judged exactly, in {POSITIONS} positions."


def audit(player: Player[Board]) -> SampledAudit:
    return sampled_audit(
        player, Board(SIZE), sample_positions(POSITIONS), exact.move_values, GAMES, SCOPE
    )


@cache
def sample_positions(count: int = POSITIONS) -> tuple[Board, ...]:
    """Unfinished positions from random games that are always the same."""
    rng, found = Random(0), list[Board]()
    while len(found) < count:
        board = Board(SIZE)
        for _ in range(rng.randint(FEWEST_MARKS, MOST_MARKS)):
            board = board if board.is_over else board.play(rng.choice(board.legal_moves))
        if not board.is_over:
            found.append(board)
    return tuple(found)

"""The audit on 5×5, where nobody can walk every line. It takes a fixed sample, so it estimates."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cache
from random import Random

from engine.board import Board
from engine.evaluation.audit import Line, Odds, Player, line_as_text, lines_as_json
from engine.position import SIDES, Mark
from engine.variants.five import solver
from engine.variants.five.bits import SIZE

POSITIONS = 300
FEWEST_MARKS, MOST_MARKS = 4, 15
GAMES = 50
"""The player meets a random opponent this many times on each side."""
CHANCES = {"wins": "immediate wins", "blocks": "single threats", "runs": "winning runs"}


@dataclass(frozen=True)
class SampledAudit:
    """How one player does in a sample of positions, and in games against a random player."""

    positions: int
    chances: dict[str, int]
    """This counts the positions with a win to take, a threat to block, or a run that wins."""
    missed: dict[str, int]
    against_random: dict[Mark, dict[str, int]]
    beaten_by: dict[Mark, Line | None]
    """For each side, this is a game that it lost, if it lost one."""

    def as_json(self) -> dict[str, object]:
        return asdict(self) | {"beaten_by": lines_as_json(self.beaten_by)}

    def as_text(self) -> Iterator[str]:
        yield f"5×5 is too large to walk, so these are estimates from {self.positions} positions."
        for kind, name in CHANCES.items():
            yield f"Misses {self.missed[kind]} of {self.chances[kind]} {name}."
        for side, results in self.against_random.items():
            counts = ", ".join(f"{count} {result}" for result, count in results.items())
            line = self.beaten_by[side]
            beaten = f"; beaten by {line_as_text(line)}" if line else ""
            yield f"As {side} against a random player: {counts}{beaten}"


def audit(move: Player[Board]) -> SampledAudit:
    chances, missed = Counter[str](), Counter[str]()
    for board in sample_positions():
        wins, threats = solver.own_wins(board), solver.threats(board)
        if wins or len(threats) == 1:
            kind, right = ("wins", wins) if wins else ("blocks", threats)
        else:
            kind, right = "runs", solver.winning_runs(board)
        if right:
            chances[kind] += 1
            missed[kind] += move(board) not in right and not _wins_anyway(move, board)
    games = {side: [_against_random(move, side, seed) for seed in range(GAMES)] for side in SIDES}
    return SampledAudit(
        positions=POSITIONS,
        chances=dict(chances),
        missed=dict(missed),
        against_random={
            side: {r: sum(r == result for result, _ in games[side]) for r in Odds._fields}
            for side in SIDES
        },
        beaten_by={
            side: next((line for result, line in games[side] if result == "losses"), None)
            for side in SIDES
        },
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


def _wins_anyway(move: Player[Board], board: Board) -> bool:
    """Whether a quiet move was a quicker way to the win: no reply escapes a run."""
    after = board.play(move(board))
    if after.is_over or solver.own_wins(board) or solver.own_wins(after):
        return False
    return all(solver.winning_runs(after.play(reply)) for reply in after.legal_moves)


def _against_random(move: Player[Board], side: Mark, seed: int) -> tuple[str, Line]:
    rng, board, line = Random(seed), Board(SIZE), list[int]()
    while not board.is_over:
        line.append(move(board) if board.turn == side else rng.choice(board.legal_moves))
        board = board.play(line[-1])
    return {side: "wins", None: "draws"}.get(board.winner, "losses"), tuple(line)

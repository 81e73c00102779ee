"""Auditing on 5×5, where no one can walk every line: a fixed sample, and so an estimate."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from random import Random

from engine import prover
from engine.audit import SIDES, Odds, Player
from engine.board import Board, Mark
from engine.five.bits import SIZE

POSITIONS = 300
GAMES = 50


@dataclass(frozen=True)
class Survey:
    positions: int
    chances: dict[str, int]
    """Sampled positions with a win to take, a single threat to block, or a winning run."""
    missed: dict[str, int]
    against_random: dict[Mark, dict[str, int]]
    beaten_by: dict[Mark, tuple[int, ...] | None]
    """A game that it lost, if it lost one."""


def survey(move: Player) -> Survey:
    chances, missed = Counter[str](), Counter[str]()
    for board in sample_positions():
        wins, threats = prover.own_wins(board), prover.threats(board)
        if wins or len(threats) == 1:
            kind, right = ("wins", wins) if wins else ("blocks", threats)
        else:
            kind, right = "runs", prover.winning_runs(board)
        if right:
            chances[kind] += 1
            missed[kind] += move(board) not in right and not _wins_anyway(move, board)
    games = {side: [_against_random(move, side, seed) for seed in range(GAMES)] for side in SIDES}
    return Survey(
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
    """Unfinished positions of 4 to 15 marks, from random games that are always the same."""
    rng, found = Random(0), list[Board]()
    while len(found) < count:
        board = Board(SIZE)
        for _ in range(rng.randrange(4, 16)):
            board = board if board.is_over else board.play(rng.choice(board.free))
        if not board.is_over:
            found.append(board)
    return tuple(found)


def _wins_anyway(move: Player, board: Board) -> bool:
    """Whether a quiet move was a quicker way to the win: no reply escapes a run."""
    after = board.play(move(board))
    if after.is_over or prover.own_wins(board) or prover.own_wins(after):
        return False
    return all(prover.winning_runs(after.play(reply)) for reply in after.free)


def _against_random(move: Player, side: Mark, seed: int) -> tuple[str, tuple[int, ...]]:
    rng, board, line = Random(seed), Board(SIZE), list[int]()
    while not board.is_over:
        line.append(move(board) if board.turn == side else rng.choice(board.free))
        board = board.play(line[-1])
    return {side: "wins", None: "draws"}.get(board.winner, "losses"), tuple(line)

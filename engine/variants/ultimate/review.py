"""The review of an Ultimate game. It is the search's estimate, except where that finds a proof."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from engine.evaluation.review import Mistake, Review
from engine.position import SIDES, Mark, other
from engine.variants.ultimate.board import UltimateBoard
from engine.variants.ultimate.causes import cause_of
from engine.variants.ultimate.endgame import outcomes
from engine.variants.ultimate.levels import MOST_OPEN_CELLS
from engine.variants.ultimate.player import chance
from engine.variants.ultimate.search import mind_of, search
from engine.variants.ultimate.state import state_of
from engine.variants.ultimate.weights import shipped

WORK = 80_000
"""A whole game takes about as long to review as `master` takes for a few moves."""
SLIP = 0.1
"""A move is blamed if it costs at least this much of the mover's chance."""


class _Outlook(NamedTuple):
    """How a position looks for the side to move."""

    chance: float
    proved: bool
    best: int | None


def review(moves: Sequence[int]) -> Review:
    boards = list(accumulate(moves, UltimateBoard.play, initial=UltimateBoard()))
    outlooks = [_outlook(board) for board in boards]
    chances = tuple(
        outlook.chance if board.turn == "X" else 1 - outlook.chance
        for board, outlook in zip(boards, outlooks, strict=True)
    )
    costs = [before.chance - (1 - after.chance) for before, after in pairwise(outlooks)]

    @cache
    def judge(ply: int) -> Mistake | None:
        return _judge(boards[ply], moves[ply], outlooks[ply], outlooks[ply + 1])

    blamed = {ply for ply, cost in enumerate(costs) if cost >= SLIP}
    for side in SIDES:
        # Many games are lost a little at a time. The worst of those moves is blamed all the same.
        worst_first = sorted(Review([], chances).decline(side), key=costs.__getitem__, reverse=True)
        blamed.update(islice(filter(judge, worst_first), 1))
    mistakes = {ply: mistake for ply in sorted(blamed) if (mistake := judge(ply))}
    causes = {
        ply: cause_of(boards[ply], mistake.played, mistake.better, outlooks[ply + 1].best)
        for ply, mistake in mistakes.items()
    }
    return Review(list(mistakes.values()), chances, causes)


def forced_winner(board: UltimateBoard) -> Mark | None:
    outlook = _outlook(board)
    winners: dict[float, Mark] = {1: board.turn, 0: other(board.turn)}
    return winners.get(outlook.chance) if outlook.proved else None


def _outlook(board: UltimateBoard) -> _Outlook:
    if board.is_over:
        return _Outlook(0 if board.winner else 0.5, proved=True, best=None)
    best = search(mind_of(shipped().weights), state_of(board), WORK, 0, 0.0)[0]
    value, move = float(best["value"]), int(best["move"])
    if abs(value) > 1 or board.open_cells > MOST_OPEN_CELLS:
        return _Outlook(chance(value, 0, 0), abs(value) > 1, move)
    # The search passes over moves that look hopeless, so it cannot prove a draw.
    results = {cell: (plies > 0) - (plies < 0) for cell, plies in outcomes(board).items()}
    move = max(results, key=lambda cell: (results[cell], cell == move))
    return _Outlook((results[move] + 1) / 2, proved=True, best=move)


def _judge(board: UltimateBoard, cell: int, before: _Outlook, after: _Outlook) -> Mistake | None:
    cost = before.chance - (1 - after.chance)
    if before.best is None or cell == before.best or cost <= 0:
        return None
    if before.proved and after.proved:
        return Mistake(board, cell, before.best, "lost" if after.chance == 1 else "missed_win")
    # The search after the played move saw further, so the better one gets as long a look.
    gain = after.chance - _outlook(board.play(before.best)).chance
    return Mistake(board, cell, before.best, "slipped") if gain >= min(cost, SLIP) / 2 else None

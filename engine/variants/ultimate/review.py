"""The review of an Ultimate game. It is the search's estimate, except where that finds a proof."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from engine.evaluation.review import Mistake, Review
from engine.position import Mark, other
from engine.variants.ultimate.board import UltimateBoard
from engine.variants.ultimate.player import chance
from engine.variants.ultimate.search import pick, search
from engine.variants.ultimate.state import state_of
from engine.variants.ultimate.weights import shipped

WORK, CURIOSITY = 80_000, 0.25
"""A whole game takes about as long to review as `master` takes for a few moves."""
SLIP = 0.15
"""A move is blamed if it costs at least this much of the mover's chance."""


class _Outlook(NamedTuple):
    """How a position looks for the side to move."""

    chance: float
    proved: bool
    best: int | None


def review(moves: Sequence[int]) -> Review:
    boards = list(accumulate(moves, UltimateBoard.play, initial=UltimateBoard()))
    outlooks = [_outlook(board) for board in boards]
    verdicts = map(_judge, boards, moves, outlooks, outlooks[1:])
    chances = (
        outlook.chance if board.turn == "X" else 1 - outlook.chance
        for board, outlook in zip(boards, outlooks, strict=True)
    )
    return Review([mistake for mistake in verdicts if mistake], tuple(chances))


def forced_winner(board: UltimateBoard) -> Mark | None:
    outlook = _outlook(board)
    winners: dict[float, Mark] = {1: board.turn, 0: other(board.turn)}
    return winners.get(outlook.chance) if outlook.proved else None


def _outlook(board: UltimateBoard) -> _Outlook:
    if board.is_over:
        return _Outlook(0 if board.winner else 0.5, proved=True, best=None)
    tree = search(shipped().weights, state_of(board), WORK, CURIOSITY, 0.0, 0.0)
    best = tree[pick(tree, 0, 0.0, np.random.default_rng(0))]
    return _Outlook(chance(float(best["value"]), 0, 0), bool(tree[0]["proved"]), int(best["move"]))


def _judge(board: UltimateBoard, cell: int, before: _Outlook, after: _Outlook) -> Mistake | None:
    if before.best is None or cell == before.best or before.chance - (1 - after.chance) < SLIP:
        return None
    if before.proved and after.proved:
        return Mistake(board, cell, before.best, "lost" if after.chance == 1 else "missed_win")
    return Mistake(board, cell, before.best, "slipped")

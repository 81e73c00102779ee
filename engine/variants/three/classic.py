"""The article's method: three lists, samples from the log, a 1-4-1 network."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from engine.board import Board
from engine.decision import Basis, Candidate, Decision, tags
from engine.learning.logfile.rows import DRAWN, LOST, WON, priority
from engine.learning.network import Recipe, Trainer
from engine.variants.three.index import MoveIndex, Rows


class Effort(NamedTuple):
    """A bound on the cost of a move, which grows with the samples times the epochs."""

    most_samples: int
    recipe: Recipe


USUAL_GAMES = 50_000
ARTICLES = Effort(most_samples=800, recipe=Recipe(hidden=4, max_epochs=5000, error_goal=0.01))
"""A log of up to the usual size gives fewer samples than this, so it trains as in the article."""
BRIEF = Effort(most_samples=300, recipe=ARTICLES.recipe._replace(max_epochs=500))
"""On a larger log the article's training would take seconds, so it is cut down to this."""

CENTRE, FIRST_CORNER = 4, 0
LONGEST_ATTACK = 6
"""A fork move is an attack if its game had at most this many moves."""
TARGETS = {1: 1.0, 3: 0.9}
"""These are the targets of a move that ends the game, and of an attack that wins in three plies."""

# The article's patterns use its own cell numbers. The first two cells hold the same mark, and the
# third does not hold it. On ply 3, A rules out the odd cells, and B and C rule out the even ones.
_A = ((1, 9, 5), (3, 7, 5))
_B = ((1, 8, 5), (1, 6, 5), (3, 4, 5), (3, 8, 5), (4, 9, 5), (2, 9, 5), (2, 7, 5), (6, 7, 5))
_C = ((5, 3, 7), (5, 9, 1))


class Lists(NamedTuple):
    """The article's three lists of moves, which make up its filter."""

    unacceptable: set[int]
    fork: set[int]
    attack: set[int]


def choose(board: Board, index: MoveIndex, trainer: Trainer) -> Decision:
    rows = index.rows(board)
    if board.ply < 2:
        unfiltered = _candidates(board, rows, Lists(set(), set(), set()), {})
        return Decision(
            CENTRE if CENTRE in board.legal_moves else FIRST_CORNER, unfiltered, Basis.OPENING
        )

    lists = three_lists(board, rows)
    counted = samples(board, rows, lists)
    if not counted:
        # The article's program gives up here.
        allowed = [cell for cell in board.legal_moves if cell not in lists.unacceptable]
        move = int(trainer.rng.choice(allowed or board.legal_moves))
        return Decision(move, _candidates(board, rows, lists, {}), Basis.FALLBACK)

    effort = ARTICLES if index.games <= USUAL_GAMES else BRIEF
    times = _thinned(list(counted.values()), effort.most_samples)
    cells, targets = np.repeat(list(counted), times, axis=0).T
    network = trainer.fit(cells[:, None] + 1, targets, effort.recipe)
    sampled = sorted({cell for cell, _ in counted})
    scores = dict(zip(sampled, network.run(np.array(sampled)[:, None] + 1.0), strict=True))
    return Decision.by_score(_candidates(board, rows, lists, scores))


def three_lists(board: Board, rows: list[Rows]) -> Lists:
    odd_barred = board.ply == 3 and _matches(board, _A)
    even_barred = board.ply == 3 and _matches(board, _B + _C)
    return Lists(
        unacceptable={
            row.move
            for row in rows
            if (row.length - board.ply == 2 and not row.drawn)
            or (odd_barred if (row.move + 1) % 2 else even_barred)
        },
        fork={row.move for row in rows if row.on_fork_ply},
        attack={row.move for row in rows if row.on_fork_ply and row.length <= LONGEST_ATTACK},
    )


def samples(board: Board, rows: list[Rows], lists: Lists) -> Counter[tuple[int, float]]:
    """How many times each (cell, target) is shown to the network."""
    dropped = lists.unacceptable | (lists.fork - lists.attack)
    counted: Counter[tuple[int, float]] = Counter()
    for row in rows:
        left = row.length - board.ply
        if row.move not in dropped and (left != 3 or row.move in lists.attack):
            target = TARGETS.get(left, priority(left, row.drawn))
            counted[row.move, target] += row.times
    return counted


def _thinned(times: list[int], most: int) -> list[int]:
    """Scale the counts down to about `most` in all, keeping their shares and every kind."""
    share = min(1, most / sum(times))
    return [max(1, round(count * share)) for count in times]


def _matches(board: Board, patterns: tuple[tuple[int, int, int], ...]) -> bool:
    mark = dict(enumerate(board.cells, 1))
    return any("." != mark[a] == mark[b] != mark[unlike] for a, b, unlike in patterns)


def _candidates(
    board: Board, rows: list[Rows], lists: Lists, scores: dict[int, float]
) -> tuple[Candidate, ...]:
    ended: Counter[tuple[int, float]] = Counter()
    for row in rows:
        ended[row.move, priority(row.length - board.ply, row.drawn)] += row.times
    seen = {row.move for row in rows}
    return tuple(
        Candidate(
            cell,
            ended[cell, WON],
            ended[cell, DRAWN],
            ended[cell, LOST],
            tags(
                unacceptable=cell in lists.unacceptable,
                fork=cell in lists.fork,
                attack=cell in lists.attack,
                unseen=cell not in seen,
            ),
            scores.get(cell),
        )
        for cell in board.legal_moves
    )

"""A quick measure of what a log is worth to `master`, to compare one log with another."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import solver
from engine.audit import SIDES, at_random, odds, player
from engine.board import Board
from engine.five import forcing
from engine.five.bits import CELLS, Masks, each_cell, free, sides
from engine.five.instinct import Instinct
from engine.five.survey import sample_positions
from engine.hindsight import Hindsight
from engine.log import SelfPlayLog
from engine.network import Backend, Trainer
from engine.players import learner
from engine.players.scoring import survivors


class Grade(NamedTuple):
    mistakes: int
    positions: int
    margin: int
    """By how many mistakes two equally good logs may differ through chance. 0 if it is exact."""
    wins_against_random: tuple[float, ...]
    """As X, then as O. Empty on 5×5."""


def grade(
    log: SelfPlayLog, network: Backend = "auto", pause: Callable[[], None] = lambda: None
) -> Grade:
    """On 3×3 this is a second of plain Python, so `pause` is called between its positions."""
    if isinstance(log.lessons, Instinct):
        return _grade_instinct(log.lessons, Trainer(network, np.random.default_rng(0)))
    mistakes = 0
    for board in reversed(solver.open_positions()):  # From the end, the solver's steps are short.
        pause()
        mistakes += _can_go_wrong(board, log.lessons)
    master = player(log, "master", network=network)

    def move(board: Board) -> int:
        pause()
        return master(board)

    wins = tuple(float(odds(move, side, at_random).wins) for side in SIDES)
    return Grade(mistakes, len(solver.open_positions()), 0, wins)


def _can_go_wrong(board: Board, hindsight: Hindsight) -> bool:
    """Whether the filter lets a mistake through to the network.

    This bounds the mistakes under every seed, so a weak log cannot pass on a lucky one.
    """
    kept = survivors(board, learner.foreseen(board, hindsight))
    return not set(kept).issubset(solver.best_moves(board))


def _grade_instinct(instinct: Instinct, trainer: Trainer) -> Grade:
    """The 5×5 filter owes nothing to the log, so test what does: the network, on its own.

    A mistake is a test position in which the move that it likes best loses by force.
    """
    mistakes = positions = 0
    for mine, theirs, losing in _tests():
        appeal = instinct.appeal(theirs.ravel(), mine.ravel(), trainer).reshape(losing.shape)
        mistakes += int(losing[np.arange(len(losing)), appeal.argmin(axis=1)].sum())
        positions += len(losing)
    return Grade(mistakes, positions, positions // 14, ())


@cache
def _tests() -> list[tuple[Masks, Masks, NDArray[np.bool_]]]:
    """For each number of marks, a row for each position: after each move, and if that loses."""
    boards = sample_positions(3000)
    tests = []
    for ply in sorted({board.ply for board in boards}):
        mine, theirs = np.hstack([sides(board) for board in boards if board.ply == ply])
        unsettled = forcing.run_length(mine, theirs) >= forcing.NEVER
        owner, move = each_cell(free(mine, theirs) * unsettled)
        mine, theirs = mine[owner] | move, theirs[owner]
        losing = (forcing.run_length(theirs, mine) < forcing.NEVER).reshape(-1, CELLS - ply)
        mixed = losing.any(axis=1) & ~losing.all(axis=1)
        mine, theirs = (marks.reshape(losing.shape)[mixed] for marks in (mine, theirs))
        tests.append((mine, theirs, losing[mixed]))
    return tests

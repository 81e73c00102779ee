"""A quick measure of how well `master` plays on a log, to compare one log with another."""

from typing import NamedTuple

from engine import solver
from engine.audit import SIDES, at_random, odds, player
from engine.hindsight import Hindsight
from engine.log import SelfPlayLog
from engine.network import Backend
from engine.players import learner


class Grade(NamedTuple):
    mistakes: int
    positions: int
    wins_against_random: tuple[float, ...]
    """As X, then as O."""


def grade(log: SelfPlayLog, network: Backend = "auto") -> Grade:
    assert log.hindsight is not None
    master = player(log, "master", network=network)
    wins = tuple(float(odds(master, side, at_random).wins) for side in SIDES)
    return Grade(_possible_mistakes(log.hindsight), len(solver.open_positions()), wins)


def _possible_mistakes(hindsight: Hindsight) -> int:
    """Positions in which the filter lets a mistake through to the network.

    This bounds the mistakes under every seed, so a weak log cannot pass on a lucky one.
    """
    return sum(
        any(
            cell not in solver.best_moves(board)
            for cell in learner.survivors(board, learner.foreseen(board, hindsight))
        )
        for board in solver.open_positions()
    )

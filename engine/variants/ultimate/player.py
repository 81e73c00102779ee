"""Choosing a move in Ultimate, and reading from the search why."""

from itertools import starmap

import numpy as np

from engine.decision import Basis, Candidate, Decision, tags
from engine.learning.taught import TaughtNetwork
from engine.variants.ultimate.board import UltimateBoard
from engine.variants.ultimate.endgame import Prover
from engine.variants.ultimate.levels import Effort
from engine.variants.ultimate.path import PER_PLY, WIN
from engine.variants.ultimate.search import Mind, Options, expected_reply, mind_of, pick, search
from engine.variants.ultimate.state import state_of

LONGEST_LINE = 6
SURVEY = 20_000
"""A search spends up to this much work on the value of every move, and the rest on the best."""
UNSURE = 0.01
"""An estimate stays this far from 0 and 1, which only a proof may claim."""
GLANCE = Effort(work=10_000, noise=0)


def choose(
    board: UltimateBoard, network: TaughtNetwork, effort: Effort, rng: np.random.Generator
) -> Decision:
    mind = mind_of(network.weights)
    options = search(mind, state_of(board), effort.work, SURVEY, effort.ambition)
    # A move that the search had no time to come back to must not look better than its choice.
    is_stale = options["rejected"] & (options["value"] <= 1)
    options["value"][is_stale] = options["value"][is_stale].clip(max=options[0]["value"])
    options = options[options["move"].argsort()]
    proved_afterwards = _prove_within(effort.horizon, board, options)
    chosen = pick(_misread(options) if effort.misled else options, effort.noise, rng)
    move = int(options[chosen]["move"])
    # The line that the search expected is not such a proof.
    line = (move,) if move in proved_afterwards else _expected_line(mind, board, move)
    return Decision(move, _candidates(options, effort.ambition), Basis.SEARCH, line)


def _prove_within(horizon: int, board: UltimateBoard, options: Options) -> set[int]:
    """Mark each move that wins or loses so soon. Gives those that the search had not proved."""
    prover, mover, news = Prover(), board.ply % 2, set()
    for option in options:
        after = board.play(move := int(option["move"]))
        for plies in () if after.is_over else range(1, horizon):
            side, sign = (1 - mover, -1) if plies % 2 else (mover, 1)
            if prover.wins(after, side, plies):
                if option["value"] != np.float32(value := sign * (WIN - PER_PLY * plies)):
                    option["value"] = value
                    news.add(move)
                break
    return news


def _misread(options: Options) -> Options:
    """A copy with each estimate turned round. What is proved won or lost stays so."""
    turned = options.copy()
    turned["value"][abs(options["value"]) <= 1] *= -1
    return turned


def _expected_line(mind: Mind, board: UltimateBoard, move: int) -> tuple[int, ...]:
    line: list[int] = []
    while move in board.legal_moves and len(line) < LONGEST_LINE:
        line.append(move)
        board = board.play(move)
        move = expected_reply(mind.table, state_of(board), len(line))
    return tuple(line)


def chance(value: float, draw: float, ambition: float) -> float:
    """The chance of winning that a value at the root stands for, with a draw counting half."""
    if abs(value) > 1:
        return float(value > 0)
    return round(min(max((value + ambition * draw + 1) / 2, UNSURE), 1 - UNSURE), 4)


def chance_for_x(board: UltimateBoard, network: TaughtNetwork) -> float:
    mover = choose(board, network, GLANCE, np.random.default_rng(0)).chosen.score or 0.0
    return mover if board.turn == "X" else 1 - mover


def _candidates(options: Options, ambition: float) -> tuple[Candidate, ...]:
    def candidate(move: int, value: float, draw: float) -> Candidate:
        proofs = tags(winning=value > 1, losing=value < -1)
        return Candidate(move, 0, 0, 0, proofs, chance(value, draw, ambition))

    return tuple(starmap(candidate, options[["move", "value", "draw"]].tolist()))

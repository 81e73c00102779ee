"""Levels `easy` to `master` on 3×3: drop what the log refutes, and learn what goes on to win."""

from typing import NamedTuple

import numpy as np

from engine.board import Board
from engine.decision import Basis, Candidate, Decision, tags
from engine.hindsight import FAR, Hindsight
from engine.index import code
from engine.network import Recipe, Trainer


class Effort(NamedTuple):
    horizon: int
    """It sees a forced result only this many plies ahead: 1 to take a win, 2 to block one."""
    games: int | None
    """How many games it reads for each move, drawn by the seed. None for the whole log."""


EFFORT = {
    "easy": Effort(horizon=1, games=2),
    "medium": Effort(horizon=2, games=2),
    "hard": Effort(horizon=4, games=70),
    "master": Effort(horizon=FAR, games=None),
}

RECIPE = Recipe(hidden=4, max_epochs=150, error_goal=2e-6)


def choose(board: Board, hindsight: Hindsight, level: str, trainer: Trainer) -> Decision:
    effort, here = EFFORT[level], code(board)
    values = foreseen(board, hindsight, effort.horizon)
    kept = survivors(board, values)
    tally = hindsight.tally[here].tolist()
    if effort.games is None:
        rates = hindsight.chance[here].tolist()
    else:
        tally = [_read(games, effort.games, trainer.rng) for games in tally]
        rates = [(won + drawn / 2) / max(won + drawn + lost, 1) for won, drawn, lost in tally]

    # One input for each move that is left. The targets keep clear of 0 and 1, where the sigmoid
    # is flat. Equal targets come out a hair apart, by the starting weights: that varies the play.
    inputs = np.eye(len(kept))
    targets = [0.1 + 0.8 * rates[cell] for cell in kept if cell in values]
    network = trainer.fit(inputs[: len(targets)], targets, RECIPE)
    scores = dict(zip(kept, network.run(inputs), strict=True))

    best, free = max(values.values(), default=0), board.free
    candidates = (
        Candidate(cell, won, drawn, lost, _tags(values.get(cell), best), scores.get(cell))
        for cell, (won, drawn, lost) in enumerate(tally)
        if cell in free
    )
    return Decision.by_score(candidates, Basis.NETWORK if values else Basis.UNTRAINED)


def foreseen(board: Board, hindsight: Hindsight, horizon: int = FAR) -> dict[int, int]:
    """The value of each logged move; 0 if its result lies beyond the horizon."""
    here = code(board)
    rows = zip(hindsight.tally[here].tolist(), hindsight.value[here].tolist(), strict=True)
    return {
        cell: value if FAR - abs(value) <= horizon else 0
        for cell, (games, value) in enumerate(rows)
        if any(games)
    }


def survivors(board: Board, values: dict[int, int]) -> list[int]:
    """The filter: the logged moves of the best value, or every move if none is logged."""
    best = max(values.values(), default=None)
    return [cell for cell in board.free if values.get(cell) == best]


def _read(games: list[int], limit: int, rng: np.random.Generator) -> list[int]:
    if sum(games) <= limit:
        return games
    drawn: list[int] = rng.multivariate_hypergeometric(games, limit).tolist()
    return drawn


def _tags(value: int | None, best: int) -> frozenset[str]:
    if value is None:
        return tags(unseen=True)
    return tags(
        winning=value > 0,
        losing=value < 0,
        slower=0 < value < best,
        unacceptable=value < best and value <= 0,
    )

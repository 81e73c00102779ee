"""Levels `easy` to `master` on 3×3: drop what the log refutes, and learn what goes on to win."""

from typing import NamedTuple

import numpy as np

from engine.board import Board
from engine.decision import Decision
from engine.hindsight import FAR, Hindsight
from engine.index import code
from engine.network import Trainer
from engine.players.scoring import decide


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


def choose(board: Board, hindsight: Hindsight, level: str, trainer: Trainer) -> Decision:
    effort, here = EFFORT[level], code(board)
    values = foreseen(board, hindsight, effort.horizon)
    tally = hindsight.tally[here].tolist()
    if effort.games is None:
        rates = hindsight.chance[here].tolist()
    else:
        tally = [_read(games, effort.games, trainer.rng) for games in tally]
        rates = [(won + drawn / 2) / max(won + drawn + lost, 1) for won, drawn, lost in tally]
    return decide(board, values, tally, rates, trainer)


def foreseen(board: Board, hindsight: Hindsight, horizon: int = FAR) -> dict[int, int]:
    """The value of each logged move; 0 if its result lies beyond the horizon."""
    here = code(board)
    rows = zip(hindsight.tally[here].tolist(), hindsight.value[here].tolist(), strict=True)
    return {
        cell: value if FAR - abs(value) <= horizon else 0
        for cell, (games, value) in enumerate(rows)
        if any(games)
    }


def _read(games: list[int], limit: int, rng: np.random.Generator) -> list[int]:
    if sum(games) <= limit:
        return games
    drawn: list[int] = rng.multivariate_hypergeometric(games, limit).tolist()
    return drawn

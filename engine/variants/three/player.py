"""Levels `easy` to `master` on 3×3: drop what the log refutes, and learn what goes on to win."""

from typing import NamedTuple

import numpy as np

from engine.board import Board
from engine.decision import Decision
from engine.dial import Dial, Level
from engine.learning.network import Trainer
from engine.learning.scoring import blurred, decide
from engine.variants.three.model import FAR, Logged, ValueTable


class Effort(NamedTuple):
    """What sets one level apart from another."""

    horizon: int
    """It sees a forced result only this many plies ahead: 1 to take a win, 2 to block one."""
    games: int | None
    """It reads this many games for each move, drawn by the seed. None means the whole log."""
    clarity: float = 1
    """Below 1, what it reads is blurred."""


EFFORT = {
    "easy": Effort(horizon=1, games=2),
    "medium": Effort(horizon=2, games=2),
    "hard": Effort(horizon=4, games=70),
    "master": Effort(horizon=FAR, games=None),
}
DIAL = Dial(
    "3x3",
    EFFORT,
    steps=(
        Effort(horizon=1, games=6, clarity=-0.8),
        Effort(horizon=1, games=2, clarity=-0.3),
        Effort(horizon=1, games=2, clarity=0.25),
        "easy",
        "medium",
        Effort(horizon=4, games=8),
        "hard",
        "master",
    ),
)


def choose(board: Board, table: ValueTable, level: Level, trainer: Trainer) -> Decision:
    effort, logged = DIAL.effort(level, trainer.rng), table[board]
    values = visible_values(logged, effort.horizon)
    tally, rates = logged.tally, logged.chance
    if effort.games is not None:
        tally = [_sample(games, effort.games, trainer.rng) for games in tally]
        rates = [(won + drawn / 2) / max(won + drawn + lost, 1) for won, drawn, lost in tally]
    return decide(board, values, tally, blurred(rates, effort.clarity, trainer.rng), trainer)


def visible_values(logged: Logged, horizon: int = FAR) -> dict[int, int]:
    """The value of each logged move; 0 if its result lies beyond the horizon."""
    return {
        cell: value if FAR - abs(value) <= horizon else 0
        for cell, (games, value) in enumerate(zip(logged.tally, logged.value, strict=True))
        if any(games)
    }


def _sample(games: list[int], limit: int, rng: np.random.Generator) -> list[int]:
    """Of the games won, drawn and lost, draw at most `limit` in all."""
    if sum(games) <= limit:
        return games
    drawn: list[int] = rng.multivariate_hypergeometric(games, limit).tolist()
    return drawn

"""A review finds where a finished game was won and lost."""

from typing import Literal, NamedTuple

from engine.position import Position


class Mistake(NamedTuple):
    """A move that made the outlook worse for the mover, and a better one."""

    board: Position
    """The position before the move."""
    played: int
    better: int
    kind: Literal["lost", "missed_win", "lost_a_win", "lost_perhaps_needlessly", "perhaps_missed"]
    """A kind with "perhaps" rests on an estimate. The others are proved."""

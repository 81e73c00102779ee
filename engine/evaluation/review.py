"""A review finds where a finished game was won and lost."""

from typing import Literal, NamedTuple

from engine.position import Position


class Mistake(NamedTuple):
    """A move that made the outlook worse for the mover, and a better one."""

    board: Position
    """The position before the move."""
    played: int
    better: int
    kind: Literal["lost", "missed_win", "slipped"]
    """A slip is an estimate. The others are proved."""


class Review(NamedTuple):
    """A game's mistakes, in the order of their moves."""

    mistakes: list[Mistake]
    chances: tuple[float, ...] = ()
    """Unless the variant is solved, these estimate X's chance before each move and at the end."""

    def mistake_at(self, ply: int) -> Mistake | None:
        return next((mistake for mistake in self.mistakes if mistake.board.ply == ply), None)

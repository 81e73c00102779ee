"""What an Ultimate board in play shows, whether as a picture or in emoji."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from engine import UltimateBoard
from engine.position import Mark


class Sight(NamedTuple):
    """A position, and all that is pointed out on it."""

    board: UltimateBoard
    last_move: int | None
    in_play: tuple[int, ...]
    """The small boards that the buttons lead to."""
    numbers: Mapping[int, int]
    """The cells that bear a button's number."""
    tried: Collection[int]
    steps: Mapping[int, tuple[int, Mark]]
    """The cells of a line of play, each with its number and its side."""

"""What a position offers, in every variant of the game."""

from collections.abc import Hashable
from typing import Literal, Protocol, Self

Mark = Literal["X", "O"]
SIDES: tuple[Mark, Mark] = ("X", "O")


def other(mark: Mark) -> Mark:
    return "O" if mark == "X" else "X"


class Position(Hashable, Protocol):
    """One moment of a game. It is immutable, and a move is the number of a cell."""

    @property
    def variant_id(self) -> int:
        """The ID of the variant whose rules it follows."""

    @property
    def fingerprint(self) -> tuple[int, ...]:
        """Numbers that no other position of the variant has, to seed the AI with."""

    @property
    def ply(self) -> int:
        """The number of moves made."""

    @property
    def turn(self) -> Mark:
        """The side to move."""

    @property
    def legal_moves(self) -> tuple[int, ...]:
        """The cells that may be played, in rising order. A finished game has none."""

    @property
    def winner(self) -> Mark | None:
        """The side that has won, or None in a draw and while the game goes on."""

    @property
    def is_over(self) -> bool:
        """Whether the game is won or drawn."""

    @property
    def boards_to_pick(self) -> tuple[int, ...]:
        """The small boards between which the side to move must choose first, if there are any."""

    def play(self, cell: int) -> Self:
        """The position after a move. An illegal one raises EngineError."""

    def threats(self, side: Mark) -> tuple[int, ...]:
        """The cells where `side` is known to be able to win at once, if it were to move."""

    def name_of(self, cell: int) -> str:
        """What people call a cell. They count from 1."""

    def cell_named(self, name: str) -> int:
        """The cell that someone has typed. What names none raises EngineError."""

    # The rest is what it takes to draw a position.

    def place_of(self, cell: int) -> tuple[int, int]:
        """The row and the column, from 0."""

    @property
    def size(self) -> int:
        """The number of cells along one side."""

    @property
    def cells(self) -> str:
        """One character for each cell, by its number: "X", "O" or "."."""

    @property
    def winning_cells(self) -> tuple[int, ...]:
        """The cells that won the game, if it is won."""

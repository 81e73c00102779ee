"""The rules of Ultimate: nine small boards, where each move says in which one the next must be."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache, reduce

from engine.board import cells_of, line_masks
from engine.errors import EngineError, whole_number
from engine.position import SIDES, Mark, other

ID = 9
FULL = 0b111_111_111
OPEN, DRAWN = ".", "="
FIRST_CELLS = sum(1 << 9 * board for board in range(9))
ANYWHERE = "any"
HOW_TO_MOVE = "Give a board and a cell, each from 1 to 9, such as 5-3."


@cache
def _line_in(marks: int) -> int:
    return next((line for line in line_masks(3) if marks & line == line), 0)


@lru_cache(maxsize=4096)
def _boards(x: int, o: int) -> str:
    pairs = ((x >> 9 * board & FULL, o >> 9 * board & FULL) for board in range(9))
    return "".join(
        "X" if _line_in(x) else "O" if _line_in(o) else DRAWN if x | o == FULL else OPEN
        for x, o in pairs
    )


@lru_cache(maxsize=4096)
def _winning_boards(boards: str) -> tuple[int, ...]:
    x, o = (sum(1 << i for i, mark in enumerate(boards) if mark == side) for side in SIDES)
    return cells_of(_line_in(x) or _line_in(o))


def written_move(name: str) -> int:
    if not (found := re.fullmatch(r"[XOxo]?([1-9])[-.:/]?([1-9])", name)):
        raise EngineError(HOW_TO_MOVE)
    return 9 * (int(found[1]) - 1) + int(found[2]) - 1


@dataclass(frozen=True, slots=True, repr=False)
class UltimateBoard:
    """A position. A move is 9 × small board + cell, both counted from 0, row by row.

    Start from `UltimateBoard()`, `parse` or `from_moves`. `x` and `o` hold one bit for each move.
    """

    x: int = 0
    o: int = 0
    target: int | None = None
    """The small board that must be played in, or None if the choice is free or the game over."""

    @classmethod
    def parse(cls, text: str) -> UltimateBoard:
        """Read the moves so far, such as "5-5 5-1", or a grid, such as `str` gives."""
        from engine.variants.ultimate.notation import read  # It builds on this class.

        return read(text)

    @classmethod
    def from_moves(cls, moves: Iterable[int] = ()) -> UltimateBoard:
        if not isinstance(moves, Iterable):
            raise EngineError(f"The moves are a list of cells, not {moves!r}.")
        return reduce(cls.play, moves, cls())

    def play(self, cell: int) -> UltimateBoard:
        """The position after the side to move takes `cell`."""
        cell = whole_number(cell, "A cell")
        if self.is_over:
            raise EngineError("The game is over.")
        if not 0 <= cell < 81:
            raise EngineError("That cell is off the board: moves run from 0 to 80.")
        board, sent_to = divmod(cell, 9)
        if self.target is not None and self.target != board:
            raise EngineError(
                f"The move must be in small board {self.target + 1}, counting from 1."
            )
        if self.boards[board] != OPEN:
            raise EngineError("That small board is closed.")
        if (self.x | self.o) >> cell & 1:
            raise EngineError("That cell is taken.")
        x, o = (self.x | 1 << cell, self.o) if self.turn == "X" else (self.x, self.o | 1 << cell)
        boards = _boards(x, o)
        is_bound = boards[sent_to] == OPEN and not _winning_boards(boards)
        return UltimateBoard(x, o, sent_to if is_bound else None)

    def moves_owed(self, side: Mark, board: int) -> int:
        """How often `side` was sent to a board, less how often it has played there."""
        mine, theirs = (self.x, self.o) if side == "X" else (self.o, self.x)
        return (theirs >> board & FIRST_CELLS).bit_count() - (mine >> 9 * board & FULL).bit_count()

    def threats(self, side: Mark) -> tuple[int, ...]:
        """The side that waits has none, because the next move decides where it may play."""
        moves = self.legal_moves if side == self.turn else ()
        return tuple(cell for cell in moves if self.play(cell).winner)

    def name_of(self, cell: int) -> str:
        return f"{cell // 9 + 1}-{cell % 9 + 1}"

    def cell_named(self, name: str) -> int:
        """One digit is enough where only one board is in play."""
        typed = re.sub(r"[-–\N{HYPHEN}\s,.:/]", "", unicodedata.normalize("NFKC", name))
        if self.target is not None and len(typed) == 1:
            typed = f"{self.target + 1}{typed}"
        return written_move(typed)

    def place_of(self, cell: int) -> tuple[int, int]:
        (big_row, big_column), (row, column) = divmod(cell // 9, 3), divmod(cell % 9, 3)
        return 3 * big_row + row, 3 * big_column + column

    @property
    def variant_id(self) -> int:
        return ID

    @property
    def size(self) -> int:
        return 9

    @property
    def fingerprint(self) -> tuple[int, ...]:
        return self.x, self.o, 9 if self.target is None else self.target

    @property
    def cells(self) -> str:
        """One character for each move's number: "X", "O" or "."."""
        return "".join(
            "X" if self.x >> cell & 1 else "O" if self.o >> cell & 1 else "." for cell in range(81)
        )

    @property
    def boards(self) -> str:
        """One character for each small board: its winner, "=" if it is drawn, or "." if open."""
        return _boards(self.x, self.o)

    @property
    def ply(self) -> int:
        return (self.x | self.o).bit_count()

    @property
    def turn(self) -> Mark:
        return "O" if self.ply % 2 else "X"

    @property
    def boards_in_play(self) -> tuple[int, ...]:
        if self.winner:
            return ()
        open_boards = (board for board, state in enumerate(self.boards) if state == OPEN)
        return tuple(board for board in open_boards if self.target in (None, board))

    @property
    def open_cells(self) -> int:
        """The number of free cells in the boards that are still open."""
        free = ~(self.x | self.o)
        open_boards = (board for board, state in enumerate(self.boards) if state == OPEN)
        return sum((free >> 9 * board & FULL).bit_count() for board in open_boards)

    @property
    def boards_to_pick(self) -> tuple[int, ...]:
        return boards if len(boards := self.boards_in_play) > 1 else ()

    @property
    def legal_moves(self) -> tuple[int, ...]:
        free = ~(self.x | self.o)
        return tuple(
            9 * board + cell
            for board in self.boards_in_play
            for cell in cells_of(free >> 9 * board & FULL)
        )

    @property
    def winning_boards(self) -> tuple[int, ...]:
        return _winning_boards(self.boards)

    @property
    def winning_cells(self) -> tuple[int, ...]:
        marks = self.x if self.winner == "X" else self.o
        return tuple(
            9 * board + cell
            for board in self.winning_boards
            for cell in cells_of(_line_in(marks >> 9 * board & FULL))
        )

    @property
    def winner(self) -> Mark | None:
        return other(self.turn) if self.winning_boards else None

    @property
    def is_over(self) -> bool:
        return not self.boards_in_play

    def __str__(self) -> str:
        """The nine rows as they are drawn, and where to play unless the marks make that plain."""
        cells = self.cells
        drawn = "".join(cells[cell] for cell in sorted(range(81), key=self.place_of))
        rows = "/".join(drawn[first : first + 9] for first in range(0, 81, 9))
        if self.target is None:
            return rows if self.is_over or not self.ply else f"{rows} @{ANYWHERE}"
        return rows if self.moves_owed(self.turn, self.target) > 0 else f"{rows} @{self.target + 1}"

    def __repr__(self) -> str:
        return f"UltimateBoard.parse({str(self)!r})"

"""Drawing an Ultimate board."""

from collections.abc import Iterable

from bot.pictures.canvas import Canvas
from bot.pictures.colours import GOLD, GREEN, INK, PAPER, RED, TILES
from engine import Decision, UltimateBoard

GAP = 0.25
"""The space between two small boards."""
IN_PLAY = "#6b5a24"


class UltimateCanvas(Canvas):
    """A cell is too small for more than one number, and a won board is one large mark."""

    PLAIN_PIXELS = BASE_PIXELS = 540
    PIXELS_PER_COLUMN = 0
    _board: UltimateBoard

    def play(self, cell: int) -> None:
        super().play(cell)
        if (mark := self._board.boards[cell // 9]) in "XO":
            self._cover(cell // 9, TILES[mark])

    def show_decision(self, decision: Decision) -> None:
        """Each move's chance, in percent."""
        for candidate in decision.candidates:
            chosen = candidate.cell == decision.move
            self.tile(
                candidate.cell, (RED if decision.is_hopeless else GOLD) if chosen else IN_PLAY
            )
            percent = f"{100 * (candidate.score or 0):.0f}"
            self._write(candidate.cell, percent, 0.5, 0.5, 0.52, PAPER if chosen else INK)

    def show_move(self, choices: Iterable[int], played: int | None, advised: int | None) -> None:
        for cell in set(choices) - {played}:
            self.tile(cell, GOLD if cell == advised else IN_PLAY)
        if advised is not None:
            self.number([advised], 0.5, 0.5, 0.5, PAPER)
        if played is not None:
            self._pen.rectangle(self._box(played, 0, 0, 1, 1), None, INK, round(self._unit * 0.12))

    def show_win(self) -> None:
        for board in self._board.winning_boards:
            self._cover(board, GREEN)

    def _draw_marks(self) -> None:
        super()._draw_marks()
        for board, mark in enumerate(self._board.boards):
            if mark in "XO":
                self._cover(board, TILES[mark])

    def _cover(self, board: int, colour: str) -> None:
        box = self._box(9 * board, 0.02, 0.02, 2.98, 2.98)
        self._pen.rounded_rectangle(box, radius=self._unit * 0.08, fill=colour)
        self._mark(9 * board, self._board.boards[board], span=3)

    def _offset(self, row: int) -> float:
        return row + GAP * (row // 3)

"""Drawing a square board."""

import io
from collections.abc import Iterable
from copy import copy
from functools import cache
from typing import Self

from PIL import Image, ImageDraw, ImageFont

from bot.pictures.colours import FAINT, GOLD, GREEN, GREY, INK, MARK, PAPER, RED, TILES
from engine.decision import Candidate, Decision
from engine.position import Position

OVERSAMPLE = 2  # Pillow draws jagged lines, so draw large and shrink.


def as_png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.reduce(OVERSAMPLE).save(file, "PNG")
    return file.getvalue()


class Canvas:
    """A board being drawn. Every decimal here is a place or a size, as a share of a cell's side."""

    PLAIN_PIXELS = 330
    """A picture with at most one figure in a cell is this small, so that it fits one screen."""
    BASE_PIXELS, PIXELS_PER_COLUMN = 300, 120
    """One with more grows with its board, but more slowly, so that it still fits a phone."""

    def __init__(self, board: Position, *, with_figures: bool) -> None:
        large = self.BASE_PIXELS + self.PIXELS_PER_COLUMN * board.size
        side = OVERSAMPLE * (large if with_figures else self.PLAIN_PIXELS)
        self.image = Image.new("RGB", (side, side), PAPER)
        self._board = board
        self._pen = ImageDraw.Draw(self.image)
        self._unit = side / (self._offset(board.size - 1) + 1)
        self._draw_marks()

    def play(self, cell: int) -> None:
        """Draw one more mark, which is far quicker than drawing the board again."""
        self._board = self._board.play(cell)
        self._draw_cell(cell, self._board.cells[cell])

    def copy(self) -> Self:
        twin = copy(self)
        twin.image = self.image.copy()
        twin._pen = ImageDraw.Draw(twin.image)
        return twin

    def show_decision(self, decision: Decision) -> None:
        self.frame(decision.move, RED if decision.is_hopeless else GOLD)
        self.number(self._board.legal_moves, 0.15, 0.15, 0.115, FAINT)
        filtered_out = decision.filtered_out()
        for candidate in decision.candidates:
            chosen = candidate.cell == decision.move and not decision.is_hopeless
            self._weigh(candidate, chosen=chosen)
            if candidate.cell in filtered_out:
                self._bar(candidate.cell)

    def show_scores(self, decision: Decision) -> None:
        """Each score alone, above a bar of that length."""
        self.frame(decision.move, RED if decision.is_hopeless else GOLD)
        self.number(self._board.legal_moves, 0.23, 0.22, 0.2, FAINT)
        for c in decision.candidates:
            if c.score is None:
                self._bar(c.cell, down=0.17)
                continue
            colour = GOLD if c.cell == decision.move and not decision.is_hopeless else INK
            self._write(c.cell, f"{c.score:.3f}", 0.5, 0.54, 0.27, colour)
            self._pen.rectangle(self._box(c.cell, 0.14, 0.76, 0.14 + 0.72 * c.score, 0.83), colour)

    def show_move(self, choices: Iterable[int], played: int | None, advised: int | None) -> None:
        """Number the cells that could be played, frame the one that was, and light the best."""
        self.number(set(choices) - {played, advised}, 0.5, 0.5, 0.36, GREY)
        if played is not None:
            self.frame(played, INK)
        if advised is not None:
            self.tile(advised, GOLD)
            self.number([advised], 0.5, 0.5, 0.5, PAPER)

    def show_win(self) -> None:
        for cell in self._board.winning_cells:
            self.tile(cell, GREEN)
            self._mark(cell, self._board.cells[cell])

    def _draw_marks(self) -> None:
        for cell, mark in enumerate(self._board.cells):
            self._draw_cell(cell, mark)

    def _draw_cell(self, cell: int, mark: str) -> None:
        self.tile(cell, TILES[mark])
        if mark != ".":
            self._mark(cell, mark)

    def tile(self, cell: int, colour: str) -> None:
        box = self._box(cell, 0.04, 0.04, 0.96, 0.96)
        self._pen.rounded_rectangle(box, radius=self._unit * 0.08, fill=colour)

    def frame(self, cell: int, colour: str) -> None:
        box, width = self._box(cell, 0.01, 0.01, 0.99, 0.99), round(self._unit * 0.05)
        self._pen.rounded_rectangle(box, radius=self._unit * 0.1, outline=colour, width=width)

    def number(self, cells: Iterable[int], x: float, y: float, height: float, colour: str) -> None:
        for cell in cells:
            self._write(cell, self._board.name_of(cell), x, y, height, colour)

    def _mark(self, cell: int, mark: str, span: int = 1) -> None:
        """It covers `span` cells each way, starting at `cell`."""

        def box(*shares: float) -> list[float]:
            return self._box(cell, *(span * share for share in shares))

        width = round(self._unit * 0.08 * span)
        if mark == "O":
            self._pen.ellipse(box(0.25, 0.25, 0.75, 0.75), outline=MARK, width=width)
        else:
            self._pen.line(box(0.29, 0.29, 0.71, 0.71), MARK, width)
            self._pen.line(box(0.29, 0.71, 0.71, 0.29), MARK, width)

    def _bar(self, cell: int, down: float = 0) -> None:
        """A no-entry sign, where the score would be."""
        width, y = round(self._unit * 0.025), 0.38 + down
        ring = self._box(cell, 0.38, y - 0.12, 0.62, y + 0.12)
        self._pen.ellipse(ring, outline=FAINT, width=width)
        self._pen.line(self._box(cell, 0.42, y - 0.08, 0.58, y + 0.08), FAINT, width)

    def _weigh(self, candidate: Candidate, *, chosen: bool) -> None:
        """The score, if there is one, above the games won, drawn and lost."""
        cell = candidate.cell
        if candidate.score is not None:
            self._write(cell, f"{candidate.score:.3f}", 0.5, 0.38, 0.23, GOLD if chosen else INK)
        left = 0.11
        counts = (candidate.wins, candidate.draws, candidate.losses)
        for count, colour, x in zip(counts, (GREEN, GREY, RED), (0.23, 0.5, 0.77), strict=True):
            if candidate.games:
                self._write(cell, short(count), x, 0.81, 0.105, colour)
            if count:
                right = left + 0.78 * count / candidate.games
                self._pen.rectangle(self._box(cell, left, 0.61, right, 0.7), colour)
                left = right

    def _write(self, cell: int, text: str, x: float, y: float, height: float, colour: str) -> None:
        sized = font(round(self._unit * height))
        self._pen.text(self._point(cell, x, y), text, colour, sized, anchor="mm")

    def _point(self, cell: int, x: float, y: float) -> tuple[float, float]:
        row, column = map(self._offset, self._board.place_of(cell))
        return (column + x) * self._unit, (row + y) * self._unit

    def _offset(self, row: int) -> float:
        """Where a row, or a column, begins."""
        return row

    def _box(self, cell: int, x: float, y: float, to_x: float, to_y: float) -> list[float]:
        return [*self._point(cell, x, y), *self._point(cell, to_x, to_y)]


@cache
def font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(pixels)


def short(count: int) -> str:
    return str(count) if count < 10_000 else f"{count / 1000:.0f}k"

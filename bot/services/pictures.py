"""Boards as PNG pictures. They hold numbers and no words, so they suit every language."""

import io
from collections.abc import Mapping
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from engine.decision import Candidate, Decision
from engine.evaluation.review import Mistake
from engine.position import Position

PAPER, TILE, DIM_TILE = "#1e1f22", "#383a40", "#282a2e"
INK, FAINT = "#f2f3f5", "#949ba4"
GREEN, GREY, RED, GOLD = "#3fbf6f", "#c4c9ce", "#f2555a", "#ffc83d"
X_COLOUR, O_COLOUR = "#ff8f6b", "#62b6ff"

BASE_PIXELS, PIXELS_PER_COLUMN = 300, 120
"""A picture grows with its board, but more slowly, so that a large one still fits a phone."""
OVERSAMPLE = 2  # Pillow draws jagged lines, so draw large and shrink.


def decision_picture(board: Position, decision: Decision) -> bytes:
    canvas = _Canvas(board, {decision.move: RED if decision.is_hopeless else GOLD})
    filtered_out = decision.filtered_out()
    for candidate in decision.candidates:
        canvas.weigh(candidate, chosen=candidate.cell == decision.move and not decision.is_hopeless)
        if candidate.cell in filtered_out:
            canvas.bar(candidate.cell)
    return canvas.png()


def mistake_picture(mistake: Mistake) -> bytes:
    board, played, better, _ = mistake
    canvas = _Canvas(board, {played: RED, better: GREEN})
    canvas.mark(played, board.turn, RED)
    canvas.mark(better, board.turn, GREEN)
    return canvas.png()


class _Canvas:
    """A board being drawn. Every decimal here is a place or a size, as a share of a cell's side."""

    def __init__(self, board: Position, frames: Mapping[int, str]) -> None:
        side = (BASE_PIXELS + PIXELS_PER_COLUMN * board.size) * OVERSAMPLE
        self._size = board.size
        self._unit = side / board.size
        self._image = Image.new("RGB", (side, side), PAPER)
        self._pen = ImageDraw.Draw(self._image)
        for cell, mark in enumerate(board.cells):
            self._pen.rounded_rectangle(
                self._box(cell, 0.03, 0.03, 0.97, 0.97),
                radius=self._unit * 0.07,
                fill=TILE if mark == "." else DIM_TILE,
                outline=frames.get(cell),
                width=round(self._unit * 0.025),
            )
            self._write(cell, str(cell + 1), 0.15, 0.15, 0.115, FAINT)
            if mark != ".":
                self.mark(cell, mark, X_COLOUR if mark == "X" else O_COLOUR)

    def mark(self, cell: int, mark: str, colour: str) -> None:
        width = round(self._unit * 0.07)
        if mark == "O":
            self._pen.ellipse(self._box(cell, 0.25, 0.25, 0.75, 0.75), outline=colour, width=width)
        else:
            self._pen.line(self._box(cell, 0.29, 0.29, 0.71, 0.71), colour, width)
            self._pen.line(self._box(cell, 0.29, 0.71, 0.71, 0.29), colour, width)

    def bar(self, cell: int) -> None:
        """A no-entry sign, where the score would be."""
        width = round(self._unit * 0.025)
        self._pen.ellipse(self._box(cell, 0.38, 0.26, 0.62, 0.5), outline=FAINT, width=width)
        self._pen.line(self._box(cell, 0.42, 0.3, 0.58, 0.46), FAINT, width)

    def weigh(self, candidate: Candidate, *, chosen: bool) -> None:
        """The score, if there is one, above the games won, drawn and lost."""
        cell = candidate.cell
        if candidate.score is not None:
            self._write(cell, f"{candidate.score:.3f}", 0.5, 0.38, 0.23, GOLD if chosen else INK)
        left = 0.11
        counts = (candidate.wins, candidate.draws, candidate.losses)
        for count, colour, x in zip(counts, (GREEN, GREY, RED), (0.23, 0.5, 0.77), strict=True):
            if candidate.games:
                self._write(cell, _short(count), x, 0.81, 0.105, colour)
            if count:
                right = left + 0.78 * count / candidate.games
                self._pen.rectangle(self._box(cell, left, 0.61, right, 0.7), colour)
                left = right

    def png(self) -> bytes:
        file = io.BytesIO()
        self._image.reduce(OVERSAMPLE).save(file, "PNG")
        return file.getvalue()

    def _write(self, cell: int, text: str, x: float, y: float, height: float, colour: str) -> None:
        font = _font(round(self._unit * height))
        self._pen.text(self._point(cell, x, y), text, colour, font, anchor="mm")

    def _point(self, cell: int, x: float, y: float) -> tuple[float, float]:
        row, column = divmod(cell, self._size)
        return (column + x) * self._unit, (row + y) * self._unit

    def _box(self, cell: int, x: float, y: float, to_x: float, to_y: float) -> list[float]:
        return [*self._point(cell, x, y), *self._point(cell, to_x, to_y)]


@cache
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(pixels)


def _short(count: int) -> str:
    return str(count) if count < 10_000 else f"{count / 1000:.0f}k"

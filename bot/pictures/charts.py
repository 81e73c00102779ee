"""Charts. The message beside each one says what its lines mean."""

from collections.abc import Mapping, Sequence

from PIL import Image, ImageDraw

from bot.pictures.canvas import OVERSAMPLE, as_png, font
from bot.pictures.colours import GREY, INK, PAPER, TILE

WIDTH, HEIGHT = 640 * OVERSAMPLE, 340 * OVERSAMPLE
LEFT, TOP, RIGHT, BOTTOM = (n * OVERSAMPLE for n in (84, 24, 640 - 40, 340 - 48))
TEXT, LINE, GAP = 24 * OVERSAMPLE, 5 * OVERSAMPLE, 12 * OVERSAMPLE


class Chart:
    """A plot area, from 0 to `across` and from 0 to `up`, with labelled grid lines."""

    def __init__(self, across: int, up: float, levels: Mapping[float, str]) -> None:
        self._image = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
        self._pen = ImageDraw.Draw(self._image)
        self._across, self._up = across, up
        for level, label in levels.items():
            left = self._point(0, level)
            self._pen.line([left, self._point(across, level)], TILE, OVERSAMPLE * 2)
            self._pen.text((LEFT - GAP, left[1]), label, GREY, font(TEXT), anchor="rm")

    def _point(self, x: float, y: float) -> tuple[float, float]:
        return LEFT + (RIGHT - LEFT) * x / self._across, BOTTOM - (BOTTOM - TOP) * y / self._up

    def curve(self, places: Sequence[tuple[float, float]], colour: str) -> None:
        """A line that ends in a dot."""
        points = [self._point(*place) for place in places]
        self._pen.line(points, colour, LINE, joint="curve")
        self._pen.circle(points[-1], 1.5 * LINE, colour)

    def bar(self, left: float, right: float, height: float, colour: str) -> None:
        if height:
            self._pen.rectangle([self._point(left, height), self._point(right, 0)], colour)

    def png(self) -> bytes:
        return as_png(self._image)

    def label_above(self, x: float, y: float, label: str) -> None:
        across, down = self._point(x, y)
        self._pen.text((across, down - GAP / 2), label, INK, font(TEXT), anchor="ms")

    def label_below(self, x: float, label: str) -> None:
        self._pen.text((self._point(x, 0)[0], BOTTOM + GAP), label, GREY, font(TEXT), anchor="mt")

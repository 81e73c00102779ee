"""Charts. The message beside each one says what its lines mean."""

from collections.abc import Mapping

from PIL import Image, ImageDraw

from bot.pictures.canvas import GREY, INK, OVERSAMPLE, PAPER, TILE, font

WIDTH, HEIGHT = 640 * OVERSAMPLE, 340 * OVERSAMPLE
LEFT, TOP, RIGHT, BOTTOM = (n * OVERSAMPLE for n in (84, 24, 640 - 40, 340 - 48))
TEXT, LINE, GAP = 24 * OVERSAMPLE, 5 * OVERSAMPLE, 12 * OVERSAMPLE


class Chart:
    """A plot area, from 0 to `across` and from 0 to `up`, with labelled grid lines."""

    def __init__(self, across: int, up: float, levels: Mapping[float, str]) -> None:
        self.image = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
        self.pen = ImageDraw.Draw(self.image)
        self._across, self._up = across, up
        for level, label in levels.items():
            left = self.point(0, level)
            self.pen.line([left, self.point(across, level)], TILE, OVERSAMPLE * 2)
            self.pen.text((LEFT - GAP, left[1]), label, GREY, font(TEXT), anchor="rm")

    def point(self, x: float, y: float) -> tuple[float, float]:
        return LEFT + (RIGHT - LEFT) * x / self._across, BOTTOM - (BOTTOM - TOP) * y / self._up

    def label_above(self, x: float, y: float, label: str) -> None:
        across, down = self.point(x, y)
        self.pen.text((across, down - GAP / 2), label, INK, font(TEXT), anchor="ms")

    def label_below(self, x: float, label: str) -> None:
        self.pen.text((self.point(x, 0)[0], BOTTOM + GAP), label, GREY, font(TEXT), anchor="mt")

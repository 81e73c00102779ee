"""The small pieces that a board in play is pasted together from, all in one fixed palette.

Drawing smooth shapes and choosing colours are what make a picture slow. Here each is done once.
"""

from functools import cache

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from bot.pictures.canvas import font
from bot.pictures.colours import GOLD, GREY, MARK, PAPER, RED, TILE, TILES

IN_PLAY, WINNING = "#5c4d1c", "#1f7a45"
INKS = {"X": "#ff6369", "O": "#66a3ff"}
TINTS = {"X": "#4d2529", "O": "#223555"}

_SMOOTHNESS = 3
"""A tile is drawn this many times as large, and shrunk."""
_SHADES = 6
_MEETINGS = (
    *((tile, PAPER) for tile in (*TILES.values(), *TINTS.values(), IN_PLAY, WINNING)),
    *((ink, tile) for ink in (*INKS.values(), RED) for tile in (TILE, IN_PLAY)),
    *((INKS[side], TINTS[side]) for side in INKS),
    *((MARK, tile) for tile in (TILES["X"], TILES["O"], WINNING)),
    *((GOLD, IN_PLAY), (GOLD, PAPER), (GREY, TILE)),
)
"""Each pair of colours that touch. The palette holds a few shades between the two."""

DRAWN, BARRED = "=", "/"


@cache
def tile(size: tuple[int, int], colour: str, signs: str = "", ink: str = MARK) -> Image.Image:
    """A rounded rectangle that bears some signs in a row: X, O, DRAWN, BARRED or digits."""
    width, height = (_SMOOTHNESS * pixels for pixels in size)
    image = Image.new("RGB", (width, height), PAPER)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, width - 1, height - 1), 5 * _SMOOTHNESS, colour)
    for place, sign in enumerate(signs):
        x, y = width * (place + 0.5) / len(signs), height / 2
        if sign.isdigit():
            pen.text((x, y), sign, ink, font(round(0.72 * height)), "mm", stroke_width=2)
        else:
            _draw(pen, sign, complex(x, y), min(height, width / len(signs)), ink)
    return image.reduce(_SMOOTHNESS).quantize(palette=_palette(), dither=Image.Dither.NONE)


def sheet(size: tuple[int, int]) -> Image.Image:
    """An empty picture to paste tiles on."""
    image = Image.new("P", size, index_of(PAPER))
    image.putpalette(_colours().tobytes())
    return image


@cache
def index_of(colour: str) -> int:
    return int((_colours() == ImageColor.getrgb(colour)).all(axis=1).argmax())


def _draw(pen: ImageDraw.ImageDraw, sign: str, centre: complex, room: float, ink: str) -> None:
    """A place is a complex number, as a share of `room` from the centre."""
    thickness = round(0.13 * room)

    def at(place: complex) -> tuple[float, float]:
        point = centre + room * place
        return point.real, point.imag

    def stroke(*ends: complex) -> None:
        pen.line([at(end) for end in ends], ink, thickness)
        for end in ends:
            pen.circle(at(end), thickness / 2 - 1, ink)

    if sign in ("O", BARRED):
        pen.circle(at(0), 0.33 * room, outline=ink, width=thickness)
    if sign == BARRED:
        stroke(-0.17 - 0.17j, 0.17 + 0.17j)
    if sign == "X":
        stroke(-0.24 - 0.24j, 0.24 + 0.24j)
        stroke(-0.24 + 0.24j, 0.24 - 0.24j)
    if sign == DRAWN:
        stroke(-0.26 - 0.14j, 0.26 - 0.14j)
        stroke(-0.26 + 0.14j, 0.26 + 0.14j)


@cache
def _colours() -> np.ndarray:
    ends = np.array([[ImageColor.getrgb(colour) for colour in pair] for pair in _MEETINGS])
    shades = np.linspace(ends[:, 0], ends[:, 1], _SHADES).reshape(-1, 3)
    return np.unique(shades.round().astype(np.uint8), axis=0)


@cache
def _palette() -> Image.Image:
    return sheet((1, 1))

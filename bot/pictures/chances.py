"""The chart under a review's board."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from bot.pictures.canvas import OVERSAMPLE, font
from bot.pictures.charts import GAP, LEFT, LINE, TEXT
from bot.pictures.colours import GOLD, GREY, INK, PAPER, TILES
from engine.position import Mark, other

HEIGHT = 120 * OVERSAMPLE


def with_chances(
    board: Image.Image, chances: Sequence[float], side: Mark, shown: int
) -> Image.Image:
    """The board above one side's chance after each move, with that side's colour below the line."""
    image = Image.new("RGB", (board.width, board.height + HEIGHT), PAPER)
    image.paste(board)
    pen = ImageDraw.Draw(image)
    top, right, bottom = board.height + 2 * GAP, image.width - GAP, image.height - GAP

    def point(ply: int, chance: float) -> tuple[float, float]:
        return LEFT + (right - LEFT) * ply / (len(chances) - 1), bottom - (bottom - top) * chance

    curve = [point(ply, chance) for ply, chance in enumerate(chances)]
    pen.rectangle([LEFT, top, right, bottom], TILES[other(side)])
    pen.polygon([(LEFT, bottom), *curve, (right, bottom)], TILES[side])
    pen.line([point(0, 0.5), point(len(chances) - 1, 0.5)], PAPER, OVERSAMPLE * 2)
    for chance in (0, 0.5, 1):
        pen.text((LEFT - GAP, point(0, chance)[1]), f"{chance:.0%}", GREY, font(TEXT), anchor="rm")
    pen.line(curve, INK, OVERSAMPLE * 3, joint="curve")
    pen.circle(curve[shown], 2 * LINE, GOLD, outline=PAPER, width=OVERSAMPLE * 2)
    return image

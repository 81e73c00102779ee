"""An apprentice's strength over time, as a PNG. The message beside it says what its lines mean."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from bot.services.pictures import GOLD, GREEN, GREY, OVERSAMPLE, PAPER, TILE, as_png, font
from engine.variants.three.apprentice.strength import Strength

WIDTH, HEIGHT = 640 * OVERSAMPLE, 340 * OVERSAMPLE
LEFT, TOP, RIGHT, BOTTOM = (n * OVERSAMPLE for n in (84, 24, 640 - 40, 340 - 48))
TEXT, LINE, GAP = 24 * OVERSAMPLE, 5 * OVERSAMPLE, 12 * OVERSAMPLE
FEWEST_GAMES = 10
"""The picture is at least this many games wide."""


def strength_chart(history: Sequence[tuple[int, Strength]], age: int) -> bytes:
    image = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
    pen, games = ImageDraw.Draw(image), max(age, FEWEST_GAMES)

    def point(at: float, share: float) -> tuple[float, float]:
        return LEFT + (RIGHT - LEFT) * at / games, BOTTOM - (BOTTOM - TOP) * share

    for share in (0, 0.25, 0.5, 0.75, 1):
        pen.line([point(0, share), point(games, share)], TILE, OVERSAMPLE * 2)
        pen.text((LEFT - GAP, point(0, share)[1]), f"{share:.0%}", GREY, font(TEXT), anchor="rm")
    for at in (0, games // 2, games):
        pen.text((point(at, 0)[0], BOTTOM + GAP), str(at), GREY, font(TEXT), anchor="mt")
    ends = [at for at, _ in history[1:]] + [age]
    for colour, measure in ((GREEN, "beats_random"), (GOLD, "holds_perfect")):
        steps = [
            point(at, getattr(strength, measure))
            for (start, strength), end in zip(history, ends, strict=True)
            for at in (start, end)
        ]
        pen.line(steps, colour, LINE, joint="curve")
        pen.circle(steps[-1], 1.5 * LINE, colour)
    return as_png(image)

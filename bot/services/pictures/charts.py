"""Charts. The message beside each one says what its lines mean."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime

from PIL import Image, ImageDraw

from bot.domain.history import Day
from bot.services.pictures.canvas import (
    GOLD,
    GREEN,
    GREY,
    INK,
    O_COLOUR,
    OVERSAMPLE,
    PAPER,
    TILE,
    X_COLOUR,
    as_png,
    font,
    short,
)
from engine.variants.three.apprentice.strength import Strength

WIDTH, HEIGHT = 640 * OVERSAMPLE, 340 * OVERSAMPLE
LEFT, TOP, RIGHT, BOTTOM = (n * OVERSAMPLE for n in (84, 24, 640 - 40, 340 - 48))
TEXT, LINE, GAP = 24 * OVERSAMPLE, 5 * OVERSAMPLE, 12 * OVERSAMPLE
FEWEST_GAMES = 10
"""An apprentice's chart is at least this many games wide."""
CHANCES_HEIGHT = 150 * OVERSAMPLE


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


def activity_chart(days: Sequence[Day]) -> bytes:
    """Games as bars and players as a line, above the days of the month."""
    image = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
    pen, most = ImageDraw.Draw(image), max(max(day.games, day.players, 4) for day in days)
    magnitude = 10 ** math.floor(math.log10(most / 4))
    step = magnitude * math.ceil(most / 4 / magnitude)

    def point(at: float, count: int) -> tuple[float, float]:
        return LEFT + (RIGHT - LEFT) * at / len(days), BOTTOM - (BOTTOM - TOP) * count / (4 * step)

    for count in range(0, 5 * step, step):
        pen.line([point(0, count), point(len(days), count)], TILE, OVERSAMPLE * 2)
        pen.text((LEFT - GAP, point(0, count)[1]), short(count), GREY, font(TEXT), anchor="rm")
    for at, day in enumerate(days):
        if day.games:
            pen.rectangle([point(at + 0.12, day.games), point(at + 0.88, 0)], O_COLOUR)
        if (len(days) - 1 - at) % 3 == 0:
            label = str(datetime.fromtimestamp(day.begins_at, UTC).day)
            pen.text((point(at + 0.5, 0)[0], BOTTOM + GAP), label, GREY, font(TEXT), anchor="mt")
    players = [point(at + 0.5, day.players) for at, day in enumerate(days)]
    pen.line(players, GOLD, OVERSAMPLE * 3, joint="curve")
    for dot in players:
        pen.circle(dot, LINE * 0.8, GOLD)
    return as_png(image)


def with_chances(board: Image.Image, chances: Sequence[float], shown: int) -> Image.Image:
    """The board above X's chance after each move: X's colour below the line, and O's above."""
    image = Image.new("RGB", (board.width, board.height + CHANCES_HEIGHT), PAPER)
    image.paste(board)
    pen = ImageDraw.Draw(image)
    top, right, bottom = board.height + 2 * GAP, image.width - GAP, image.height - GAP

    def point(ply: int, chance: float) -> tuple[float, float]:
        return LEFT + (right - LEFT) * ply / (len(chances) - 1), bottom - (bottom - top) * chance

    curve = [point(ply, chance) for ply, chance in enumerate(chances)]
    pen.rectangle([LEFT, top, right, bottom], O_COLOUR)
    pen.polygon([(LEFT, bottom), *curve, (right, bottom)], X_COLOUR)
    pen.line([point(0, 0.5), point(len(chances) - 1, 0.5)], PAPER, OVERSAMPLE * 2)
    for chance in (0, 0.5, 1):
        pen.text((LEFT - GAP, point(0, chance)[1]), f"{chance:.0%}", GREY, font(TEXT), anchor="rm")
    pen.line(curve, INK, OVERSAMPLE * 3, joint="curve")
    pen.circle(curve[shown], 2 * LINE, GOLD, outline=PAPER, width=OVERSAMPLE * 2)
    return image

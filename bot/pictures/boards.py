"""Pictures of a position, of a decision, and of a whole game."""

import io
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageColor

from bot.pictures.canvas import OVERSAMPLE, Canvas, as_png
from bot.pictures.chances import with_chances
from bot.pictures.colours import GREEN, INK, MARK, PAPER, TILES
from bot.pictures.ultimate import UltimateCanvas
from engine import Decision
from engine.decision import Basis
from engine.evaluation.method import has_figures
from engine.position import Mark, Position
from engine.variants.ultimate import Ultimate

_OWN_CANVAS: dict[int, type[Canvas]] = {Ultimate.id: UltimateCanvas}


def decision_picture(board: Position, decision: Decision) -> bytes:
    if not has_figures(board, decision):
        return move_picture(board, None, decision.move)
    if decision.basis is Basis.FRESH_GAMES:  # How those games ended says little of the score.
        canvas = canvas_for(board, with_figures=False)
        canvas.show_scores(decision)
    else:
        canvas = canvas_for(board, with_figures=True)
        canvas.show_decision(decision)
    return as_png(canvas.image)


def move_picture(
    board: Position,
    played: int | None,
    advised: int | None,
    chances: Sequence[float] = (),
    side: Mark = "X",
) -> bytes:
    """The board after a move, with a move to make, or both. Below go any `chances` of `side`."""
    canvas = canvas_for(board if played is None else board.play(played), with_figures=False)
    canvas.show_move(board.legal_moves, played, advised)
    image = canvas.image
    return as_png(with_chances(image, chances, side, board.ply + 1) if chances else image)


def canvas_for(board: Position, *, with_figures: bool) -> Canvas:
    return _OWN_CANVAS.get(board.variant_id, Canvas)(board, with_figures=with_figures)


RESULT_MS = 2500
SLOWEST_MS, FASTEST_MS, WHOLE_GAME_MS = 900, 400, 20_000
REPLAYS_KEPT = 32
"""A long Ultimate game takes about 250 KB."""


@lru_cache(maxsize=REPLAYS_KEPT)  # People press Replay again, and then post what they saw.
def replay_gif(start: Position, moves: bytes) -> bytes:
    """It loops, beginning with the result, which is all that shows where autoplay is off."""
    *rest, result = (
        frame.reduce(OVERSAMPLE).quantize(palette=_palette(), dither=Image.Dither.NONE)
        for frame in _frames(start, moves)
    )
    each_ms = min(max(WHOLE_GAME_MS // len(moves), FASTEST_MS), SLOWEST_MS)
    file = io.BytesIO()
    result.save(
        file,
        "GIF",
        append_images=rest,
        duration=[RESULT_MS, *[each_ms] * len(moves)],
        loop=0,
        optimize=False,
    )
    return file.getvalue()


def _frames(board: Position, moves: bytes) -> Iterator[Image.Image]:
    canvas = canvas_for(board, with_figures=False)
    yield canvas.copy().image
    for cell in moves:
        board = board.play(cell)
        canvas.play(cell)
        shown = canvas.copy()
        shown.show_move((), None if board.winner else cell, None)
        shown.show_win()
        yield shown.image


@cache
def _palette() -> Image.Image:
    """Every colour of a replay, and the blends that shrinking makes where two of them meet."""
    tiles = [*TILES.values(), GREEN]
    edges = [(INK, PAPER), *((line, tile) for line in (PAPER, MARK, INK) for tile in tiles)]
    ends = np.array([[ImageColor.getrgb(colour) for colour in edge] for edge in edges])
    blends = np.linspace(ends[:, 0], ends[:, 1], OVERSAMPLE**2 + 1).reshape(-1, 3)
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.unique(blends.round().astype(np.uint8), axis=0).tobytes())
    return palette

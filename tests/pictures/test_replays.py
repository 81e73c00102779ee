import asyncio
import io
import random
import threading

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

from bot.concurrency.pool import Asker
from bot.pictures import canvas, colours
from bot.pictures.boards import canvas_for, replay_gif
from bot.pictures.painter import Painter
from engine import Board, UltimateBoard

COLOURS = [*colours.TILES.values(), colours.PAPER, colours.GREEN, colours.MARK, colours.INK]


def random_game(board):
    rng, moves = random.Random(1), []
    while not board.is_over:
        moves.append(rng.choice(board.legal_moves))
        board = board.play(moves[-1])
    return moves


def drawn_afresh(board, last):
    picture = canvas_for(board, with_figures=False)
    picture.show_move((), None if board.winner else last, None)
    picture.show_win()
    return np.asarray(picture.image.reduce(canvas.OVERSAMPLE), dtype=np.int16)


@pytest.mark.parametrize(
    ("start", "moves", "step"),
    [
        (Board(), [0, 3, 1, 4, 2], 1),
        (Board(), [0, 3, 1, 4, 8, 5], 1),
        (Board(), [0, 4, 1, 2, 6, 3, 5, 7, 8], 1),
        (Board(), [4], 1),
        (Board(5), [0, 5, 1, 6, 2, 7, 3], 1),
        (UltimateBoard(), random_game(UltimateBoard()), 8),
    ],
)
def test_each_frame_is_its_position_in_the_boards_own_colours(start, moves, step):
    gif = Image.open(io.BytesIO(replay_gif(start, bytes(moves))))
    positions = [(start, None)]
    for cell in moves:
        positions.append((positions[-1][0].play(cell), cell))
    positions.insert(0, positions.pop())
    for number, (frame, at) in enumerate(zip(ImageSequence.Iterator(gif), positions, strict=True)):
        if number % step == 0:
            shown, wanted = np.asarray(frame.convert("RGB")), drawn_afresh(*at)
            assert np.abs(shown - wanted).max() < 48  # Only an edge may be a shade off.
            for colour in map(ImageColor.getrgb, COLOURS):
                assert (shown[(wanted == colour).all(axis=2)] == colour).all()


def test_a_replay_that_is_asked_for_again_is_not_drawn_again():
    assert replay_gif(Board(), bytes([0, 1])) is replay_gif(Board(), bytes([0, 1]))


async def test_no_picture_waits_behind_animations_not_even_the_same_persons():
    painter, gate, asker = Painter(), threading.Event(), Asker(1, 1)
    replays = asyncio.gather(*(painter.paint(gate.wait, asker, animated=True) for _ in range(9)))
    await asyncio.sleep(0)
    try:
        assert await painter.paint(lambda: b"hint", asker) == b"hint"
    finally:
        gate.set()
        await replays
        painter.close()

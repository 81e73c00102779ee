import io
import random

import numpy as np
from PIL import Image

from bot.boards.cells import USUAL, Scene
from bot.boards.ultimate import sight_of
from bot.pictures.colours import GOLD, TILE
from bot.pictures.live import BOARD, CELL, corner_of, live_picture
from bot.pictures.tiles import IN_PLAY, TINTS
from engine import UltimateBoard
from tests.boards.ultimate import X_WINS_THE_TOP_LEFT, coloured


def picture(board, last_move=None, picked=None, **more):
    scene = Scene(0, board, last_move, picked, board.is_over, *USUAL.values())
    return live_picture(sight_of(scene._replace(**more)))


def in_grey(png, cell, size=CELL):
    """Where a piece is clearly lighter or darker than its own background."""
    x, y = corner_of(cell)
    grey = np.asarray(Image.open(io.BytesIO(png)).convert("L"), int)
    piece = grey[y + 4 : y + size[1] - 4, x + 4 : x + size[0] - 4]
    return abs(piece - piece[0, 0]) > 40


def all_differ(shapes):
    return all((one != other).sum() > 20 for n, one in enumerate(shapes) for other in shapes[:n])


def games(seed):
    rng = random.Random(seed)
    while True:
        positions = [UltimateBoard()]
        while not positions[-1].is_over:
            positions.append(positions[-1].play(rng.choice(positions[-1].legal_moves)))
        yield positions


def test_each_number_and_mark_has_a_shape_of_its_own():
    board = UltimateBoard.parse("1-2 2-5")
    png, barred = picture(board), picture(board, tried=[36])
    shapes = [in_grey(png, cell) for cell in (1, 13, 80, *range(36, 45))]
    assert all_differ([*shapes, in_grey(barred, 36)])


def test_a_free_choice_numbers_each_open_board_on_a_free_cell():
    board = UltimateBoard.parse("5-5 5-1 " + X_WINS_THE_TOP_LEFT)
    png = picture(board)
    numbered = coloured(png, GOLD)
    assert sorted(cell // 9 for cell in numbered) == list(range(1, 9))
    assert numbered | coloured(png, IN_PLAY) == set(board.legal_moves)
    assert all_differ([in_grey(png, cell) for cell in numbered])
    assert {cell // 9 for cell in coloured(png, TINTS["X"])} == {0}


def test_won_and_drawn_boards_differ_without_colour():
    board = next(end for *_, end in games(1) if {*"XO="} <= set(end.boards) and not end.winner)
    png = picture(board)
    assert all_differ([in_grey(png, 9 * board.boards.index(state), BOARD) for state in "XO="])
    assert 9 * board.boards.index("=") in coloured(png, TILE)


def test_a_line_runs_through_the_boards_that_won():
    board = next(end for *_, end in games(2) if end.winner)
    crossed = coloured(picture(board), GOLD, x=CELL[0] // 2)
    assert {cell // 9 for cell in crossed} == set(board.winning_boards)


def test_the_steps_of_a_puzzles_answer_show_their_side_and_number():
    png = picture(UltimateBoard(), is_over=True, line=[1, 9, 2, 18])
    assert all_differ([in_grey(png, cell) for cell in (0, 1, 9, 2, 18)])


def test_every_picture_of_a_game_is_under_40_kb():
    assert max(len(picture(board)) for board in next(games(3))) < 40_000

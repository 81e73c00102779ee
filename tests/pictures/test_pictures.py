import io

import numpy as np
import pytest
from PIL import Image, ImageColor

from bot.features.apprentice.views import strength_chart
from bot.pictures import boards as pictures
from bot.pictures.colours import GOLD, GREEN, GREY, INK, MARK, O_COLOUR, RED, X_COLOUR
from bot.pictures.ultimate import IN_PLAY
from engine import Board, Candidate, Decision, UltimateBoard
from engine.decision import Basis
from engine.variants.three.apprentice.strength import Strength


def areas(png, size, colour):
    """For each cell, the share of its pixels that have exactly this colour."""
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))
    side = len(pixels) // size
    found = (pixels == ImageColor.getrgb(colour)).all(axis=2)
    return found.reshape(size, side, size, side).mean(axis=(1, 3)).ravel()


def cells_with(png, size, colour):
    return set(np.flatnonzero(areas(png, size, colour) > 0.002).tolist())


def decision(score=0.25):
    return Decision(
        2,
        (
            Candidate(2, 9, 0, 0, frozenset(), 0.9),
            Candidate(3, 30, 10, 60, frozenset(), score),
            Candidate(5, 0, 0, 7, frozenset(), None),
        ),
        Basis.NETWORK,
    )


@pytest.mark.parametrize("size", [3, 5])
def test_a_decision_shows_each_mark_score_and_result_in_its_own_cell(size):
    png = pictures.decision_picture(Board.from_moves([0, 4, 8], size), decision())
    expected = {X_COLOUR: {0, 8}, O_COLOUR: {4}, GOLD: {2}, INK: {3}, GREEN: {2, 3}, RED: {3, 5}}
    assert {colour: cells_with(png, size, colour) for colour in expected} == expected


def test_a_bar_is_divided_as_the_games_ended():
    png = pictures.decision_picture(Board(), decision())
    shares = np.array([areas(png, 3, colour)[3] for colour in (GREEN, GREY, RED)])
    assert shares / shares.sum() == pytest.approx([0.3, 0.1, 0.6], abs=0.03)


def test_the_score_is_written_out():
    one, another = (pictures.decision_picture(Board(), decision(s)) for s in (0.111, 0.888))
    assert areas(another, 3, INK)[3] > 1.2 * areas(one, 3, INK)[3]


def test_a_move_is_framed_and_the_advised_cell_is_gold():
    png = pictures.move_picture(Board.from_moves([0]), played=1, advised=4)
    expected = {X_COLOUR: {0}, O_COLOUR: {1}, INK: {1}, GOLD: {4}, MARK: {0, 1}}
    assert {colour: cells_with(png, 3, colour) for colour in expected} == expected


@pytest.mark.parametrize("tile", [X_COLOUR, O_COLOUR])
def test_a_mark_has_three_times_the_contrast_of_its_tile(tile):
    def luminance(colour):
        linear = ((np.array(ImageColor.getrgb(colour)) / 255 + 0.055) / 1.055) ** 2.4
        return linear @ (0.2126, 0.7152, 0.0722)

    assert (luminance(MARK) + 0.05) / (luminance(tile) + 0.05) > 3


def test_the_chart_draws_each_strength_at_its_height_and_age():
    png = strength_chart([(0, Strength(0.25, 0, 1)), (50, Strength(0.5, 1, 0))], age=100)
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))

    def height(colour, across):
        return np.flatnonzero((pixels[:, across] == ImageColor.getrgb(colour)).all(axis=1)).mean()

    bottom, top = height(GOLD, 200), height(GOLD, 500)
    shares = [(bottom - height(GREEN, across)) / (bottom - top) for across in (200, 500)]
    assert shares == pytest.approx([0.25, 0.5], abs=0.01)


def small_boards_with(png, colour):
    square = io.BytesIO()
    image = Image.open(io.BytesIO(png))
    image.crop((0, 0, image.width, image.width)).save(square, "PNG")
    return cells_with(square.getvalue(), 3, colour)


def test_ultimate_shows_won_boards_the_board_in_play_and_the_chances():
    board = UltimateBoard.parse("1-2 2-1 1-3 3-1 1-1 9-5")
    moves = tuple(Candidate(cell, 0, 0, 0, frozenset(), 0.5) for cell in board.legal_moves)
    png = pictures.decision_picture(board, Decision(40, moves, Basis.SEARCH))
    expected = {X_COLOUR: {0}, O_COLOUR: {1, 2, 8}, GOLD: {4}, IN_PLAY: {4}, INK: {4}}
    assert {colour: small_boards_with(png, colour) for colour in expected} == expected
    assert areas(png, 3, X_COLOUR)[0] > 0.7


def test_a_reviews_chart_is_as_red_as_x_is_likely_to_win():
    png = pictures.move_picture(UltimateBoard(), 40, None, chances=[0.25] * 5 + [0.75] * 5)
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))
    chart = pixels[pixels.shape[1] :]
    red, blue = (
        (chart == ImageColor.getrgb(c)).all(axis=2).sum(axis=0) for c in (X_COLOUR, O_COLOUR)
    )
    shares = [red[across] / (red + blue)[across] for across in (200, 450)]
    assert shares == pytest.approx([0.25, 0.75], abs=0.03)

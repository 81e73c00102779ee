import io

import numpy as np
import pytest
from PIL import Image, ImageColor

from bot.services import pictures
from bot.services.pictures import GOLD, GREEN, GREY, INK, O_COLOUR, RED, X_COLOUR
from engine import Board, Candidate, Decision
from engine.decision import Basis
from engine.evaluation.review import Mistake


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


def test_a_mistake_is_red_and_the_better_move_green():
    png = pictures.mistake_picture(Mistake(Board.from_moves([0]), 1, 4, "lost"))
    expected = {X_COLOUR: {0}, RED: {1}, GREEN: {4}, O_COLOUR: set()}
    assert {colour: cells_with(png, 3, colour) for colour in expected} == expected

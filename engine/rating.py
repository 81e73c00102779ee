"""Elo's scale, on which the AI's strength, puzzles and the people who meet them are measured."""

from math import log10

RANDOM = 400
"""The rating of random play, on every board."""
SCALE = 400
"""This many points more are odds of ten to one."""


def expected_score(rating: float, against: float) -> float:
    """From 0 to 1, with a draw counting half."""
    return 1 / (1 + 10 ** ((against - rating) / SCALE))


def lead_for(score: float) -> float:
    """The points by which a player leads one against whom it scores this, between 0 and 1."""
    return SCALE * log10(score / (1 - score))

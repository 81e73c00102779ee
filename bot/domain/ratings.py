"""Duel ratings: openskill, with repeats against one opponent counting less and less."""

from typing import NamedTuple

from openskill.models import PlackettLuce

RIVALS_TO_RANK = 3
"""It takes this many different opponents to be ranked."""
WEEK = 7 * 24 * 3600
MOST_REPEATS = 10
NEWCOMER_POINTS = 1000
POINTS_PER_SKILL = 40
DOUBT = 3
"""Points count the estimate of skill less this many standard deviations."""

_MODEL = PlackettLuce()


class Rating(NamedTuple):
    """A player's estimated skill, the doubt about it, and how many people they have met."""

    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    rivals: int = 0

    @property
    def points(self) -> float:
        """A cautious estimate of skill. A newcomer's doubt cancels out their skill exactly."""
        return NEWCOMER_POINTS + POINTS_PER_SKILL * (self.mu - DOUBT * self.sigma)


class Meeting(NamedTuple):
    """How often a player had lately met one opponent, as of their last duel."""

    repeats: float = 0
    at: int = 0


def rate(
    mine: Rating, theirs: Rating, score: float, last: Meeting | None, now: int
) -> tuple[Rating, Meeting]:
    """One player's rating after a duel in which they scored 1, 0.5 or 0.

    Each repeat halves the change and each week forgives one, so any burst of games against one
    friend is worth less than two.
    """
    repeats = max(0, last.repeats - max(0, now - last.at) / WEEK) if last else 0
    teams = [[_MODEL.rating(player.mu, player.sigma)] for player in (mine, theirs)]
    (full,), _ = _MODEL.rate(teams, scores=[score, 1 - score])
    weight = 0.5**repeats
    rating = Rating(
        mine.mu + weight * (full.mu - mine.mu),
        mine.sigma + weight * (full.sigma - mine.sigma),
        min(mine.rivals + (last is None), RIVALS_TO_RANK),
    )
    return rating, Meeting(min(repeats + 1, MOST_REPEATS), now)

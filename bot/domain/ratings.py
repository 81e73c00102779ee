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
    """A player's estimated skill, the doubt about it, and their results in this season."""

    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    rivals: int = 0
    """This counts the different people that they have met."""
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def points(self) -> float:
        """A cautious estimate of skill. A newcomer's doubt cancels out their skill exactly."""
        return NEWCOMER_POINTS + POINTS_PER_SKILL * (self.mu - DOUBT * self.sigma)

    def with_points_back(self, points: float) -> "Rating":
        return self._replace(mu=self.mu + points / POINTS_PER_SKILL)


class Meeting(NamedTuple):
    """How often a player had lately met one opponent, as of their last duel."""

    repeats: float = 0
    at: int = 0
    lost: float = 0
    """These points were lost to that opponent, and come back if an admin finds them cheating."""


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
        mine.wins + (score == 1),
        mine.draws + (score == 0.5),
        mine.losses + (score == 0),
    )
    lost = (last.lost if last else 0) + max(0, mine.points - rating.points)
    return rating, Meeting(min(repeats + 1, MOST_REPEATS), now, lost)

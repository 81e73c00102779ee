"""What a finished game adds to its players' records."""

from typing import NamedTuple, Self

from bot.domain.game import AI, Game
from bot.domain.ratings import RIVALS_TO_RANK
from engine.position import SIDES

PEOPLE = "people"
"""This is the opponent in a tally of duels. Against the AI, the opponent is the level."""

WIN, DRAW, LOSS = 1.0, 0.5, 0.0


class TallyKey(NamedTuple):
    """Each person has a tally for each server, variant and kind of opponent."""

    user_id: int
    guild_id: int
    variant_id: int
    opponent: str


class Tally(NamedTuple):
    """One person's results against one kind of opponent."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    helped: int = 0
    streak: int = 0
    best_streak: int = 0

    def after(self, score: float, *, helped: bool) -> Self:
        """With one more game. A win with hints counts as a win, but ends a streak."""
        streak = self.streak + 1 if score == WIN and not helped else 0
        return self._replace(
            wins=self.wins + (score == WIN),
            draws=self.draws + (score == DRAW),
            losses=self.losses + (score == LOSS),
            helped=self.helped + helped,
            streak=streak,
            best_streak=max(self.best_streak, streak),
        )


class Standing(NamedTuple):
    """One line of a leaderboard."""

    user_id: int | None
    """In a closed season, this is None once the person has erased their record."""
    points: float
    rivals: int
    wins: int
    draws: int
    losses: int

    @property
    def is_ranked(self) -> bool:
        return self.rivals >= RIVALS_TO_RANK

    @property
    def may_have_a_medal(self) -> bool:
        return self.is_ranked and self.wins > 0


def scores(game: Game) -> dict[TallyKey, float]:
    """What each person scored in a game, by the tally that it goes into."""
    if not game.has_result:
        return {}
    opponent = game.level or PEOPLE
    return {
        TallyKey(user_id, game.guild_id, game.variant_id, opponent): (
            {mark: WIN, None: DRAW}.get(game.winner, LOSS)
        )
        for mark in SIDES
        if (user_id := game.player(mark)) is not None and user_id != AI
    }

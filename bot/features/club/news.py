"""What a server's schedule has coming, as news for its daily post."""

from dataclasses import dataclass

from bot.clock import DAY, Clock
from bot.features import News
from bot.features.club.store import Schedules
from bot.features.club.views import moment
from bot.games.occasion import Period
from bot.i18n import Texts

SEASON_END_IS_NEAR = 3 * DAY


@dataclass(frozen=True)
class Coming:
    _schedules: Schedules
    _clock: Clock

    async def tournament(self, t: Texts, guild_id: int) -> News | None:
        """Once its entries are open, the tournament speaks for itself."""
        if not (schedule := await self._schedules.get(guild_id)):
            return None
        turn, opens_at = schedule.turns[Period.WEEKLY], schedule.due_at(Period.WEEKLY)
        if not (turn.next_at and opens_at and turn.last_at <= self._clock.now() < opens_at):
            return None
        board = schedule.plan.variant.name
        return News(turn.next_at, t("schedule.news.weekly", board=board, when=moment(turn.next_at)))

    async def season(self, t: Texts, guild_id: int) -> News | None:
        schedule = await self._schedules.get(guild_id)
        at = schedule.turns[Period.MONTHLY].next_at if schedule else None
        if not (at and 0 < at - self._clock.now() <= SEASON_END_IS_NEAR):
            return None
        return News(at, t("schedule.news.monthly", when=moment(at)))

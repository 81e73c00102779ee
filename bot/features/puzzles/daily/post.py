"""The daily post on a server's schedule.

It comes at a local hour and is read at any, while puzzles change at midnight UTC. So it calls no
puzzle "today's" or "yesterday's": it gives a date, and a closing time in the reader's own zone.
"""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.naming import naming_button
from bot.chat.parts import ButtonId, card, lines, row
from bot.clock import DAY, Clock
from bot.features import Announcement, Feature
from bot.features.puzzles.daily.service import DAYS_OPEN, date_of
from bot.features.puzzles.daily.solvers import Solvers
from bot.features.puzzles.daily.store import DailyTables
from bot.features.puzzles.daily.views import OPEN, solver_names, title
from bot.games.access import Request
from bot.games.occasion import Occasion
from bot.i18n import Texts, texts_for
from engine.puzzle.daily import WEEK, variant_for


@dataclass(frozen=True)
class DailyPost:
    """It only reads, so it serves for a preview, and does not make the puzzle."""

    _tables: DailyTables
    _solvers: Solvers
    _clock: Clock
    _everyone: Feature

    async def write(self, occasion: Occasion) -> Announcement:
        t, day = texts_for(occasion.language), occasion.at // DAY
        closes = f"<t:{(day + DAYS_OPEN) * DAY + self._clock.skew()}:f>"
        play = ButtonId(OPEN, day).button(t("button.play_now"), style=ButtonStyle.primary)
        parts = [
            lines(title(t, day), await self._task(t, day)),
            await self._how_it_has_gone(t, occasion, day),
            await self._news(t, occasion.guild_id, day),
            "-# " + t("daily.terms", closes=closes),
        ]
        buttons = row(play, naming_button(t, is_named=True))
        return Announcement(card(*filter(None, parts), buttons, colour=occasion.settings.colour))

    async def _task(self, t: Texts, day: int) -> str:
        """A puzzle that an earlier release has stored may not be of its weekday's kind."""
        date, stored = date_of(day), await self._tables.get(day)
        variant = stored.variant if stored else variant_for(date)
        length = (stored or WEEK[date.weekday()]).length
        return t("daily.task", board=variant.name, count=length)

    async def _how_it_has_gone(self, t: Texts, occasion: Occasion, day: int) -> str:
        solved = await self._solvers.of(_as_request(occasion), day - 1)
        streak = await self._tables.streak_in(occasion.guild_id, day)
        if not streak:
            return ""
        names = solver_names(solved) if solved.names else None
        return lines(
            "✅ " + t("daily.solvers", number=solved.number),
            names,
            "🔥 " + t("daily.streak", count=streak),
        )

    async def _news(self, t: Texts, guild_id: int, day: int) -> str:
        now = self._clock.now()
        found = [news for source in self._everyone.news if (news := await source(t, guild_id))]
        if found:
            return min(found, key=lambda news: abs(news.at - now)).text
        return "📈 " + t("daily.week", number=date_of(day).weekday() + 1)


def _as_request(occasion: Occasion) -> Request:
    """For the guards, when nobody is asking."""
    where = occasion.guild_id, occasion.channel_id, occasion.language
    return Request(0, 0, *where, editable=False, settings=occasion.settings, name="")

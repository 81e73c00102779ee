"""A server's schedule: what its admins have planned, and when each part of that next happens."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from itertools import count
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from bot.clock import DAY, HOUR, MINUTE
from bot.games.clock import CLOCKS
from bot.games.occasion import Period
from engine.variants import BY_ID, BY_KEY, AnyVariant

SATURDAY = 5
ENTRIES_OPEN = 3 * DAY + 30 * MINUTE
"""The weekly one is announced this long ahead: not on the hour, when all else falls due."""
LEAST_NOTICE = HOUR
"""With less than this to go, it is too late to announce it."""
DAILY_LASTS = 12 * HOUR
"""A daily post that could not be made within this time is left out."""
MONTHLY_LASTS = 15 * DAY
"""A season that could not be closed within this time goes on, or the next would be too short."""
RESTS_AFTER = 7 * DAY
"""With no player for this long, there is no daily post until someone plays."""


class Plan(NamedTuple):
    """What the admins have chosen. Hours are local."""

    channel_id: int
    zone: ZoneInfo = ZoneInfo("UTC")
    is_running: bool = False
    periods: frozenset[Period] = frozenset(Period)
    """Those that are switched on."""
    daily_hour: int = 9
    weekday: int = SATURDAY
    weekly_hour: int = 18
    variant_id: int = BY_KEY["5x5"].id
    move_time: int = MINUTE

    @property
    def variant(self) -> AnyVariant:
        return BY_ID[self.variant_id]

    def checked(self) -> Plan:
        hours_exist = {self.daily_hour, self.weekly_hour} <= set(range(24))
        game_exists = self.variant_id in BY_ID and self.move_time in CLOCKS
        if not (hours_exist and self.weekday in range(7) and game_exists):
            raise ValueError(self)
        return self

    def day_of(self, moment: int) -> date:
        return datetime.fromtimestamp(moment, self.zone).date()

    def first_after(self, period: Period, moment: int) -> int:
        """An hour that the clocks skip comes an hour later. One that they repeat counts once."""
        days = (self.day_of(moment) + timedelta(ahead) for ahead in count())
        match period:
            case Period.DAILY:
                local = (datetime.combine(day, time(self.daily_hour)) for day in days)
            case Period.WEEKLY:
                hour = time(self.weekly_hour)
                local = (datetime.combine(d, hour) for d in days if d.weekday() == self.weekday)
            case Period.MONTHLY:
                local = (datetime.combine(day, time()) for day in days if day.day == 1)
        moments = (int(each.replace(tzinfo=self.zone).timestamp()) for each in local)
        return next(each for each in moments if each > moment)


class Turn(NamedTuple):
    """How far one period has got."""

    next_at: int | None = None
    """None while it is off."""
    last_at: int = 0
    """The last that took place. For the weekly one that is its start, which may be to come."""
    tried_at: int | None = None
    """When the next one's message was first sent, as long as nobody knows that it arrived."""
    on_since: int = 0


class Schedule(NamedTuple):
    guild_id: int
    plan: Plan
    turns: Mapping[Period, Turn] = dict.fromkeys(Period, Turn())

    def next_at(self, period: Period, now: int) -> int:
        """When it next happens, or would if it were switched on."""
        return self.turns[period].next_at or self._following(period, now)

    def due_at(self, period: Period) -> int | None:
        """When the bot has to act on it."""
        at = self.turns[period].next_at
        return at - ENTRIES_OPEN if at and period is Period.WEEKLY else at

    def due(self, now: int) -> list[Period]:
        return [period for period in Period if (at := self.due_at(period)) and at <= now]

    def replanned(self, plan: Plan, now: int) -> Schedule:
        """What keeps its time keeps its turn, even if that is overdue."""
        changed, turns = self._replace(plan=plan), {}
        for period, turn in self.turns.items():
            if not (plan.is_running and period in plan.periods):
                turns[period] = Turn(last_at=turn.last_at)
            elif turn.next_at and plan.first_after(period, turn.next_at - 1) == turn.next_at:
                turns[period] = turn
            else:
                on_since = turn.on_since or now
                turns[period] = Turn(changed._following(period, now), turn.last_at, None, on_since)
        return changed._replace(turns=turns)

    def without_stale(self, now: int) -> Schedule:
        """After downtime, only what is still worth doing is due."""
        schedule = self
        for period, moment in (
            (Period.DAILY, now - DAILY_LASTS),
            (Period.WEEKLY, now + LEAST_NOTICE),
            (Period.MONTHLY, now - MONTHLY_LASTS),
        ):
            if (at := self.turns[period].next_at) and at <= moment:
                next_at = self.plan.first_after(period, moment)
                schedule = schedule._with(period, next_at=next_at, tried_at=None)
        return schedule

    def trying(self, period: Period, at: int, now: int) -> Schedule:
        turn = self.turns[period]
        return self._with(period, tried_at=turn.tried_at or now) if turn.next_at == at else self

    def done(self, period: Period, at: int, now: int) -> Schedule:
        """The one for `at` has taken place, whatever an admin has changed meanwhile."""
        done = self._with(period, last_at=at, tried_at=None)
        is_on = self.turns[period].next_at is not None
        return done._with(period, next_at=done._following(period, now) if is_on else None)

    def _following(self, period: Period, now: int) -> int:
        """Never a second in one day, week or month, however the hour or the zone is changed."""
        last = self.turns[period].last_at
        match period:
            case Period.DAILY:
                first = self.plan.first_after(period, now)
                # Where the clocks skip a day's last hour, its post falls on the next date.
                is_soon = first - last < DAY - HOUR
                is_repeat = is_soon and self.plan.day_of(first) <= self.plan.day_of(last)
                return self.plan.first_after(period, first) if is_repeat else first
            case Period.WEEKLY:
                return self.plan.first_after(period, max(now + LEAST_NOTICE, last + ENTRIES_OPEN))
            case Period.MONTHLY:
                return self.plan.first_after(period, max(now, last + 2 * DAY))

    def _with(self, period: Period, **changes: Any) -> Schedule:
        turn = self.turns[period]._replace(**changes)
        return self._replace(turns={**self.turns, period: turn})

"""When each part of a schedule happens."""

from datetime import datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.clock import DAY, HOUR
from bot.features.club.rules import Plan, Schedule
from bot.games.occasion import Period

NEW_YEAR = 1_767_225_600
ZONES = ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"]
ZONES += ["Pacific/Kiritimati", "Pacific/Pago_Pago", "Africa/Casablanca", "America/Nuuk"]


def started(now=NEW_YEAR, **choices):
    plan = Plan(1, is_running=True, **choices)
    return Schedule(2, plan).replanned(plan, now)


def a_year_of(period, schedule):
    """The local time of each occasion, where each is carried out as soon as it is due."""
    while (at := schedule.turns[period].next_at) < NEW_YEAR + 365 * DAY:
        yield datetime.fromtimestamp(at, schedule.plan.zone)
        schedule = schedule.done(period, at, schedule.due_at(period))


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("hour", [0, 2, 18, 23])
def test_each_comes_once_at_its_local_hour_through_daylight_saving(zone, hour):
    schedule = started(zone=ZoneInfo(zone), daily_hour=hour, weekly_hour=hour, weekday=6)
    for period, days in ((Period.DAILY, 1), (Period.WEEKLY, 7)):
        times = list(a_year_of(period, schedule))
        moved = [each for each in times if (each.hour, each.minute) != (hour, 0)]
        assert len(moved) <= 1  # That hour does not exist on the day when the clocks go forward.
        assert all((each.hour - hour) % 24 <= 1 for each in moved)
        days_meant = [(each - timedelta(hours=hour)).date() for each in times]
        assert {(b - a).days for a, b in pairwise(days_meant)} == {days}
    closes = list(a_year_of(Period.MONTHLY, schedule))
    assert {(each.day, each.hour) for each in closes} == {(1, 0)}
    assert {(b.month - a.month) % 12 for a, b in pairwise(closes)} == {1}


@settings(max_examples=50)
@given(st.sampled_from(ZONES), st.integers(0, 23), st.integers(0, 6), st.integers(0, 12 * HOUR))
def test_no_change_of_plan_brings_a_second_one(zone, hour, weekday, later):
    for period, gap in ((Period.DAILY, 0), (Period.WEEKLY, 3 * DAY), (Period.MONTHLY, 25 * DAY)):
        schedule = started()
        at, now = schedule.turns[period].next_at, schedule.due_at(period)
        schedule = schedule.done(period, at, now)
        plan = schedule.plan._replace(
            zone=ZoneInfo(zone), daily_hour=hour, weekly_hour=hour, weekday=weekday
        )
        paused = schedule.replanned(plan._replace(is_running=False), now + later)
        assert paused.due(now + 99 * DAY) == []
        following = paused.replanned(plan, now + later).turns[period].next_at
        assert plan.day_of(following) > plan.day_of(at + gap) or following > at + gap > at


@pytest.mark.parametrize(
    ("back_at", "due"),
    [
        ("2026-01-31 16:30", ["daily", "weekly"]),
        ("2026-01-31 17:30", ["daily"]),
        ("2026-02-01 08:00", ["monthly"]),
        ("2026-02-23 22:00", []),
        ("2026-03-02 22:00", ["monthly"]),
    ],
)
def test_after_downtime_only_what_is_still_worth_doing_is_due(back_at, due):
    now = int(datetime.fromisoformat(f"{back_at}Z").timestamp())
    assert started().without_stale(now).due(now) == due

"""The pages of `/ttt-admin schedule`, and the greeting."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, time
from enum import IntEnum
from typing import NamedTuple
from zoneinfo import ZoneInfo

from babel.dates import format_time, get_day_names
from discord import ButtonStyle

from bot.chat.parts import MOST_OPTIONS, ButtonId, Component, View, card, lines, row
from bot.features.club.rules import ENTRIES_OPEN, Plan, Schedule
from bot.features.club.zones import Region, by_country, city_of, in_bands
from bot.games.clock import CLOCKS, SLOW
from bot.games.occasion import Period
from bot.i18n import RelativeTime, Texts
from engine.variants import BY_ID


class Page(IntEnum):
    """Buttons carry these numbers."""

    MAIN = 0
    DAILY = 1
    WEEKLY = 2
    MONTHLY = 3
    ZONE = 4


PERIODS = {Page.DAILY: Period.DAILY, Page.WEEKLY: Period.WEEKLY, Page.MONTHLY: Period.MONTHLY}


class Menu(NamedTuple):
    """A select that sets one of a plan's numbers."""

    page: Page
    field: str
    values: Sequence[int]


MENUS = (  # A select carries its place in this list.
    Menu(Page.DAILY, "daily_hour", range(24)),
    Menu(Page.WEEKLY, "weekday", range(7)),
    Menu(Page.WEEKLY, "weekly_hour", range(24)),
    Menu(Page.WEEKLY, "variant_id", tuple(BY_ID)),
    Menu(Page.WEEKLY, "move_time", CLOCKS),
)


class Outlook(NamedTuple):
    """A schedule as it stands at one moment."""

    schedule: Schedule
    now: int
    announced: int | None
    """The start of the weekly one that is taking entries."""
    is_resting: bool
    can_post: bool
    channel_id: int | None
    """None if it has been deleted."""
    obstacles: list[str]


def greeting_view(t: Texts) -> View:
    play = ButtonId("play").button(t("button.play_now"), style=ButtonStyle.primary)
    return card(t("greeting.text"), row(play, ButtonId("schedule").button(t("button.set_up"))))


def main_view(t: Texts, outlook: Outlook, more: Iterable[Component]) -> View:
    plan = outlook.schedule.plan
    state = "stopped" if not plan.is_running else "running" if outlook.can_post else "stuck"
    buttons = [ButtonId("schedulepreview").button(t("button.preview")), *more]
    if plan.is_running:  # It comes last, where the second half of a double tap on Start is not.
        buttons.append(ButtonId("schedulerun").button(t("button.pause")))
    else:
        start, style = ButtonId("schedulerun", value=1), ButtonStyle.success
        buttons.insert(0, start.button(t("button.start"), style=style, disabled=not plan.periods))
    pages = [
        (page.value, t(f"schedule.name.{page.name.lower()}")) for page in (Page.ZONE, *PERIODS)
    ]
    return card(
        lines(f"### {t('schedule.title')}", t(f"schedule.{state}"), *outlook.obstacles),
        ButtonId("schedulechannel").channel_select(t("schedule.channel"), outlook.channel_id),
        _zone_line(t, plan.zone, outlook.now),
        *(_summary(t, outlook, period, in_full=False) for period in Period),
        ButtonId("schedulepage").select(pages, None, t("schedule.change")),
        row(*buttons),
    )


def period_view(t: Texts, outlook: Outlook, page: Page) -> View:
    period, plan = PERIODS[page], outlook.schedule.plan
    is_on = period in plan.periods
    selects = [
        ButtonId("schedulepick", place).select(
            ((value, _label(t, menu.field, value)) for value in menu.values),
            getattr(plan, menu.field),
        )
        for place, menu in enumerate(MENUS)
        if menu.page is page
    ]
    is_slow = period is Period.WEEKLY and plan.move_time >= SLOW
    switch = ButtonId("scheduleswitch", page, value=int(not is_on))
    return card(
        lines(_summary(t, outlook, period, in_full=True), t("schedule.slow") if is_slow else None),
        _zone_line(t, plan.zone, outlook.now),
        *selects,
        row(_back(t), switch.button(t("button.switch_off" if is_on else "button.switch_on"))),
    )


def zone_view(t: Texts, plan: Plan, regions: Iterable[Region], band: int, now: int) -> View:
    """People know what time it is, and may not know what their zone is called."""
    bands = in_bands(regions, now)
    times = {
        number: sorted({_local(region.zone, now) for region in members})
        for number, members in bands.items()
    }
    clocks = [
        (number, " / ".join(_time(t, each) for each in times[number]))
        for number in sorted(times, key=times.__getitem__)
    ]
    selects = []
    for place, part in enumerate(by_country(t, bands.get(band, ()), MOST_OPTIONS)):
        options = [
            (each.zone.key, f"{each.name(t)} · {_time(t, _local(each.zone, now))}") for each in part
        ]
        span = " … ".join(dict.fromkeys(each.country_name(t) for each in (part[0], part[-1])))
        # None is shown as chosen, since a select sends nothing when that one is picked again.
        selects.append(ButtonId("schedulezone", value=place).select(options, None, span))
    return card(
        lines(_zone_line(t, plan.zone, now), t("schedule.which_time")),
        ButtonId("scheduleband").select(clocks, band),
        t("schedule.which_place"),
        *selects,
        row(_back(t)),
    )


def moment(at: int) -> str:
    """Discord shows it with its weekday, in each reader's own language and time zone."""
    return f"<t:{at}:F>"


def _summary(t: Texts, outlook: Outlook, period: Period, *, in_full: bool) -> str:
    """What a season costs is said even on the main page, since it is among the defaults."""
    plan, name = outlook.schedule.plan, t(f"schedule.name.{period}")
    is_on = period in plan.periods
    terms = [_label(t, m.field, getattr(plan, m.field)) for m in MENUS if PERIODS[m.page] is period]
    explains = in_full or (is_on and period is Period.MONTHLY)
    notes = [t(f"schedule.about.{period}")] if explains else []
    notes += _prospects(t, outlook, period, moment if in_full else RelativeTime)
    return lines(
        " · ".join([f"✅ **{name}**", *terms] if is_on else [f"⬜ **{name}**", t("schedule.off")]),
        *(f"-# {note}" for note in notes),
    )


def _prospects(
    t: Texts, outlook: Outlook, period: Period, shown: Callable[[int], object]
) -> Iterator[str]:
    schedule, now = outlook.schedule, outlook.now
    plan, at = schedule.plan, max(now, schedule.next_at(period, now))
    if period is Period.WEEKLY and outlook.announced:
        yield t("schedule.announced", when=moment(outlook.announced))
    elif period is Period.DAILY and outlook.is_resting:
        yield t("schedule.resting")
    elif period in plan.periods and (outlook.can_post or not plan.is_running):
        yield t("schedule.next", when=shown(at))
        if period is Period.WEEKLY and not plan.is_running and at - ENTRIES_OPEN <= now:
            yield t("schedule.at_once")


def _label(t: Texts, field: str, value: int) -> str:
    match field:
        case "weekday":
            return str(get_day_names("wide", "stand-alone", t.locale)[value])
        case "variant_id":
            return BY_ID[value].name
        case "move_time":
            return t("schedule.clock", time=t.duration(value))
        case _:
            return _time(t, time(value))


def _zone_line(t: Texts, zone: ZoneInfo, now: int) -> str:
    return t(
        "schedule.zone",
        name=t("schedule.name.zone"),
        city=city_of(t, zone),
        time=_time(t, _local(zone, now)),
    )


def _local(zone: ZoneInfo, now: int) -> time:
    return datetime.fromtimestamp(now, zone).time()


def _time(t: Texts, of_day: time) -> str:
    return format_time(of_day, "short", locale=t.locale)


def _back(t: Texts) -> Component:
    return ButtonId("schedule").button(t("button.back"), style=ButtonStyle.primary)

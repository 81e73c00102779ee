"""`/ttt-admin schedule`. Each choice is saved as it is made, so the screen holds no state."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from bot.chat.permissions import open_channel
from bot.chat.reply import Reply
from bot.clock import Clock
from bot.errors import Refusal
from bot.features import Feature
from bot.features.club.delivery import ScheduleDelivery
from bot.features.club.obstacles import can_post, channel_of, guild_of, obstacles
from bot.features.club.rules import Plan, Schedule
from bot.features.club.store import Schedules
from bot.features.club.views import MENUS, PERIODS, Outlook, Page, main_view, period_view, zone_view
from bot.features.club.zones import band_of, guessed_zone, read_regions
from bot.games.occasion import NotYetError, Period

T = TypeVar("T")


@dataclass(frozen=True)
class ScheduleScreen:
    _schedules: Schedules
    _delivery: ScheduleDelivery
    _clock: Clock
    _everyone: Feature

    async def open(self, reply: Reply) -> None:
        await self.turn_to(reply, Page.MAIN)

    async def turn_to(self, reply: Reply, number: int, *_: int) -> None:
        page, schedule = _among(Page, number), await self._schedule(reply)
        if page is Page.MAIN and schedule.plan.is_running:
            # Saving it tries what is overdue at once, in case a permission has been granted.
            await self._change(reply, page, lambda plan: plan)
        else:
            await self._show(reply, page, schedule)

    async def pick_page(self, reply: Reply, *_: int) -> None:
        await self.turn_to(reply, _among(Page, reply.chosen))

    async def run(self, reply: Reply, _: int, __: int, is_running: int) -> None:
        await self._change(
            reply, Page.MAIN, lambda plan: plan._replace(is_running=bool(is_running))
        )

    async def switch(self, reply: Reply, number: int, _: int, is_on: int) -> None:
        page = _among(PERIODS, number)

        def switched(plan: Plan) -> Plan:
            others = plan.periods - {PERIODS[page]}
            return plan._replace(periods=others | {PERIODS[page]} if is_on else others)

        await self._change(reply, page, switched)

    async def pick(self, reply: Reply, place: int, *_: int) -> None:
        menu = MENUS[_among(range(len(MENUS)), place)]
        choice: dict[str, Any] = {menu.field: _among(menu.values, reply.chosen)}
        await self._change(reply, menu.page, lambda plan: plan._replace(**choice))

    async def pick_channel(self, reply: Reply, *_: int) -> None:
        guild = guild_of(reply)
        offered = [each.id for each in guild.text_channels] if guild else reply.chosen_channels
        channel_id = _among(offered, reply.chosen)
        await self._change(reply, Page.MAIN, lambda plan: plan._replace(channel_id=channel_id))

    async def pick_band(self, reply: Reply, *_: int) -> None:
        band = _among(range(24), reply.chosen)
        await self._show_zones(reply, (await self._schedule(reply)).plan, band)

    async def pick_zone(self, reply: Reply, *_: int) -> None:
        regions = await asyncio.to_thread(read_regions)
        zone = regions[_among(regions, reply.chosen)].zone
        await self._change(reply, Page.MAIN, lambda plan: plan._replace(zone=zone))

    async def preview(self, reply: Reply, *_: int) -> None:
        """Only the daily routine may be run for show: the others change things."""
        guild, schedule = reply.interaction.guild, await self._schedule(reply)
        assert guild is not None
        occasion = await self._delivery.occasion(schedule, Period.DAILY, guild)
        routine, now = self._delivery.routine(Period.DAILY), self._clock.now()
        with suppress(NotYetError):
            if routine and (announcement := await routine.run(occasion._replace(at=now))):
                await reply.post(announcement.view)
                return
        raise Refusal("no_preview")

    async def status(self, reply: Reply) -> str | None:
        schedule = await self._schedules.get(reply.guild_id)
        if not (schedule and schedule.plan.is_running and schedule.plan.periods):
            return reply.t("schedule.status.none")
        guild = reply.interaction.client.get_guild(reply.guild_id)
        if not ((guild and guild.unavailable) or can_post(guild, schedule.plan)):
            return reply.t("schedule.status.stuck")
        return reply.t("schedule.resting") if await self._is_resting(schedule) else None

    async def _schedule(self, reply: Reply) -> Schedule:
        """Merely looking saves nothing, so the defaults follow the admin until they choose."""
        saved = await self._schedules.get(reply.guild_id)
        return saved or Schedule(reply.guild_id, await _first_plan(reply))

    async def _change(self, reply: Reply, page: Page, change: Callable[[Plan], Plan]) -> None:
        schedule = await self._schedules.configure(reply.guild_id, await _first_plan(reply), change)
        await self._show(reply, page, schedule)

    async def _show(self, reply: Reply, page: Page, schedule: Schedule) -> None:
        plan, now, guild = schedule.plan, self._clock.now(), guild_of(reply)
        if page is Page.ZONE:
            await self._show_zones(reply, plan, band_of(plan.zone, now))
            return
        allowed = (await reply.caller.request()).settings.channels
        is_deleted = guild is not None and not channel_of(guild, plan.channel_id)
        outlook = Outlook(
            schedule=schedule.without_stale(now),
            now=now,
            announced=await self._delivery.announced(schedule),
            is_resting=await self._is_resting(schedule),
            can_post=can_post(guild, plan),
            channel_id=None if is_deleted else plan.channel_id,
            obstacles=list(obstacles(reply, plan, allowed)),
        )
        if page is Page.MAIN:
            more = [button(reply.t) for button in self._everyone.in_schedule]
            await reply.show(main_view(reply.t, outlook, more))
        else:
            await reply.show(period_view(reply.t, outlook, page))

    async def _show_zones(self, reply: Reply, plan: Plan, band: int) -> None:
        regions = await asyncio.to_thread(read_regions)
        await reply.show(zone_view(reply.t, plan, regions.values(), band, self._clock.now()))

    async def _is_resting(self, schedule: Schedule) -> bool:
        is_on = schedule.turns[Period.DAILY].next_at is not None
        return is_on and await self._delivery.is_resting(schedule)


async def _first_plan(reply: Reply) -> Plan:
    request, guild = await reply.caller.request(), guild_of(reply)
    here, allowed = request.parent_id or request.channel_id, request.settings.channels
    channels = [here, *allowed] if here in allowed or not allowed else list(allowed)
    if guild:  # Here may be a voice channel or a forum, and so may those that are allowed.
        channels += [spare.id] if (spare := open_channel(guild)) else []
        channels = [each for each in channels if channel_of(guild, each)] or channels
    locale = reply.interaction.locale
    zone = guessed_zone((reply.interaction.guild_locale or locale).value, locale.value)
    return Plan(channels[0], zone)


def _among(offered: Iterable[T], sent: object) -> T:
    """A client can send any value, whatever the screen offered."""
    for each in offered:
        if str(each) == str(sent):
            return each
    raise Refusal("not_offered")

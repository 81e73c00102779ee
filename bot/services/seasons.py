"""Each server's leaderboards, season by season."""

from functools import partial
from typing import NamedTuple

from bot.domain.game import NO_GUILD
from bot.domain.paging import Page, fetched_page
from bot.domain.results import Standing
from bot.errors import Refusal
from bot.services.clock import Clock
from bot.store import Store
from engine.variants import VARIANTS, AnyVariant

PODIUM = 3


class Leaderboard(NamedTuple):
    """One page of one board's table."""

    variant: AnyVariant
    season: int
    is_closed: bool
    page: Page[Standing]


Podiums = dict[AnyVariant, list[tuple[int, Standing]]]
"""For each board on which there are any: the medal winners, each with their place."""


class Seasons:
    """A server is in season 1 until an admin closes it."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._tables = store.leaderboards
        self._clock = clock

    async def leaderboard(
        self, guild_id: int, variant: AnyVariant, season: int, page: int
    ) -> Leaderboard:
        if guild_id == NO_GUILD:
            raise Refusal("servers_only")
        present = await self._tables.present_season(guild_id)
        if season > present:
            raise Refusal("no_such_season", season=present)
        closed = season if 0 < season < present else None
        count = await self._tables.count(guild_id, variant.id, closed)
        fetch = partial(self._tables.leaders, guild_id, variant.id, closed)
        leaders = await fetched_page(count, page, fetch)
        return Leaderboard(variant, closed or present, bool(closed), leaders)

    async def to_close(self, guild_id: int) -> int:
        """The present season, unless nothing has happened in it."""
        if not any([await self._tables.count(guild_id, each.id, None) for each in VARIANTS]):
            raise Refusal("empty_season")
        return await self._tables.present_season(guild_id)

    async def close(self, guild_id: int, season: int) -> None:
        if not await self._tables.close_season(guild_id, season, self._clock.now()):
            raise Refusal("season_closed", season=season)

    async def podiums(self, guild_id: int, closed: int | None) -> Podiums:
        """Those of a closed season, or else as they stand now."""
        podiums = {}
        for variant in VARIANTS:
            leaders = await self._tables.leaders(guild_id, variant.id, closed, 0, PODIUM)
            if medals := [each for each in enumerate(leaders, 1) if each[1].may_have_a_medal]:
                podiums[variant] = medals
        return podiums

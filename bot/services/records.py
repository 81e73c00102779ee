"""People's records, and each server's leaderboard."""

from typing import NamedTuple

from bot.domain.game import NO_GUILD
from bot.domain.paging import PAGE_SIZE, Page, last_page
from bot.domain.results import Standing, Tally
from bot.errors import Refusal
from bot.services.clock import Clock
from bot.services.redraws import Redraws
from bot.store import Store
from engine.variants import AnyVariant


class Record(NamedTuple):
    """All that one person has achieved in one server."""

    user_id: int
    tallies: dict[tuple[int, str], Tally]
    """The key is a variant's ID and an opponent."""
    points: dict[int, float]
    """The key is a variant's ID."""


class Records:
    """Answers questions about finished games."""

    def __init__(self, store: Store, redraws: Redraws, clock: Clock) -> None:
        self._tables = store.records
        self._redraws = redraws
        self._clock = clock

    async def of(self, user_id: int, guild_id: int) -> Record:
        tallies = await self._tables.tallies(user_id, guild_id)
        return Record(user_id, tallies, await self._tables.points(user_id, guild_id))

    async def leaderboard(self, guild_id: int, variant: AnyVariant, page: int) -> Page[Standing]:
        if guild_id == NO_GUILD:
            raise Refusal("servers_only")
        last = last_page(await self._tables.count_rated(guild_id, variant.id))
        page = min(page, last)
        leaders = await self._tables.leaders(guild_id, variant.id, page * PAGE_SIZE, PAGE_SIZE)
        return Page(leaders, page, last)

    async def erase(self, user_id: int) -> None:
        await self._tables.erase(user_id, self._clock.now())
        self._redraws.announce()

"""People's records."""

from functools import partial
from typing import NamedTuple

from bot.domain.game import Game
from bot.domain.paging import Page, fetched_page
from bot.domain.results import Tally
from bot.services.clock import Clock
from bot.services.redraws import Redraws
from bot.store import Store
from bot.store.erasure import erase


class Record(NamedTuple):
    """All that one person has achieved in one server."""

    user_id: int
    tallies: dict[tuple[int, str], Tally]
    """The key is a variant's ID and an opponent."""
    points: dict[int, float]
    """The key is a variant's ID."""


class Records:
    """Answers questions about one person's finished games."""

    def __init__(self, store: Store, redraws: Redraws, clock: Clock) -> None:
        self._store = store
        self._redraws = redraws
        self._clock = clock

    async def of(self, user_id: int, guild_id: int) -> Record:
        tallies = await self._store.records.tallies(user_id, guild_id)
        return Record(user_id, tallies, await self._store.records.points(user_id, guild_id))

    async def history(self, user_id: int, guild_id: int, page: int) -> Page[Game]:
        count = await self._store.history.count(user_id, guild_id)
        return await fetched_page(count, page, partial(self._store.history.of, user_id, guild_id))

    async def erase(self, user_id: int) -> None:
        await erase(self._store.db, user_id, self._clock.now())
        self._redraws.announce()

"""Asking Discord about the people in a table: whether they are still there, and their names.

Without the privileged members intent, Discord does not say when someone leaves. It does say which
of up to 100 named people are members, in answer to one message on the gateway.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from enum import Enum, auto

import discord

from bot.chat.failures import UNREACHABLE, brief
from bot.chat.limits import Limits
from bot.chat.people import KnownNames
from bot.chat.sender import Messenger, Sender
from bot.errors import Refusal, StoreError
from bot.features.ratings.leavers import MOST_LISTED, Leavers, Listed
from bot.games.names import Names
from bot.paging import PAGE_SIZE

logger = logging.getLogger(__name__)

MOST_NAMED = 100
PER_SHARD, PER_SERVER = 30, 10
"""Questions a minute. Discord allows a shard 120 messages, and the clocks need some."""
UNATTENDED_PER_SHARD = 15
"""Schedules may use this many of a shard's, since thousands of theirs fall due together."""
LEAVERS_WITHIN = 1
"""After this many seconds, a table goes out with whoever is not yet known to have left."""
NAMES_WITHIN = 1
"""After this many seconds, it goes out with a mention for whoever is still unknown."""


class Need(Enum):
    """Why the bot asks, which decides the limits that it counts against."""

    SHOWING = auto()
    CLOSING_BY_HAND = auto()
    CLOSING_ON_SCHEDULE = auto()


class Roster:
    def __init__(
        self, leavers: Leavers, names: Names, messenger: Messenger, sender: Sender
    ) -> None:
        self._leavers = leavers
        self._names = names
        self._client = messenger.client
        self._sender = sender
        self._shards, self._unattended, self._servers = (
            Limits(most, lambda: time.monotonic())
            for most in (PER_SHARD, UNATTENDED_PER_SHARD, PER_SERVER)
        )

    async def look_for_leavers(
        self,
        guild_id: int,
        read: Callable[[], Awaitable[Listed]],
        asker: int | None,
        need: Need = Need.SHOWING,
    ) -> bool:
        """As far as the limits and the time allow. Gives whether the table may have changed."""
        guild = self._client.get_guild(guild_id)
        if guild is None or guild.unavailable:
            return False
        witness = asker or guild.me.id

        async def look() -> bool:
            asked, changed = set[int](), False
            while True:  # Each leaver makes room for someone, who may have left too.
                listed = await read()
                if changed and asked.issuperset(listed.people[:PAGE_SIZE]):
                    return True
                if not (self._take_turn(guild, need) and await self._ask(guild, witness, listed)):
                    return changed
                asked, changed = asked.union(listed.people), True

        looking = self._sender.spawn(look())
        await asyncio.wait([looking], timeout=LEAVERS_WITHIN)
        return not looking.done() or looking.result()

    async def names_of(
        self, guild_id: int, people: Iterable[int | None], *, may_fetch: bool = True
    ) -> KnownNames:
        """Fetching costs a request for each that the bot has not kept."""
        user_ids = set(filter(None, people))
        names = await self._names.of(guild_id, user_ids)

        async def fetch(user_id: int) -> None:
            with suppress(*UNREACHABLE, StoreError):
                names[user_id] = (await self._client.fetch_user(user_id)).display_name
                await self._names.remember(user_id, guild_id, names[user_id])

        if may_fetch and (unknown := user_ids - names.keys()):
            fetches = [self._sender.spawn(fetch(user_id)) for user_id in unknown]
            await asyncio.wait(fetches, timeout=NAMES_WITHIN)
        return names

    def _take_turn(self, guild: discord.Guild, need: Need) -> bool:
        """An admin closes a season seldom, and for good, so that never waits its turn."""
        try:
            if need is Need.CLOSING_ON_SCHEDULE:
                self._unattended.charge(guild.shard_id)
            if need is not Need.CLOSING_BY_HAND:
                self._servers.charge(guild.id)
                self._shards.charge(guild.shard_id)
        except Refusal:
            return False
        return True

    async def _ask(self, guild: discord.Guild, witness: int, listed: Listed) -> bool:
        """Find out about these people and some earlier leavers. Gives whether there was news."""
        try:
            away = await self._leavers.some(guild.id, MOST_NAMED - MOST_LISTED - 1, witness)
            if not (listed.people or away):
                return False
            named = list({witness, *listed.people, *away})
            members = await guild.query_members(user_ids=named, limit=MOST_NAMED, cache=False)
            here = {member.id: member.display_name for member in members}
            if witness not in here:  # They are certainly a member, so the answer is not whole.
                return False
            left, back = set(listed.people).difference(here), away.intersection(here)
            if left or back:
                await self._leavers.note(guild.id, listed, left, back)
            shown = set(listed.people[:PAGE_SIZE]) - left
            for user_id in shown.difference(await self._names.of(guild.id, shown)):
                await self._names.remember(user_id, guild.id, here[user_id])
        except (*UNREACHABLE, StoreError) as error:
            logger.info("Could not find out who has left a server: %s", brief(error))
            return False
        return bool(left or back)

"""Deleting what is no longer to be kept: a person's record, a server's data, and old games."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.clock import DAY, Clock
from bot.db.database import Database, Execute, column
from bot.db.sqlite.backup import delete_own_copies
from bot.db.tables import CHUNK, Table, person_lock
from bot.games.game import AI, NO_GUILD
from bot.games.outbox import Outbox
from bot.games.rows import GAMES
from bot.games.store import HAS_SEAT
from bot.settings import Settings

logger = logging.getLogger(__name__)

MEMBERSHIPS = Table("memberships", ("guild_id",), per_server=True)
DAYS_AFTER_REMOVAL = 30
DAYS_OF_COPIES = 30
"""The copies that an upgrade or a restore leaves are kept this long, since erasing misses them."""
SCRUB_EVERY, SCRUB_AGAIN_IN = 30, 5

_ERASURES = "erasures to scrub"
"""This row of `moments` counts them, so that none is forgotten in a crash or during a scrub."""


class Erasure(NamedTuple):
    """What a feature does when a person erases their record, beyond what its tables declare."""

    erase: Callable[[Execute, int], Awaitable[None]]
    locks: Callable[[int], Awaitable[Iterable[str]]] | None = None


async def scrub_soon(execute: Execute) -> None:
    """After deleting something about a person who has erased their record."""
    await execute(
        "INSERT INTO moments VALUES (:name, 1)"
        " ON CONFLICT (name) DO UPDATE SET at = moments.at + 1",
        name=_ERASURES,
    )


@dataclass(frozen=True)
class Retention:
    """Works from what the features have declared, so it knows no table of theirs by name."""

    _settings: Settings
    _db: Database
    _outbox: Outbox
    _clock: Clock
    _tables: Sequence[Table]
    _erasures: Sequence[Erasure]

    async def erase(self, user_id: int) -> None:
        """One person, in every server, in one transaction."""
        locks = [person_lock(user_id)]
        for erasure in self._erasures:
            locks += await erasure.locks(user_id) if erasure.locks else ()
        async with self._db.transaction(*locks) as execute:
            await self._erase_dms(execute, user_id)
            for erasure in self._erasures:
                await erasure.erase(execute, user_id)
            for table in self._tables:
                await table.erase(execute, user_id)
            await scrub_soon(execute)
        self._outbox.wake()

    async def scrub(self) -> int | None:
        """Clear the database's files of the records that have been erased since the last time."""
        counter = "FROM moments WHERE name = :name"
        for (count,) in await self._db.read(f"SELECT at {counter}", name=_ERASURES):
            if not await self._db.scrub():
                return SCRUB_AGAIN_IN
            await self._db.write(f"DELETE {counter} AND at = :count", name=_ERASURES, count=count)
        return None

    async def take_stock(self, guild_ids: set[int], shards: Collection[int], count: int) -> None:
        """On these shards the bot is in just these servers, so it has left any other."""
        rows = await self._db.read_slowly(
            "SELECT guild_id FROM memberships"
            " WHERE left_at IS NULL AND (guild_id >> 22) % :count IN (SELECT shard FROM :shards)",
            count=count,
            shards=column("heartbeats", "shard", list(shards)),
        )
        known = {guild_id for (guild_id,) in rows}
        await self.set_membership(sorted(guild_ids - known), is_member=True)
        await self.set_membership(sorted(known - guild_ids), is_member=False)

    async def delete_old(self) -> None:
        now = self._clock.now()
        for guild_id in await self._purge_guilds(now - DAYS_AFTER_REMOVAL * DAY):
            logger.info("Deleted the data of server %d, which removed the bot", guild_id)
        if self._settings.keep_days:  # The records that these games added up to stay.
            cutoff = now - self._settings.keep_days * DAY
            if count := await GAMES.purge(self._db, "ended_at <= :cutoff", cutoff=cutoff):
                logger.info("Finished games deleted, as TTT_KEEP_DAYS asks: %d", count)
        folder, made_before = self._settings.data_dir, self._clock.calendar() - DAYS_OF_COPIES * DAY
        for copy in await asyncio.to_thread(delete_own_copies, folder, made_before):
            logger.info("Deleted %s, which was %d days old", copy, DAYS_OF_COPIES)

    async def set_membership(self, guild_ids: list[int], *, is_member: bool) -> None:
        left_at = None if is_member else self._clock.now()
        for start in range(0, len(guild_ids), CHUNK):
            rows = [(guild_id, left_at) for guild_id in guild_ids[start : start + CHUNK]]
            await MEMBERSHIPS.upsert(self._db.write, ("guild_id", "left_at"), rows)

    async def _erase_dms(self, execute: Execute, user_id: int) -> None:
        """A DM's channel names its person as well as their ID does. What others share in stays."""
        theirs = f"guild_id = {NO_GUILD} AND {HAS_SEAT}"
        played_in = f"SELECT DISTINCT channel_id FROM games WHERE {theirs}"
        found = list(await execute(played_in, user=user_id))
        per_place = [table for table in self._tables if table.per_place]
        members = [table for table in per_place if table.personal]
        for table in members:  # Their games may have been deleted since.
            found += await table.select(execute, "place", guild_id=NO_GUILD, user_id=user_id)
        for place in {place for (place,) in found}:
            people = [await table.select(execute, "user_id", place=place) for table in members]
            if all(who == user_id for rows in people for (who,) in rows):
                for table in per_place:
                    await table.delete(execute, place=place)
        await execute(  # A notice that is not beside its board went by DM, to either player.
            "UPDATE games SET notice_id = NULL, notice_channel_id = NULL, notice_outdated = 0,"
            f" revision = revision + 1 WHERE {HAS_SEAT} AND ending IS NOT NULL"
            f" AND (notice_channel_id != channel_id OR guild_id = {NO_GUILD})",
            user=user_id,
        )
        alone = (f"coalesce({seat}, {AI}) IN ({AI}, :user)" for seat in ("x_id", "o_id"))
        await execute(
            "UPDATE games SET channel_id = 0, editable = 0, message_id = NULL, ai_name = NULL,"
            " old_message_id = NULL, send_at = NULL, revision = revision + 1"
            f" WHERE {theirs} AND ending IS NOT NULL AND {' AND '.join(alone)}",
            user=user_id,
        )

    async def _purge_guilds(self, cutoff: int) -> list[int]:
        """Delete all about some servers that the bot left by then, unless people play on."""
        left = "SELECT guild_id FROM memberships WHERE left_at <= :cutoff"
        if not await self._db.read(left, cutoff=cutoff):
            return []
        rows = await self._db.read_slowly(
            f"{left} EXCEPT SELECT guild_id FROM games WHERE started_at > :cutoff LIMIT {CHUNK}",
            cutoff=cutoff,
        )
        gone = [guild_id for (guild_id,) in rows]
        # Memberships go last, so that an interrupted purge is taken up again.
        for table in sorted(self._tables, key=lambda table: table is MEMBERSHIPS):
            if gone and table.per_server:
                condition = "guild_id IN (SELECT guild_id FROM :gone)"
                await table.purge(self._db, condition, gone=column("memberships", "guild_id", gone))
        return gone

"""The one place that knows whether people could play. Every deadline asks it before it counts."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.clock import Clock
from bot.db.database import Database, Execute
from bot.db.tables import Table
from bot.games.clock import LONGEST_PAUSE
from bot.games.outbox import Outbox
from bot.shards.uptime import Heartbeat, Uptime, shard_of

CLOSED_PLACES = Table("closed_places", ("guild_id", "channel_id"), per_server=True)


class Place(NamedTuple):
    """One channel, or with None, a whole server."""

    guild_id: int
    channel_id: int | None = None

    @property
    def condition(self) -> str:
        in_channel = f" AND channel_id = {self.channel_id:d}" if self.channel_id else ""
        return f"guild_id = {self.guild_id:d}{in_channel}"


class Outage(NamedTuple):
    """A time in which nobody could play, on one shard, in one server or in one channel."""

    since: int
    until: int
    where: str
    """A condition on a row's `guild_id` and `channel_id`."""
    needs_edits: bool
    """A short outage is not worth an edit of each deadline that is shown."""
    cut_off_edits: bool = False
    """The bot may have stopped in the middle of an edit."""
    place: Place | None = None
    """Unless it was a shard's."""

    async def give_back(self, execute: Execute, table: str, is_open: str, *also: str) -> None:
        """Add the lost time to `due_at`, and to the `also` columns, of a table's open rows."""
        later = "".join(f"{name} = {name} + :lost, " for name in ("due_at", *also))
        await execute(
            f"UPDATE {table} SET {later} revision = revision + 1, send_at ="
            # An edit that waits for the deadline moves with it, and any other goes out now.
            " CASE WHEN send_at = due_at THEN due_at + :lost WHEN send_at > :now THEN :now"
            f" ELSE send_at END WHERE {is_open} AND {self.where}",
            lost=self.until - self.since,  # Below zero if the clock has been set back meanwhile.
            now=self.until,
        )


OnOutage = Callable[[Execute, Outage], Awaitable[None]]


def _on_shard(shard: int, count: int) -> str:
    return f"(guild_id >> 22) % {count:d} = {shard:d}"


class Outages:
    """Follows shards through `uptime`, and servers and threads by what Discord says of them."""

    def __init__(
        self, db: Database, process_id: int, clock: Clock, outbox: Outbox, on_outage: list[OnOutage]
    ) -> None:
        self.uptime = Uptime(db, process_id, clock, self._after_downtime, lambda: outbox.wake())
        self._db = db
        self._clock = clock
        self._outbox = outbox
        self._on_outage = on_outage
        self._in_order = asyncio.Lock()  # A place's reopening must not overtake its closing.
        self._unsaved: dict[Place, int] = {}
        self._loading_since: dict[int, int] = {}

    async def could_play(self, guild_id: int, channel_id: int, due_at: int = 0) -> bool:
        """Whether a deadline there holds. Reload it afterwards: it may have been put back.

        It asks the gateway for a sign of life. A shard with no server cannot be asked, and there
        the answer is no until one has come by itself since `due_at`.
        """
        is_up = await self.uptime.is_up(guild_id, due_at)
        if not is_up or self.is_loading(guild_id):
            return False
        return not await self.closed_in(guild_id) & {Place(guild_id), Place(guild_id, channel_id)}

    def start_loading(self, shard: int) -> None:
        """A new session has yet to be told which of its servers are available."""
        self._loading_since.setdefault(shard, self._clock.now())

    def is_loading(self, guild_id: int) -> bool:
        return shard_of(guild_id, self.uptime.shard_count) in self._loading_since

    def finish_loading(self, shard: int, closed: set[Place]) -> None:
        """These count as closed since the login, unless `close` finds them closed for longer."""
        since = self._loading_since.pop(shard, self._clock.now())
        self._unsaved = dict.fromkeys(closed, since) | self._unsaved

    async def close(self, place: Place) -> None:
        """It is stored, so that it outlasts a restart and reaches the shard's next owner."""
        since = self._unsaved.setdefault(place, self._clock.now())
        async with self._in_order:
            await self._db.write(
                "INSERT INTO closed_places VALUES (:guild, :channel, :since)"
                " ON CONFLICT (guild_id, channel_id) DO UPDATE SET since = :since"
                " WHERE closed_places.since <= :too_old",
                guild=place.guild_id,
                channel=place.channel_id or 0,
                since=since,
                too_old=self._too_old,
            )
            self._unsaved.pop(place, None)

    async def reopen(self, place: Place) -> None:
        async with self._in_order:
            if place not in await self.closed_in(place.guild_id):
                return
            async with self._db.transaction() as execute:
                # During a handover two processes hear of it, and only one gets the row.
                rows = await execute(
                    "DELETE FROM closed_places WHERE guild_id = :guild AND channel_id = :channel"
                    " RETURNING since",
                    guild=place.guild_id,
                    channel=place.channel_id or 0,
                )
                if since := rows[0][0] if rows else self._unsaved.get(place):
                    until = self._clock.next_second()
                    outage = Outage(since, until, place.condition, True, place=place)
                    await self._announce(execute, outage)
            self._unsaved.pop(place, None)
        self._outbox.wake()

    async def closed_in(self, guild_id: int) -> set[Place]:
        unsaved = {place for place in self._unsaved if place.guild_id == guild_id}
        return unsaved | await self._stored("guild_id = :guild", guild=guild_id)

    async def closed_on(self, shard: int) -> set[Place]:
        count = self.uptime.shard_count
        unsaved = {place for place in self._unsaved if shard_of(place.guild_id, count) == shard}
        return unsaved | await self._stored(_on_shard(shard, count))

    async def with_deadlines_on(self, shard: int) -> set[Place]:
        on_shard = _on_shard(shard, self.uptime.shard_count)
        return {Place(*channel) for channel in await self._outbox.channels(on_shard)}

    async def forget_old(self) -> None:
        await CLOSED_PLACES.purge(self._db, "since <= :too_old", too_old=self._too_old)

    @property
    def _too_old(self) -> int:
        return self._clock.now() - LONGEST_PAUSE

    async def _stored(self, condition: str, **values: int) -> set[Place]:
        rows = await self._db.read(
            f"SELECT guild_id, channel_id FROM closed_places WHERE {condition} AND since > :old",
            old=self._too_old,
            **values,
        )
        return {Place(guild_id, channel_id or None) for guild_id, channel_id in rows}

    async def _after_downtime(
        self, execute: Execute, last: Heartbeat, now: int, severe: bool
    ) -> None:
        on_shard = _on_shard(last.shard, last.shard_count)
        await self._announce(execute, Outage(last.at, now, on_shard, severe, cut_off_edits=severe))
        await execute(  # A closed place must not be given this time again when it reopens.
            "UPDATE closed_places SET since = iif(since < :last, since + :lost, :now)"
            f" WHERE {on_shard}",
            last=last.at,
            lost=now - last.at,
            now=now,
        )

    async def _announce(self, execute: Execute, outage: Outage) -> None:
        for on_outage in self._on_outage:
            await on_outage(execute, outage)

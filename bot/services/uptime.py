"""Which shards can hear their players. A game's clock stands still while its shard cannot."""

import asyncio
import logging
import time

from bot.services.clock import Clock
from bot.services.redraws import Redraws
from bot.store import Store
from bot.store.heartbeats import Heartbeat, Outage

logger = logging.getLogger(__name__)

BEAT_EVERY = 10
LATE = 3
"""A heartbeat that comes this many seconds late means that the process stood still."""
UNHEALTHY_AFTER = 4 * BEAT_EVERY
BLIP = 15
"""An outage of up to this many seconds is given back too, but no board is redrawn for it."""


def shard_of(guild_id: int, shard_count: int) -> int:
    """This is Discord's own rule. DMs, whose guild ID here is 0, arrive on shard 0."""
    return (guild_id >> 22) % shard_count


class Uptime:
    """Writes each shard's heartbeat, and gives the time since the last one back after an outage."""

    def __init__(self, store: Store, clock: Clock, redraws: Redraws) -> None:
        self._table = store.heartbeats
        self._clock = clock
        self._redraws = redraws
        self._lock = asyncio.Lock()
        self._beats: list[Heartbeat] = []
        self._shard_count = 1
        self._connected: set[int] = set()
        self._unbroken: set[int] = set()  # These have been connected since their last heartbeat.
        self._beaten = _real_times()
        self._beaten_at: int | None = None

    @property
    def healthy(self) -> bool:
        """Whether every shard is connected, and the database has lately taken a write."""
        recent = all(self._clock.now() - beat.at <= UNHEALTHY_AFTER for beat in self._beats)
        return len(self._unbroken) == self._shard_count and recent

    async def start(self) -> None:
        """Give back the time since the last run, which may have had another number of shards."""
        now = self._clock.now()
        outages = [Outage(beat, redraw=True) for beat in await self._table.all()]
        self._beats = [Heartbeat(0, 1, now)]
        await self._table.record(self._beats, outages, now, healthy_at=0)

    def connected(self, shard: int, shard_count: int) -> None:
        self._shard_count = shard_count
        self._connected.add(shard)

    def disconnected(self, shard: int) -> None:
        """The outage counts from the last heartbeat, since a dead connection is noticed late."""
        self._connected.discard(shard)
        self._unbroken.discard(shard)

    async def beat(self) -> None:
        async with self._lock:
            await self._beat()

    async def is_up(self, guild_id: int) -> bool:
        """Whether this guild's deadlines hold. Any time that it is owed is given back first."""
        async with self._lock:
            if self._was_frozen() or self._connected != self._unbroken:
                await self._beat()
            return shard_of(guild_id, self._shard_count) in self._unbroken

    async def _beat(self) -> None:
        if self._was_frozen():
            self._unbroken.clear()
        now, count = self._clock.now(), self._shard_count
        self._beaten, self._beaten_at = _real_times(), now
        if len(self._beats) != count:  # Discord has just said how many shards there are.
            self._beats = [Heartbeat(shard, count, self._beats[0].at) for shard in range(count)]
        back = [self._beats[shard] for shard in self._connected - self._unbroken]
        outages = [Outage(beat, now - beat.at > BLIP) for beat in back if beat.at != now]
        beats = [b._replace(at=now) if b.shard in self._connected else b for b in self._beats]
        healthy_at = int(self._clock.calendar()) if len(self._connected) == count else 0
        self._unbroken = set(self._connected)
        try:
            await self._table.record(beats, outages, now, healthy_at)
        except BaseException:
            self._unbroken.clear()  # Nobody's move can be saved either.
            raise
        self._beats = beats
        for since, _ in outages:
            logger.info("Gave %d s back to the games of shard %d", now - since.at, since.shard)
            self._redraws.announce()

    def _was_frozen(self) -> bool:
        """Whether the process was stopped or the machine suspended, so that it heard nobody."""
        gap = self._clock.now() - (self._beaten_at or self._clock.now())
        # Under simcord the bot's clock can jump while no real time passes. That is no freeze.
        real = max(now - then for now, then in zip(_real_times(), self._beaten, strict=True))
        return gap > BEAT_EVERY + LATE and real > gap - LATE


def _real_times() -> tuple[float, float]:
    """Only the calendar is sure to count a suspension, and only the counter cannot be set back."""
    return time.time(), time.perf_counter()

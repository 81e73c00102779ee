"""How long each shard has been up, and giving its games back the time that it was not."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.domain.screen import DOUBT_TIME
from bot.store import timestamps
from bot.store.database import Database, flatten, placeholders

JUST_BEFORE = 60
"""A game played within this many seconds of an outage may have been left half drawn."""

# A duel's board now shows the wrong deadline, and a game played just before the outage may be half
# drawn or be waiting for the AI. After a short outage neither is worth an edit.
_HALF_DRAWN = ":redraw AND mode = 'ai' AND expires_at - move_time > :since - :just_before"
# A process that stopped in the middle of an edit never learned whether or when that edit landed.
_MID_EDIT = ":redraw AND mode = 'duel' AND NOT invited AND (hidden OR redraw_at IS NOT move_due_at)"
_GIVE_BACK = f"""
    UPDATE games SET
        revision = revision + 1,
        expires_at = expires_at + :lost,
        move_due_at = move_due_at + :lost,
        doubt_until = iif({_MID_EDIT}, :doubt_until, min(doubt_until, :now)),
        hidden = hidden OR ({_HALF_DRAWN}),
        redraw_at = CASE
            WHEN (:redraw AND mode = 'duel') OR ({_HALF_DRAWN}) THEN :now
            WHEN redraw_at IS NULL OR redraw_at = move_due_at THEN move_due_at + :lost
            ELSE min(redraw_at, :now)
        END
    WHERE ending IS NULL AND (guild_id >> 22) % :shard_count = :shard"""


class Heartbeat(NamedTuple):
    """The clocks of one shard's games have rightly run until `at`."""

    shard: int
    shard_count: int
    at: int


class Outage(NamedTuple):
    """The time since a shard's last heartbeat, which is to be given back."""

    since: Heartbeat
    redraw: bool


class HeartbeatTable:
    """Holds each shard's last heartbeat."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def all(self) -> list[Heartbeat]:
        return [Heartbeat(*row) for row in await self._db.read("SELECT * FROM heartbeats")]

    async def record(
        self, beats: list[Heartbeat], ended: Iterable[Outage], now: int, healthy_at: int
    ) -> None:
        """Give back outages and replace the heartbeats together, so none is given back twice.

        `healthy_at` is for `doctor --live`. It is the calendar's time, or 0 if a shard is down.
        """
        async with self._db.transaction() as execute:
            for since, redraw in ended:
                # `lost` is below zero if the machine's clock was set back between two runs.
                times = {"now": now, "since": since.at, "lost": now - since.at}
                options = {
                    "redraw": redraw,
                    "just_before": JUST_BEFORE,
                    "doubt_until": now + DOUBT_TIME,
                }
                await execute(_GIVE_BACK, since._asdict() | times | options)
            await execute("DELETE FROM heartbeats", ())
            await execute(f"INSERT INTO heartbeats VALUES {placeholders(beats)}", flatten(beats))
            await execute(timestamps.SET, ["alive", healthy_at])

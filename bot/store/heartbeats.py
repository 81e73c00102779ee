"""How long each shard has been up, and giving its games back the time that it was not."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

from bot.domain.screen import DOUBT_TIME
from bot.store.database import Database, Execute, Rows, column

ON_MY_SHARDS = (
    "(guild_id >> 22) % (SELECT max(shard_count) FROM heartbeats)"
    " IN (SELECT shard FROM heartbeats WHERE owner = :me)"
)
"""This condition holds for a game whose shard belongs to the process `:me`."""

JUST_BEFORE = 60
"""A game played within this many seconds of an outage may have been left half drawn."""

# A duel's board now shows the wrong deadline, and a game played just before the outage may be half
# drawn or be waiting for the AI. After a short outage neither is worth an edit.
_HALF_DRAWN = ":redraw AND mode = 'ai' AND expires_at - move_time > :just_before"
# A process that stopped in the middle of an edit never learned whether or when that edit landed.
_MID_EDIT = (
    ":redraw AND mode = 'duel' AND invited = 0 AND (hidden = 1 OR redraw_at IS NOT move_due_at)"
)
# A doubt outlasts a short outage. It is capped only in case the clock has been set back.
_GIVE_BACK = f"""
    UPDATE games SET
        revision = revision + 1,
        expires_at = expires_at + :lost,
        move_due_at = move_due_at + :lost,
        remind_at = remind_at + :lost,
        doubt_until = iif({_MID_EDIT}, :doubt_until, min(doubt_until, :doubt_until)),
        hidden = iif({_HALF_DRAWN}, 1, hidden),
        redraw_at = CASE
            WHEN (:redraw AND mode = 'duel') OR ({_HALF_DRAWN}) THEN :now
            WHEN redraw_at IS NULL OR redraw_at = move_due_at THEN move_due_at + :lost
            ELSE min(redraw_at, :now)
        END
    WHERE ending IS NULL AND (guild_id >> 22) % :shard_count = :shard"""
_GIVE_BACK_TO_TOURNAMENTS = """
    UPDATE tournaments SET
        revision = revision + 1,
        due_at = due_at + :lost,
        check_at = iif(:redraw, :now, check_at)
    WHERE stage IN ('joining', 'playing') AND (guild_id >> 22) % :shard_count = :shard"""


class Heartbeat(NamedTuple):
    """The clocks of one shard's games have rightly run until `at`."""

    shard: int
    shard_count: int
    at: int


_COLUMNS = ", ".join(Heartbeat._fields)


class HeartbeatTable:
    """Holds each shard's last heartbeat.

    An outage is measured from the stored heartbeat, and given back in the transaction that
    replaces it. So however many processes try, and wherever one dies, it is given back once.
    """

    def __init__(self, db: Database, process_id: int) -> None:
        self._db = db
        self._me = process_id

    async def start_afresh(self, shard_count: int, now: int) -> None:
        """No bot is running. Give back the time since one was, and split the shards anew."""
        async with self._db.transaction() as execute:
            for row in await execute(f"DELETE FROM heartbeats RETURNING {_COLUMNS}"):
                await _give_back(execute, Heartbeat(*row), now, redraw=True)
            await _insert(execute, shard_count, now)

    async def split(self, shard_count: int) -> None:
        """For a bot that runs alone, once Discord has said how many shards there are."""
        async with self._db.transaction() as execute:
            rows = await execute("DELETE FROM heartbeats RETURNING at")
            await _insert(execute, shard_count, min(at for (at,) in rows))

    async def beat(
        self,
        connected: Collection[int],
        unbroken: Collection[int],
        now: float,
        needs_redraw: Callable[[Heartbeat], bool],
    ) -> list[Heartbeat]:
        """Renew those of this process's shards that are connected, and give all as they were.

        A shard that is not `unbroken` has been down since its last heartbeat. Heartbeats are
        rounded down and the end of an outage up, so that no part of a second is lost.
        """
        back_at = math.ceil(now)
        async with self._db.transaction() as execute:
            # Writing the rows keeps an heir from taking one over until this is done.
            rows = await execute(
                f"UPDATE heartbeats SET at = at WHERE owner = :me RETURNING {_COLUMNS}", me=self._me
            )
            mine = [Heartbeat(*row) for row in rows]
            up = [last for last in mine if last.shard in connected]
            for last in up:
                if last.shard not in unbroken and (last.at != back_at or needs_redraw(last)):
                    await _give_back(execute, last, back_at, redraw=needs_redraw(last))
            if up:
                await execute(
                    "UPDATE heartbeats SET at = :now WHERE shard IN (SELECT shard FROM :up)",
                    now=math.floor(now),
                    up=column("heartbeats", "shard", [last.shard for last in up]),
                )
        return mine

    async def oldest(self) -> int | None:
        ((at,),) = await self._db.read("SELECT min(at) FROM heartbeats")
        return at if isinstance(at, int) else None


async def _insert(execute: Execute, shard_count: int, at: int) -> None:
    beats = [Heartbeat(shard, shard_count, at) for shard in range(shard_count)]
    await execute(
        f"INSERT INTO heartbeats ({_COLUMNS}) SELECT * FROM :beats",
        beats=Rows("heartbeats", Heartbeat._fields, beats),
    )


async def _give_back(execute: Execute, last: Heartbeat, now: int, *, redraw: bool) -> None:
    for statement in (_GIVE_BACK, _GIVE_BACK_TO_TOURNAMENTS):
        await execute(
            statement,
            shard=last.shard,
            shard_count=last.shard_count,
            now=now,
            lost=now - last.at,  # This is below zero if the clock has been set back meanwhile.
            redraw=redraw,
            just_before=last.at - JUST_BEFORE,
            doubt_until=now + DOUBT_TIME,
        )

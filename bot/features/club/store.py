"""Each server's schedule, and whether anyone has played there lately."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from pydantic import TypeAdapter

from bot.clock import Clock
from bot.db.database import Database, Execute, Row
from bot.db.salvage import check_rows, name_of, report
from bot.db.tables import Table
from bot.features.club.rules import Plan, Schedule, Turn
from bot.games.occasion import Period
from bot.games.outbox import Outbox
from bot.games.post import RETRY_IN

SCHEDULES = Table("schedules", ("guild_id",), per_server=True)

_PLAN = TypeAdapter(Plan)
_TURNS = TypeAdapter(dict[Period, Turn])
_GAMES = "SELECT 1 FROM games WHERE guild_id = :guild AND"


@dataclass(frozen=True)
class Schedules:
    """One that cannot be read counts as none, so an admin can set it up again."""

    _db: Database
    _outbox: Outbox
    _clock: Clock

    async def get(self, guild_id: int) -> Schedule | None:
        return await _get(self._db.read, guild_id)

    async def configure(
        self, guild_id: int, first: Plan, change: Callable[[Plan], Plan]
    ) -> Schedule:
        """Apply and save `change`. A server with no plan starts from `first`."""
        async with self._db.transaction(_lock(guild_id)) as execute:
            old = await _get(execute, guild_id) or Schedule(guild_id, first)
            new = old.replanned(change(old.plan).checked(), self._clock.now())
            await _save(execute, new, self._clock.now())
        self._outbox.wake()
        return new

    async def claim(self, guild_id: int) -> Schedule | None:
        """Of two processes only one gets it, and it comes due again in case that one fails."""
        now = self._clock.now()
        async with self._db.transaction(_lock(guild_id)) as execute:
            was_due = await execute(
                "UPDATE schedules SET send_at = NULL WHERE guild_id = :guild AND send_at <= :now"
                " RETURNING guild_id",
                guild=guild_id,
                now=now,
            )
            if not (was_due and (schedule := await _get(execute, guild_id))):
                return None
            await _save(execute, schedule := schedule.without_stale(now), now, RETRY_IN)
        return schedule

    async def change(
        self, guild_id: int, change: Callable[[Schedule], Schedule], retry_in: int = 0
    ) -> Schedule | None:
        """Whatever is due already waits for `retry_in` seconds."""
        async with self._db.transaction(_lock(guild_id)) as execute:
            if schedule := await _get(execute, guild_id):
                await _save(execute, schedule := change(schedule), self._clock.now(), retry_in)
        return schedule

    async def postpone(self, guild_id: int, seconds: int) -> None:
        await self.change(guild_id, lambda schedule: schedule, seconds)

    async def has_played(self, guild_id: int, since: int, activities: Iterable[str]) -> bool:
        """Whether anyone has, at a game or at one of these activities' queries."""
        sources = [
            f"{_GAMES} ended_at >= :since AND length(moves) > 0",
            f"{_GAMES} ending IS NULL AND started_at >= :since",
            *activities,
        ]
        found = " OR ".join(f"EXISTS ({source})" for source in sources)
        return bool(await self._db.read(f"SELECT 1 WHERE {found}", guild=guild_id, since=since))

    async def check(self, mend: bool) -> list[str]:
        return await check_rows(self._db, SCHEDULES, _read, mend)


def _lock(guild_id: int) -> str:
    return f"schedule {guild_id}"


async def _get(execute: Execute, guild_id: int) -> Schedule | None:
    for row in await SCHEDULES.select(execute, guild_id=guild_id):
        try:
            return _read(row)
        except (LookupError, TypeError, ValueError):
            report(name_of(SCHEDULES, row))
    return None


def _read(row: Row) -> Schedule:
    plan, turns = _PLAN.validate_json(row["plan"]), _TURNS.validate_json(row["turns"])
    return Schedule(row["guild_id"], plan.checked(), {period: turns[period] for period in Period})


async def _save(execute: Execute, schedule: Schedule, now: int, retry_in: int = 0) -> None:
    times = filter(None, map(schedule.due_at, Period))
    send_at = min((at if at > now else now + retry_in for at in times), default=None)
    # Objects, unlike the lists that tuples would make, let a later release add a field anywhere.
    plan = dict(zip(Plan._fields, _PLAN.dump_python(schedule.plan, mode="json"), strict=True))
    turns = {period: turn._asdict() for period, turn in schedule.turns.items()}
    row = (schedule.guild_id, json.dumps(plan), json.dumps(turns), send_at)
    await SCHEDULES.upsert(execute, ("guild_id", "plan", "turns", "send_at"), [row])

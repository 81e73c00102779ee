"""Who has been at a puzzle in each server, daily or practice, whether or not they finished it."""

from dataclasses import dataclass

from bot.clock import DAY, Clock
from bot.db.database import Database
from bot.db.tables import Table
from bot.games.access import Request

PUZZLERS = Table("puzzlers", ("guild_id", "day", "user_id"), per_server=True, personal=True)

SINCE = f"guild_id = :guild AND day >= :since / {DAY} - 1 AND at >= :since"
"""The day is what the key finds rows by. A puzzle can be finished on the day after its own."""
PUZZLED = f"SELECT at, user_id FROM puzzlers WHERE {SINCE}"


@dataclass(frozen=True)
class Puzzlers:
    """Keeps one row for a person and a day, with the last moment of it."""

    _db: Database
    _clock: Clock

    async def note(self, request: Request) -> None:
        if request.guild_id:
            now = self._clock.now()
            row = (request.guild_id, now // DAY, request.user_id, now)
            await PUZZLERS.upsert(self._db.write, (*PUZZLERS.key, "at"), [row])

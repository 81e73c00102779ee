"""Who has left a server, and so is not in its open tables. What they earned waits for them."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bot.db.database import Database
from bot.db.tables import Table
from bot.games.titles import Titles

LEAVERS = Table("leavers", ("guild_id", "user_id"), per_server=True, personal=True)
IS_STILL_HERE = "user_id NOT IN (SELECT user_id FROM leavers WHERE guild_id = :guild)"

MOST_LISTED = 60
"""A question names this many who are listed. The rest of it is for leavers, who may be back."""


class Listed(NamedTuple):
    """Some people of a table, from the first who is shown, and the query that they come from."""

    people: list[int]
    query: str
    values: Mapping[str, object]


@dataclass(frozen=True)
class Leavers:
    _db: Database
    _titles: Titles

    async def of(self, guild_id: int) -> set[int]:
        rows = await LEAVERS.select(self._db.read_slowly, "user_id", guild_id=guild_id)
        return {user_id for (user_id,) in rows}

    async def some(self, guild_id: int, most: int, witness: int) -> set[int]:
        """By lot, so that each gets their turn, and the witness too if they are one."""
        everyone = list(await self.of(guild_id))
        drawn = random.sample(everyone, min(len(everyone), most))
        return {*drawn, *({witness}.intersection(everyone))}

    async def note(self, guild_id: int, listed: Listed, left: set[int], back: set[int]) -> None:
        # Looking each up again leaves out anyone who has erased their record meanwhile.
        is_listed = f"SELECT 1 FROM ({listed.query}) AS listed WHERE user_id = :user LIMIT 1"
        async with self._db.transaction() as execute:
            for user_id in sorted(left | back):
                if user_id in back:
                    await LEAVERS.delete(execute, guild_id=guild_id, user_id=user_id)
                elif await execute(is_listed, user=user_id, **listed.values):
                    await LEAVERS.insert(execute, guild_id=guild_id, user_id=user_id)
            await self._titles.may_have_moved(execute, guild_id)

"""Who has left a server, and so is not in its open tables. What they earned waits for them."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bot.db.database import Database, column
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

    async def some(self, guild_id: int, most: int, witness: int) -> set[int]:
        """By lot, so that each gets their turn, and the witness too if they are one."""
        rows = await LEAVERS.select(self._db.read_slowly, "user_id", guild_id=guild_id)
        everyone = [user_id for (user_id,) in rows]
        drawn = random.sample(everyone, min(len(everyone), most))
        return {*drawn, *({witness}.intersection(everyone))}

    async def note(self, guild_id: int, listed: Listed, left: set[int], back: set[int]) -> None:
        these = "user_id IN (SELECT user_id FROM :people)"
        # Reading the table again leaves out anyone who has erased their record meanwhile.
        add = (
            f"INSERT INTO leavers (guild_id, user_id) SELECT DISTINCT CAST(:guild AS INTEGER),"
            f" user_id FROM ({listed.query}) AS listed WHERE {these}"
            " ON CONFLICT (guild_id, user_id) DO NOTHING"
        )
        remove = f"DELETE FROM leavers WHERE guild_id = :guild AND {these}"
        async with self._db.transaction() as execute:
            for sql, people in ((add, left), (remove, back)):
                if people:
                    named = column("leavers", "user_id", list(people))
                    await execute(sql, people=named, **listed.values)
            await self._titles.may_have_moved(execute, guild_id)

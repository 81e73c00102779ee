"""Who has solved a day's puzzle in a server, as far as others may be told."""

import asyncio
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from bot.errors import Refusal
from bot.features.puzzles.daily.store import DailyTables
from bot.games.access import Access, Person, Request
from bot.games.names import Names

MOST_NAMED = 5


class Solved(NamedTuple):
    number: int = 0
    """This includes those who are not named."""
    names: tuple[str, ...] = ()
    """Those of the first few, as they typed them."""


@dataclass(frozen=True)
class Solvers:
    """Names nobody who has asked not to be, or who has since been barred."""

    _tables: DailyTables
    _names: Names
    _access: Access

    async def of(self, request: Request, day: int) -> Solved:
        first, number = await self._tables.solvers(request.guild_id, day, 2 * MOST_NAMED)
        may_play = await asyncio.gather(*(self._may_play(request, who) for who in first))
        allowed = list(compress(first, may_play))[:MOST_NAMED]
        names = await self._names.of(request.guild_id, allowed)
        return Solved(number, tuple(names[who] for who in allowed if who in names))

    async def _may_play(self, request: Request, user_id: int) -> bool:
        try:
            await self._access.check_player(request, Person(user_id))
        except Refusal:
            return False
        return True

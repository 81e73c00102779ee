"""Titles that members hold in a server. Some features award them, and others reward them."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.db.database import Execute

OnTitles = Callable[[Execute, int], Awaitable[None]]


class Title(NamedTuple):
    key: str
    holders: Callable[[int], Awaitable[set[int]]]
    """Gets a server's ID. A title may be shared, or vacant."""


@dataclass(frozen=True)
class Titles:
    declared: Sequence[Title]
    _listeners: Sequence[OnTitles]

    async def may_have_moved(self, execute: Execute, guild_id: int) -> None:
        """Call this in every transaction that could change who holds one."""
        for listener in self._listeners:
            await listener(execute, guild_id)

"""What people are called in each server."""

from collections.abc import Iterable

from bot.store import Store


class Names:
    """Knows the names of those who have duelled, entered a tournament or solved a puzzle."""

    def __init__(self, store: Store) -> None:
        self._table = store.names

    async def of(self, guild_id: int, user_ids: Iterable[int | None]) -> dict[int, str]:
        return await self._table.of(guild_id, set(filter(None, user_ids)))

    async def remember(self, user_id: int, guild_id: int, name: str) -> None:
        await self._table.remember(user_id, guild_id, name)

"""Reading and changing a server's settings."""

from collections.abc import Callable

from bot.domain.guild_settings import GuildSettings
from bot.store import Store


class Guilds:
    """Each server's settings. They are read afresh each time, so a change needs no restart."""

    def __init__(self, store: Store) -> None:
        self._table = store.guild_settings

    async def settings(self, guild_id: int) -> GuildSettings:
        return await self._table.get(guild_id)

    async def configure(
        self, guild_id: int, change: Callable[[GuildSettings], GuildSettings]
    ) -> GuildSettings:
        """Apply and save `change`. If it raises, nothing is changed."""
        return await self._table.update(guild_id, change)

"""Reading and changing a server's settings."""

from collections.abc import Callable
from dataclasses import replace

from bot.domain.guild_settings import GuildSettings
from bot.i18n import NOT_ON_DISCORD
from bot.store import Store


class Guilds:
    """Each server's settings. They are read afresh each time, so a change needs no restart."""

    def __init__(self, store: Store) -> None:
        self._table = store.guild_settings
        self._speaking: dict[int, str] = {}

    async def load_languages(self) -> None:
        for language in NOT_ON_DISCORD:
            self._speaking |= dict.fromkeys(await self._table.speaking(language), language)

    def private_language(self, guild_id: int) -> str | None:
        """The server's, if nobody can choose it in Discord. No click waits to look this up."""
        return self._speaking.get(guild_id)

    async def settings(self, guild_id: int) -> GuildSettings:
        return self._noted(guild_id, await self._table.get(guild_id))

    async def configure(
        self, guild_id: int, change: Callable[[GuildSettings], GuildSettings]
    ) -> GuildSettings:
        """Apply and save `change`. If it raises, nothing is changed."""
        return self._noted(guild_id, await self._table.update(guild_id, change))

    async def drop_marks(self, guild_id: int, marks: tuple[str, str]) -> None:
        """Go back to the usual marks, if the server still has these that Discord refuses."""
        plain = GuildSettings()
        current = await self.settings(guild_id)
        if (current.x_face, current.o_face) == marks:
            await self.configure(
                guild_id, lambda old: replace(old, x_face=plain.x_face, o_face=plain.o_face)
            )

    def _noted(self, guild_id: int, settings: GuildSettings) -> GuildSettings:
        self._speaking.pop(guild_id, None)
        if settings.language in NOT_ON_DISCORD:
            self._speaking[guild_id] = settings.language
        return settings

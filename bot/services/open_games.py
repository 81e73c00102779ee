"""Finding the games that are still open."""

from bot.domain.game import Game
from bot.domain.paging import PAGE_SIZE, Page, last_page
from bot.store import Store


class OpenGames:
    """Lists open games and invitations, newest first."""

    def __init__(self, store: Store) -> None:
        self._table = store.games

    async def of(self, user_id: int, guild_id: int) -> list[Game]:
        """One person's in one server, or in a DM all of theirs. Others' invitations come last."""
        games = await self._table.open_of(user_id, guild_id or None)
        return sorted(games, key=lambda game: game.invited and game.host_id != user_id)

    async def in_guild(self, guild_id: int, member_id: int | None, page: int) -> Page[Game]:
        """A server's, or those of one member of it."""
        if member_id:
            theirs = await self._table.open_of(member_id, guild_id)
            page = min(page, last := last_page(len(theirs)))
            return Page(theirs[page * PAGE_SIZE :][:PAGE_SIZE], page, last)
        here, _ = await self.count(guild_id)
        page = min(page, last := last_page(here))
        return Page(await self._table.open_in(guild_id, page * PAGE_SIZE, PAGE_SIZE), page, last)

    async def count(self, guild_id: int) -> tuple[int, int]:
        """How many there are in this server, and everywhere."""
        return await self._table.count_open(guild_id)

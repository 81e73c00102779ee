"""Finding the games that are still open."""

import math
from functools import partial

from bot.domain.game import Game
from bot.domain.paging import Page, fetched_page, page_of
from bot.store import Store


class OpenGames:
    """Lists open games and invitations."""

    def __init__(self, store: Store) -> None:
        self._table = store.games

    async def of(self, user_id: int, guild_id: int) -> list[Game]:
        """One person's in one server, or in a DM all of theirs, the most urgent first."""

        def urgency(game: Game) -> tuple[bool, bool, float]:
            # Others' invitations come last, so that a flood of them hides no game.
            invited = game.invited and game.host_id != user_id
            waits_for_me = game.to_move == user_id or (invited and game.tournament_id)
            return not waits_for_me, invited, game.move_due_at or math.inf

        return sorted(await self._table.open_of(user_id, guild_id or None), key=urgency)

    async def in_guild(self, guild_id: int, member_id: int | None, page: int) -> Page[Game]:
        """A server's, or those of one member of it, newest first."""
        if member_id:
            return page_of(await self._table.open_of(member_id, guild_id), page)
        here, _ = await self.count(guild_id)
        return await fetched_page(here, page, partial(self._table.open_in, guild_id))

    async def count(self, guild_id: int) -> tuple[int, int]:
        """How many there are in this server, and everywhere."""
        return await self._table.count_open(guild_id)

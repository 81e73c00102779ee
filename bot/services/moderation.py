"""Barring members, taking them off the rankings, and readmitting them."""

from contextlib import suppress
from functools import partial

from bot.domain.game import Ending, Game
from bot.domain.moderation import Act, RecordedAct, Sanctions
from bot.domain.paging import Page, fetched_page
from bot.domain.tournament import Status
from bot.errors import Refusal
from bot.services.clock import Clock
from bot.services.tournaments import Tournaments
from bot.services.turns import Turns
from bot.store import Store


class Moderation:
    """Carries out admins' acts, and keeps the record of them."""

    def __init__(self, store: Store, turns: Turns, tournaments: Tournaments, clock: Clock) -> None:
        self._tables = store.moderation
        self._games = store.games
        self._turns = turns
        self._tournaments = tournaments
        self._clock = clock

    async def sanctions(self, guild_id: int, user_id: int) -> Sanctions:
        return await self._tables.sanctions(guild_id, user_id)

    async def acts(self, guild_id: int, user_id: int | None, page: int) -> Page[RecordedAct]:
        count = await self._tables.count_acts(guild_id, user_id)
        return await fetched_page(count, page, partial(self._tables.acts, guild_id, user_id))

    async def carry_out(
        self, act_id: int, guild_id: int, admin_id: int, user_id: int, act: Act
    ) -> None:
        """An act that would change nothing, as after a double click, is not recorded."""
        now = self._clock.now()
        await self._tables.carry_out(RecordedAct(act_id, guild_id, admin_id, user_id, act, now))
        if act is Act.BAR:
            await self._withdraw(guild_id, user_id)

    async def _withdraw(self, guild_id: int, user_id: int) -> None:
        """Games under way go on, so that a bar neither costs nor spares anyone a result."""

        def closed(game: Game) -> Game:
            return game.ended(Ending.ADMIN) if game.invited else game

        for tournament in await self._tournaments.entered_by(user_id, guild_id):
            with suppress(Refusal):  # It has just ended.
                await self._tournaments.withdraw(tournament.id, user_id, Status.REMOVED)
        for game in await self._games.open_of(user_id, guild_id):
            await self._turns.change(game, closed, redraw=True)

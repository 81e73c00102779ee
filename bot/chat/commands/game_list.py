"""A person's list of open games, and its buttons."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from bot.chat.commands.reposter import Reposter
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.views.buttons import Action, ButtonId, Listed
from bot.chat.views.lists import OWN_PER_PAGE, my_games_view
from bot.chat.views.parts import View
from bot.chat.views.pings import notices_view
from bot.domain.game import Game
from bot.domain.paging import page_of
from bot.domain.screen import in_calendar_time
from bot.errors import OutdatedList
from bot.services import Services


@asynccontextmanager
async def refreshing(reply: Reply, build: Callable[[], Awaitable[View]]) -> AsyncIterator[None]:
    """Redraw the clicked list afterwards, also if its button turned out to be out of date."""
    try:
        yield
    except OutdatedList:
        await reply.update(await build())
        raise
    await reply.update(await build())


class GameList:
    """Lets a person find a game, leave it, bring its board down, or switch notices off."""

    def __init__(self, services: Services, reposter: Reposter) -> None:
        self._services = services
        self._turns = services.turns
        self._reposter = reposter

    def register(self, router: ButtonRouter) -> None:
        router.register(Action.LEAVE, self._leave)
        router.register(Action.REPOST, self._repost)
        router.register(Action.MY_GAMES, self._turn_page)
        router.register(Action.NOTICES, self._switch_notices)

    async def view(self, reply: Reply, page: int = 0) -> View:
        services, user_id = self._services, reply.user_id
        skew, games = services.clock.skew(), await services.open_games.of(user_id, reply.guild_id)
        return my_games_view(
            reply.t,
            user_id,
            page_of([in_calendar_time(game, skew) for game in games], page, OWN_PER_PAGE),
            await services.tournaments.entered_by(user_id, reply.guild_id),
            notices=await services.notices.are_on(user_id),
        )

    async def _turn_page(self, reply: Reply, button: ButtonId) -> None:
        await reply.update(await self.view(reply, button.value))

    async def _switch_notices(self, reply: Reply, button: ButtonId) -> None:
        await self._services.notices.switch(reply.user_id, on=bool(button.value))
        await reply.show(notices_view(reply.t, are_on=bool(button.value)))

    async def _leave(self, reply: Reply, button: ButtonId) -> None:
        def as_promised(left: Game) -> bool:
            """A button never does more than its message said."""
            if button.value == Listed.AS_INVITATION:
                return left.invited
            return button.value == Listed.AS_GAME or left.is_duel or not left.has_result

        game = await self._turns.get(button.subject)
        async with refreshing(reply, lambda: self.view(reply, button.step)):
            await self._turns.leave(game, reply.user_id, as_promised)

    async def _repost(self, reply: Reply, button: ButtonId) -> None:
        game = await self._turns.get(button.subject)
        game.mark_of(reply.user_id)
        if not game.damaged and (game.ending or game.invited):
            await reply.update(await self.view(reply))
            raise OutdatedList
        await self._reposter.repost(reply, game)

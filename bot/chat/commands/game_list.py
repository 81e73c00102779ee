"""A person's list of open games, and its buttons."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from bot.chat.background.edit_sender import EditSender
from bot.chat.board_updater import BoardUpdater
from bot.chat.interactions.access import can_see_here, check_others_can_see, request_to_play
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.views.buttons import Action, ButtonId, Listed
from bot.chat.views.lists import my_games_view
from bot.chat.views.parts import View
from bot.domain.game import Game
from bot.errors import OutdatedList, Refusal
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
    """Lets a person find a game, leave it, or post its board again."""

    def __init__(self, services: Services, boards: BoardUpdater, sender: EditSender) -> None:
        self._services = services
        self._turns = services.turns
        self._boards = boards
        self._sender = sender

    def register(self, router: ButtonRouter) -> None:
        router.register(Action.LEAVE, self._leave)
        router.register(Action.REPOST, self._repost)

    async def view(self, reply: Reply) -> View:
        games = await self._services.open_games.of(reply.user_id, reply.guild_id)
        return my_games_view(reply.t, games)

    async def _leave(self, reply: Reply, button: ButtonId) -> None:
        def as_promised(left: Game) -> bool:
            """A button never does more than its message said."""
            if button.value == Listed.AS_INVITATION:
                return left.invited
            return button.value == Listed.AS_GAME or left.is_duel or not left.has_result

        game = await self._turns.get(button.subject)
        async with refreshing(reply, lambda: self.view(reply)):
            await self._turns.leave(game, reply.user_id, as_promised)

    async def _repost(self, reply: Reply, button: ButtonId) -> None:
        game = await self._turns.get(button.subject)
        opponent = game.opponent_of(reply.user_id)
        if game.damaged:
            raise Refusal("damaged_game")
        if game.ending or game.invited:
            await reply.update(await self.view(reply))
            raise OutdatedList
        if await self._sender.finds_board(game):
            raise Refusal("board_exists", link=game.link)
        game = await self._turns.get(game.id)
        if reply.channel_id != game.channel_id:
            await self._check_may_move_here(reply, game)
        if game.is_duel:
            check_others_can_see(reply.interaction)
            game = await self._turns.change(game, lambda game: game.owing_a_ping(opponent))
        await self._boards.post(reply, game)

    async def _check_may_move_here(self, reply: Reply, game: Game) -> None:
        """Moving a duel to where the opponent cannot see it would win it on time."""
        if reply.guild_id != game.guild_id:
            raise Refusal("repost_there", link=game.link)
        await request_to_play(reply, self._services)
        opponent = game.opponent_of(reply.user_id)
        if opponent and not (game.hidden and await can_see_here(reply.interaction, opponent)):
            raise Refusal("repost_in_sight", link=game.link)

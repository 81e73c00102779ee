"""The buttons on a game's message."""

from collections.abc import Awaitable, Callable
from functools import partial

from bot.chat.board_updater import BoardUpdater
from bot.chat.commands.coach import Coach
from bot.chat.interactions.access import request_to_play
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.views.board import confirm_resign_view, pointer_view
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.parts import card
from bot.domain.game import Ending, Game
from bot.domain.offers import with_draw_offer
from bot.errors import Refusal
from bot.services import Services

GameHandler = Callable[[Reply, ButtonId, Game], Awaitable[Game | None]]
"""A handler gives the game to draw in the clicked message, or None if it has answered itself."""
AsideHandler = Callable[[Reply, ButtonId, Game], Awaitable[None]]


class GameButtons:
    """Loads the game that a button names, lets the button's handler act, and draws the result."""

    def __init__(self, services: Services, boards: BoardUpdater) -> None:
        self._services = services
        self._turns = services.turns
        self._lobby = services.lobby
        self._boards = boards

    def register(self, router: ButtonRouter) -> None:
        def on(action: Action, handler: GameHandler, *, free: bool = False) -> None:
            router.register(action, partial(self._click, handler), free=free)

        def beside(action: Action, handler: AsideHandler, *, free: bool = False) -> None:
            router.register(action, partial(self._click_beside, handler), free=free)

        coach = Coach(self._services, self._boards)
        on(Action.CELL, self._cell, free=True)
        on(Action.PICK, self._pick, free=True)
        on(Action.UNPICK, self._pick, free=True)
        on(Action.RESIGN, self._resign, free=True)
        on(Action.ASK_RESIGN, self._ask_resign, free=True)
        beside(Action.CONFIRM_RESIGN, self._confirm_resign, free=True)
        beside(Action.PLAY_ON, self._play_on, free=True)
        on(Action.ACCEPT, self._accept, free=True)
        on(Action.DECLINE, partial(self._withdraw, Ending.DECLINED), free=True)
        on(Action.CANCEL, partial(self._withdraw, Ending.CANCELLED), free=True)
        on(Action.DRAW, self._draw, free=True)
        on(Action.REMATCH, self._rematch)
        on(Action.WHY, coach.why)
        on(Action.HINT, coach.hint)
        on(Action.REVIEW, coach.review)
        beside(Action.FIGURES, coach.figures)
        beside(Action.REVIEW_STEP, coach.review_step)

    async def _click(self, handler: GameHandler, reply: Reply, button: ButtonId) -> None:
        with self._boards.watching(button.subject):
            stored = await self._turns.get(button.subject)
            message = reply.interaction.message
            if stored.damaged:
                raise Refusal("damaged_game")
            if message is None or stored.channel_id != reply.channel_id:
                raise Refusal("unknown_button")
            if stored.message_id is None:  # The bot died just after posting it.
                stored = await self._turns.change(
                    stored, lambda game: game._replace(message_id=game.message_id or message.id)
                )
            if message.id == stored.old_message_id:
                await reply.update(pointer_view(stored))
                return
            game = await self._services.deadlines.enforce(stored)
            ran_out = game.ending != stored.ending
            if to_draw := game if ran_out else await handler(reply, button, game):
                await self._boards.update(reply, to_draw)

    async def _click_beside(self, handler: AsideHandler, reply: Reply, button: ButtonId) -> None:
        """For a button on a private message about a game, in which no board must be drawn."""
        game = await self._turns.get(button.subject)
        if game.damaged:
            raise Refusal("damaged_game")
        if game.guild_id != reply.guild_id:
            raise Refusal("unknown_button")
        await handler(reply, button, await self._services.deadlines.enforce(game))

    async def _cell(self, reply: Reply, button: ButtonId, game: Game) -> Game:
        return await self._turns.move(game, reply.user_id, ply=button.step, cell=button.value)

    async def _pick(self, reply: Reply, button: ButtonId, game: Game) -> Game:
        board = button.value if button.action is Action.PICK else None
        return await self._turns.pick(game, reply.user_id, ply=button.step, board=board)

    async def _draw(self, reply: Reply, button: ButtonId, game: Game) -> Game:
        return await self._turns.change(
            game, lambda game: with_draw_offer(game, reply.user_id, ply=button.step)
        )

    async def _resign(self, reply: Reply, _: ButtonId, game: Game) -> Game:
        return await self._turns.change(game, lambda game: game.resigned(reply.user_id))

    async def _ask_resign(self, reply: Reply, _: ButtonId, game: Game) -> Game | None:
        if game.resigned(reply.user_id) == game:  # It is over, and the message is out of date.
            return game
        await reply.post(confirm_resign_view(reply.t, game))
        return None

    async def _confirm_resign(self, reply: Reply, _: ButtonId, game: Game) -> None:
        def resigned(game: Game) -> Game:
            if (after := game.resigned(reply.user_id)) == game:
                raise Refusal("over")
            return after

        game = await self._turns.change(game, resigned, redraw=True)
        await reply.update(card(reply.t("resign.done")))
        if not game.reachable:  # Its board cannot be edited from here, so post the result.
            await self._boards.post(reply, game)

    async def _play_on(self, reply: Reply, _: ButtonId, game: Game) -> None:
        await reply.update(card(reply.t("refused.over" if game.ending else "resign.not_done")))

    async def _accept(self, reply: Reply, _: ButtonId, game: Game) -> Game:
        return await self._lobby.accept(game, await request_to_play(reply, self._services))

    async def _withdraw(self, ending: Ending, reply: Reply, _: ButtonId, game: Game) -> Game:
        return await self._turns.change(game, lambda game: game.withdrawn(reply.user_id, ending))

    async def _rematch(self, reply: Reply, _: ButtonId, game: Game) -> Game | None:
        new = await self._lobby.rematch(game, await request_to_play(reply, self._services))
        if new.id == game.id:
            return new
        await self._boards.post_new(reply, new)
        return None

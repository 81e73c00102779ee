"""`/tictactoe`, and the buttons on a game's message."""

from typing import Any, cast, get_args

import discord
from discord import app_commands

from bot.chat.access import check_others_can_see, request_to_play
from bot.chat.boards import Boards
from bot.chat.buttons import Action, Press
from bot.chat.coach import Coach
from bot.chat.describe import BOARDS, about, choices, options
from bot.chat.desk import Desk
from bot.chat.reply import Reply
from bot.errors import Refusal
from bot.game import Ending, Game
from bot.lobby import First
from bot.services import Services
from engine.board import SIZES
from engine.players import LEVELS


class Play:
    def __init__(self, services: Services, desk: Desk, boards: Boards) -> None:
        self._services = services
        self._games = services.games
        self._lobby = services.lobby
        self._desk = desk
        self._boards = boards
        self._coach = Coach(services)

    def command(self) -> app_commands.Command[Any, ..., None]:
        @app_commands.command(description=about("tictactoe"))
        @options("tictactoe")
        @app_commands.choices(
            level=choices("level", LEVELS), first=choices("first", get_args(First)), board=BOARDS
        )
        async def tictactoe(
            interaction: discord.Interaction,
            opponent: discord.User | None = None,
            level: str | None = None,
            first: str = "me",
            board: str = "3x3",
            open: bool = False,  # noqa: A002
        ) -> None:
            await self._desk.serve(
                interaction,
                lambda reply: self._start(
                    reply, opponent, level, cast(First, first), SIZES[board], open
                ),
                private=False,
            )

        return tictactoe

    async def click(self, reply: Reply, press: Press) -> None:
        with self._boards.watching(press.subject):
            stored = await self._games.get(press.subject)
            message = reply.interaction.message
            if message is None or stored.channel_id != reply.interaction.channel_id:
                raise Refusal("unknown_button")
            if stored.message_id is None:  # The bot died just after posting it.
                stored = await self._games.posted(stored, message.id)
            game = await self._services.clock.enforce(stored)
            ran_out = game.ending != stored.ending
            if to_draw := game if ran_out else await self._act(reply, press, game):
                await self._boards.show(reply, to_draw, reply.update)

    async def _start(
        self,
        reply: Reply,
        opponent: discord.User | None,
        level: str | None,
        first: First,
        size: int,
        is_open: bool,
    ) -> None:
        request = await request_to_play(reply, self._services)
        if opponent and is_open:
            raise Refusal("open_or_opponent")
        if not is_open and (opponent is None or opponent == reply.interaction.client.user):
            await self._boards.post(reply, await self._lobby.play_ai(request, size, level, first))
            return
        if opponent and opponent.bot:
            raise Refusal("challenge_bot")
        if level:
            raise Refusal("level_in_duel")
        check_others_can_see(reply.interaction)
        game = await self._lobby.invite(request, size, opponent.id if opponent else None, first)
        await self._boards.post(reply, game, ping=await self._lobby.whom_to_ping(game))

    async def _act(self, reply: Reply, press: Press, game: Game) -> Game | None:
        """The game to draw in the clicked message, or None if the click has had its answer."""
        user = reply.user_id
        match press.action:
            case Action.CELL:
                return await self._games.move(game, user, press.step, press.value)
            case Action.RESIGN:
                return await self._games.change(game, lambda game: game.resigned(user))
            case Action.ACCEPT:
                return await self._lobby.accept(game, await request_to_play(reply, self._services))
            case Action.DECLINE | Action.CANCEL:
                ending = Ending.DECLINED if press.action is Action.DECLINE else Ending.CANCELLED
                return await self._games.change(game, lambda game: game.withdrawn(user, ending))
            case Action.REMATCH:
                new = await self._lobby.rematch(game, await request_to_play(reply, self._services))
                if new.id == game.id:
                    return new
                await self._boards.post(reply, new)
            case Action.WHY:
                await self._coach.why(reply, game)
            case Action.HINT:
                await self._coach.hint(reply, game)
            case Action.REVIEW:
                await self._coach.review(reply, game)
        return None

"""`/tictactoe`, and the buttons on a game's message."""

from typing import Any, cast, get_args

import discord
from discord import app_commands

from bot.chat.boards import Boards
from bot.chat.buttons import Action, Press
from bot.chat.coach import Coach
from bot.chat.describe import about, choices, options
from bot.chat.desk import Desk
from bot.chat.reply import Reply
from bot.errors import Refusal
from bot.games import First, Request
from bot.services import Services
from engine.players import DEFAULT_LEVEL, LEVELS


class Play:
    def __init__(self, services: Services, desk: Desk, boards: Boards) -> None:
        self._games = services.games
        self._desk = desk
        self._boards = boards
        self._coach = Coach(services)

    def command(self) -> app_commands.Command[Any, ..., None]:
        @app_commands.command(description=about("tictactoe"))
        @options("tictactoe")
        @app_commands.choices(
            level=choices("level", LEVELS), first=choices("first", get_args(First))
        )
        async def tictactoe(
            interaction: discord.Interaction, level: str = DEFAULT_LEVEL, first: str = "me"
        ) -> None:
            async def start(reply: Reply) -> None:
                game = await self._games.start(
                    _request(reply), size=3, level=level, first=cast(First, first)
                )
                await self._boards.post(reply, game)

            await self._desk.serve(interaction, start, private=False)

        return tictactoe

    async def click(self, reply: Reply, press: Press) -> None:
        with self._boards.watching(press.subject):
            game = await self._games.get(press.subject)
            message = reply.interaction.message
            if message is None or game.channel_id != reply.interaction.channel_id:
                raise Refusal("unknown_button")
            if game.message_id is None:  # The bot died just after posting it.
                game = await self._games.posted(game, message.id)
            match press.action:
                case Action.WHY:
                    await self._coach.why(reply, game)
                case Action.HINT:
                    await self._coach.hint(reply, game)
                case Action.REVIEW:
                    await self._coach.review(reply, game)
                case Action.REMATCH:
                    await self._boards.post(reply, await self._games.rematch(game, _request(reply)))
                case Action.CELL:
                    game = await self._games.move(game, reply.user_id, press.step, press.value)
                    await self._boards.show(reply, game, reply.update)
                case Action.RESIGN:
                    game = await self._games.change(game, lambda g: g.resigned(reply.user_id))
                    await self._boards.show(reply, game, reply.update)


def _request(reply: Reply) -> Request:
    interaction = reply.interaction
    assert interaction.channel_id is not None
    return Request(
        id=interaction.id,
        user_id=reply.user_id,
        guild_id=reply.guild_id,
        channel_id=interaction.channel_id,
        language=(interaction.guild_locale or interaction.locale).value,
    )

"""`/tictactoe`, and the buttons that start a game like it."""

from typing import Any, cast, get_args

import discord
from discord import app_commands

from bot.chat.board_updater import BoardUpdater
from bot.chat.commands.describe import BOARDS, about, choices, options
from bot.chat.interactions.access import (
    check_guest,
    check_others_can_see,
    missing_permission,
    request_to_play,
)
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.interactions.runner import InteractionRunner
from bot.chat.views.buttons import Action, ButtonId
from bot.domain.clocks import CLOCKS, SLOW
from bot.domain.next_steps import LEVEL_CODES
from bot.errors import Refusal
from bot.services import Services
from bot.services.lobby import First
from engine.variants import BY_ID, BY_KEY, DEFAULT_VARIANT, LEVELS, AnyVariant


class PlayCommands:
    """Starts a game against the AI, or posts a challenge."""

    def __init__(self, services: Services, runner: InteractionRunner, boards: BoardUpdater) -> None:
        self._services = services
        self._lobby = services.lobby
        self._runner = runner
        self._boards = boards

    def command(self) -> app_commands.Command[Any, ..., None]:
        @app_commands.command(description=about("tictactoe"))
        @options("tictactoe")
        @app_commands.choices(
            level=choices("level", LEVELS),
            first=choices("first", get_args(First)),
            board=BOARDS,
        )
        @app_commands.choices(clock=choices("clock", CLOCKS))
        async def tictactoe(
            interaction: discord.Interaction,
            opponent: discord.User | None = None,
            level: str | None = None,
            first: str = "me",
            board: str = DEFAULT_VARIANT.key,
            open: bool = False,  # noqa: A002
            clock: int | None = None,
        ) -> None:
            await self._runner.serve(
                interaction,
                lambda reply: self._start(
                    reply, opponent, level, cast(First, first), BY_KEY[board], open, clock
                ),
                private=False,
            )

        return tictactoe

    def register(self, router: ButtonRouter) -> None:
        router.register(Action.PLAY, self._play)

    async def _play(self, reply: Reply, button: ButtonId) -> None:
        """Whoever clicks gets a game of their own, as if they had typed the command."""
        if button.step not in BY_ID or button.value >= len(LEVEL_CODES):
            raise Refusal("unknown_button")
        await self._start(reply, None, LEVEL_CODES[button.value], "me", BY_ID[button.step])

    async def _start(
        self,
        reply: Reply,
        opponent: discord.User | None,
        level: str | None,
        first: First,
        variant: AnyVariant,
        is_open: bool = False,
        clock: int | None = None,
    ) -> None:
        request = (await request_to_play(reply, self._services)).with_clock(clock)
        if opponent and is_open:
            raise Refusal("open_or_opponent")
        if not is_open and (opponent is None or opponent == reply.interaction.client.user):
            if clock:
                raise Refusal("clock_needs_duel")
            await self._boards.post_new(
                reply, await self._lobby.play_ai(request, variant, level, first)
            )
            return
        if opponent and opponent.bot:
            raise Refusal("challenge_bot")
        if level:
            raise Refusal("level_in_duel")
        check_others_can_see(reply.interaction)
        if opponent:
            check_guest(reply.interaction, opponent, request.settings)
        game = await self._lobby.invite(request, variant, opponent.id if opponent else None, first)
        await self._boards.post_new(reply, game)
        if game.move_time >= SLOW and (missing := missing_permission(reply.interaction)):
            await reply.tell(f"without_{missing}.duel")

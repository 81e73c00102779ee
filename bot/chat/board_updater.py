"""Keeping a game's message in step with its record."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import discord

from bot.chat.interactions.reply import UNREACHABLE, Edit, Reply
from bot.chat.views.board import board_view
from bot.chat.views.parts import View
from bot.domain.game import Ending, Game
from bot.domain.guild_settings import GuildSettings
from bot.errors import Refusal, StoreError
from bot.services import Services

logger = logging.getLogger(__name__)

ONE_RESPONSE_WITHIN = 0.6
"""If the AI answers within this many seconds, one response shows both moves."""
INVALID_FORM = 50035


@dataclass
class _Watch:
    """How many tasks are at work on one game, and the newest record that any has drawn."""

    watchers: int = 0
    newest: Game | None = None


class BoardUpdater:
    """Draws games into their messages, and has the AI answer when it is its turn."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._turns = services.turns
        self._watches: dict[int, _Watch] = {}

    @contextmanager
    def watching(self, game_id: int) -> Iterator[None]:
        """Hold this from before loading a game until after drawing it.

        Discord applies edits in no fixed order. While anyone is at work on a game, the newest
        record drawn is remembered, so that whoever finishes last can leave that one showing.
        """
        watch = self._watches.setdefault(game_id, _Watch())
        watch.watchers += 1
        try:
            yield
        finally:
            watch.watchers -= 1
            if not watch.watchers:
                del self._watches[game_id]

    async def post(self, reply: Reply, game: Game, ping: int | None = None) -> None:
        """Show a new game in a new message."""
        edit: Edit | None = None

        async def post_or_edit(view: View) -> None:
            nonlocal edit
            if edit:
                await edit(view)
            else:
                message_id, edit = await reply.post(view, private=False, ping=ping)
                await self._turns.posted(game, message_id)

        with self.watching(game.id):
            try:
                await self.show(reply, game, post_or_edit)
            except UNREACHABLE:
                if edit is None:
                    await self._turns.close(game, Ending.GONE)
                raise

    async def show(self, reply: Reply, game: Game, edit: Edit) -> None:
        """Draw the game, with the AI's move if one is due. What fails is drawn later."""
        try:
            if not game.ai_to_move:
                await self.draw(game, edit)
            elif not await self._draw_with_answer(game, edit):
                await self._mark_stale(game)
                await reply.tell("problem.ai")
        except UNREACHABLE:
            await self._mark_stale(game)
            raise

    async def draw(self, game: Game, edit: Edit) -> None:
        watch = self._watches[game.id]
        if watch.newest is None or game.revision > watch.newest.revision:
            watch.newest = game
        drawn = None
        while drawn is not watch.newest:
            drawn = watch.newest
            try:
                await edit(board_view(drawn))
            except discord.HTTPException as error:
                if error.code != INVALID_FORM:
                    raise
                # A server's own emoji can be deleted in mid-game.
                plain = GuildSettings()
                await edit(board_view(drawn._replace(x_face=plain.x_face, o_face=plain.o_face)))

    async def _draw_with_answer(self, game: Game, edit: Edit) -> bool:
        thinking = asyncio.create_task(self._ai_move(game))
        try:
            await asyncio.wait([thinking], timeout=ONE_RESPONSE_WITHIN)
            if not (thinking.done() and thinking.result()):
                await self.draw(game, edit)
            if answered := await thinking:
                await self.draw(answered, edit)
            return answered is not None
        finally:
            thinking.cancel()

    async def _ai_move(self, game: Game) -> Game | None:
        try:
            return await self._turns.ai_move(game)
        except (Refusal, StoreError) as error:
            logger.warning("The AI's move in game %d has to wait: %s", game.id, error)
        except Exception:
            logger.exception("The AI could not move in game %d", game.id)
        return None

    async def _mark_stale(self, game: Game) -> None:
        with suppress(StoreError):  # Then the next click redraws it.
            await self._services.redraws.request(game.id)

"""Keeping a game's message in step with its record."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bot.chat.reply import UNREACHABLE, Edit, Reply
from bot.chat.views.board import board_view
from bot.chat.views.parts import View
from bot.game import Ending, Game
from bot.games import Games

logger = logging.getLogger(__name__)

QUICK = 0.6
"""If the AI answers within this many seconds, one response shows both moves."""


@dataclass
class _Watch:
    watchers: int = 0
    newest: Game | None = None


class Boards:
    def __init__(self, games: Games) -> None:
        self._games = games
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

    async def post(self, reply: Reply, game: Game) -> None:
        """Show a new game in a new message."""
        edit: Edit | None = None

        async def post_or_edit(view: View) -> None:
            nonlocal edit
            if edit:
                await edit(view)
                return
            try:
                message_id, edit = await reply.post(view, private=False)
            except UNREACHABLE:
                await self._games.close(game, Ending.GONE)
                raise
            await self._games.posted(game, message_id)

        with self.watching(game.id):
            await self.show(reply, game, post_or_edit)

    async def show(self, reply: Reply, game: Game, edit: Edit) -> None:
        """Draw the game, with the AI's move if one is due."""
        if not game.ai_to_move:
            await self.draw(game, edit)
            return
        thinking = asyncio.create_task(self._ai_move(game))
        try:
            await asyncio.wait([thinking], timeout=QUICK)
            if not (thinking.done() and thinking.result()):
                await self.draw(game, edit)
            if answered := await thinking:
                await self.draw(answered, edit)
            else:
                await reply.tell("problem.ai")
        finally:
            thinking.cancel()

    async def draw(self, game: Game, edit: Edit) -> None:
        watch = self._watches[game.id]
        if watch.newest is None or game.revision > watch.newest.revision:
            watch.newest = game
        drawn = None
        while drawn is not watch.newest:
            drawn = watch.newest
            await edit(board_view(drawn))

    async def _ai_move(self, game: Game) -> Game | None:
        try:
            return await self._games.ai_move(game)
        except Exception:
            logger.exception("The AI could not move in game %d", game.id)
            return None

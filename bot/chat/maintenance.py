"""What happens to games between clicks: deadlines pass, and stale messages are redrawn."""

import asyncio
import logging
from collections.abc import Awaitable, Iterable

import discord

from bot.chat.board_updater import BoardUpdater
from bot.chat.interactions.reply import UNREACHABLE
from bot.chat.views.parts import View
from bot.domain.game import Ending, Game
from bot.errors import Refusal, StoreError
from bot.services import Services

logger = logging.getLogger(__name__)

BATCH = 100
"""Each round takes at most this many games, to stay below Discord's limits."""
EDIT_TIMEOUT = 10
DELETED = (10003, 10008)  # Unknown channel, unknown message


class Maintenance:
    """Ends overdue games and redraws stale boards, with no click to answer."""

    def __init__(self, client: discord.Client, services: Services, boards: BoardUpdater) -> None:
        self._client = client
        self._services = services
        self._turns = services.turns
        self._redraws = services.redraws
        self._boards = boards

    async def run(self) -> None:
        overdue = await self._services.deadlines.overdue(BATCH)
        if overdue and await self._services.deadlines.beat():
            await _each(map(self._expire, overdue))
        stale, retry_at = await self._redraws.claim(BATCH)
        await _each(self._freshen(game_id, retry_at) for game_id in stale)

    async def check_message(self, game: Game) -> None:
        """Close a duel whose board was deleted, before anyone can lose it unseen."""
        if game.is_running_duel:
            await self.redraw(game.id)

    async def redraw_soon(self, game: Game) -> None:
        if not await self.redraw(game.id):
            await self._redraws.request(game.id)

    async def redraw(self, game_id: int) -> bool:
        """Edit a game's message with no click to answer. False if it is worth another try."""
        with self._boards.watching(game_id):
            game = await self._turns.get(game_id)
            if game.ai_to_move:
                game = await self._turns.ai_move(game)
            if game.message_id is None or not game.reachable:
                return True
            channel = self._client.get_partial_messageable(game.channel_id)
            message = channel.get_partial_message(game.message_id)

            async def edit(view: View) -> None:
                # Unlike every other request, this one ignores the client's rule on mentions.
                await message.edit(view=view, allowed_mentions=discord.AllowedMentions.none())

            try:
                async with asyncio.timeout(EDIT_TIMEOUT):
                    await self._boards.draw(game, edit)
            except UNREACHABLE as error:
                logger.info("Could not redraw game %d: %s", game.id, error)
                if isinstance(error, discord.NotFound) and error.code in DELETED:
                    await self._turns.close(game, Ending.GONE)
                return not _will_pass(error)
            return True

    async def _expire(self, game: Game) -> None:
        await self.check_message(game)
        await self._redraws.request(game.id)
        await self._services.deadlines.enforce(game)

    async def _freshen(self, game_id: int, retry_at: int) -> None:
        if await self.redraw(game_id):
            await self._redraws.done(game_id, retry_at)


def _will_pass(error: Exception) -> bool:
    if not isinstance(error, discord.HTTPException):
        return True
    return error.status == 429 or error.status >= 500 or error.code == 30046  # Too many edits


async def _each(jobs: Iterable[Awaitable[None]]) -> None:
    """One game's trouble never stops the others."""
    for outcome in await asyncio.gather(*jobs, return_exceptions=True):
        if isinstance(outcome, Refusal | StoreError):
            logger.warning("A game has to wait for the next round: %s", outcome)
        elif isinstance(outcome, Exception):
            logger.error("Could not maintain a game", exc_info=outcome)

"""Bringing one game's message up to date through its channel, and what each failure means."""

import discord

from bot.chat import failures
from bot.chat.background.messenger import Messenger
from bot.chat.board_updater import BoardUpdater
from bot.chat.failures import UNREACHABLE, code_of, will_pass
from bot.chat.interactions.reply import only
from bot.chat.views.board import pointer_view
from bot.chat.views.parts import View
from bot.chat.views.pings import ping_view
from bot.domain.clocks import CONFIRM_WITHIN
from bot.domain.game import Ending, Game
from bot.domain.pings import NOTICES, reason_to_ping
from bot.services import Services

RETRY_IN = 15
CLOSED_THREAD_RETRY_IN = 300
"""A thread's reopening is announced, so this matters only if the announcement is missed."""


class Delivery:
    """Edits a board, posts a duel's deleted board again, and sends a ping that is owed."""

    def __init__(
        self, client: discord.Client, services: Services, boards: BoardUpdater, messenger: Messenger
    ) -> None:
        self._messenger = messenger
        self._client = client
        self._services = services
        self._turns = services.turns
        self._now = services.clock.now
        self._boards = boards

    async def deliver(self, game_id: int) -> None:
        """Do what the game is queued for. It is out of the queue afterwards, or due later."""
        with self._boards.watching(game_id):
            game = await self._turns.get(game_id)
            if game.damaged:
                await self._services.redraws.drop(game_id)
                return
            if not game.is_due_an_edit(self._now()):
                return
            # Whatever goes wrong below, even a crash, it is tried again but not at once.
            game = await self._postpone(game, RETRY_IN)
            if game.ai_to_move:
                game = await self._boards.ai_move(game) or game
            try:
                game = await self._redraw(await self._point_down(game), post_in=0)
            finally:
                if game.move_due_at:  # This may have been the look at its deadline.
                    await self._services.deadlines.enforce(await self._turns.get(game_id))
            if game.ai_to_move:
                await self._postpone(game, RETRY_IN)
        await self._ping(game)

    async def finds_board(self, game: Game) -> bool:
        if not (game.reachable and game.message_id) or self._is_closed_thread(game):
            return False
        with self._boards.watching(game.id):
            try:
                await self._redraw(game, post_in=CONFIRM_WITHIN)
            except UNREACHABLE:
                return False
        return True

    async def _redraw(self, game: Game, post_in: int) -> Game:
        """If a duel's board turns out to be deleted, posting it is queued for `post_in` seconds."""
        if self._is_closed_thread(game):
            return await self._turns.change(game, self._in_closed_thread)
        if game.message_id is None and not game.is_running_duel:
            return await self._turns.change(game, lambda game: game._replace(redraw_at=None))
        channel = self._client.get_partial_messageable(game.channel_id)
        message_id = game.message_id

        async def edit_or_post(view: View) -> None:
            nonlocal message_id
            if message_id:
                # Unlike every other request, this one ignores the client's rule on mentions.
                message = channel.get_partial_message(message_id)
                await message.edit(view=view, allowed_mentions=only(None))
                return
            to_move = only(game.player(game.board.turn))
            message_id = (await channel.send(view=view, allowed_mentions=to_move)).id
            await self._turns.change(game, lambda game: game._replace(message_id=message_id))

        try:
            return await self._boards.draw(game, edit_or_post, retry_in=RETRY_IN)
        except UNREACHABLE as error:
            if not will_pass(error):
                await self._give_up(game.id, error, message_id, post_in)
            raise

    async def _give_up(
        self, game_id: int, error: Exception, message_id: int | None, post_in: int
    ) -> None:
        def given_up(game: Game) -> Game:
            code, now = code_of(error), self._now()
            if game.message_id != message_id:  # Somebody has posted it again meanwhile.
                return game
            if code in failures.THREAD_CLOSED:
                return self._in_closed_thread(game)
            if code in (failures.UNKNOWN_MESSAGE, failures.UNKNOWN_CHANNEL):
                game = game.ended(Ending.GONE) if game.invited else game.out_of_sight(now)
                can_post = game.is_running_duel and code == failures.UNKNOWN_MESSAGE
                return game._replace(message_id=None, redraw_at=now + post_in if can_post else None)
            # Clicks still work where the bot has no access, and each refusal brings a ban nearer.
            no_access = isinstance(error, discord.Forbidden) and message_id is not None
            return game._replace(redraw_at=None, reachable=not no_access)

        await self._turns.change(await self._turns.get(game_id), given_up)

    async def _point_down(self, game: Game) -> Game:
        if not (old := game.old_message_id):
            return game
        await self._messenger.edit(game.channel_id, old, pointer_view(game))
        return await self._turns.change(
            game, lambda g: g._replace(old_message_id=None) if g.old_message_id == old else g
        )

    async def _ping(self, game: Game) -> None:
        game, user_id = await self._services.notices.take_ping(game)
        if user_id is None:
            return
        view, reason = (
            ping_view(self._boards.as_shown(game), user_id),
            reason_to_ping(game, user_id),
        )
        nonce = f"{game.id}.{len(game.moves)}{reason[0]}"
        try:
            posted = await self._messenger.post(game.channel_id, view, nonce, user_id)
            if not posted and reason in NOTICES:
                await self._messenger.dm(user_id, view, nonce)
        except UNREACHABLE:
            game = await self._turns.change(game, lambda game: game.owing_a_ping(user_id))
            await self._postpone(game, RETRY_IN)
            raise

    async def _postpone(self, game: Game, seconds: int) -> Game:
        due = self._now() + seconds
        return await self._turns.change(game, lambda game: game._replace(redraw_at=due))

    def _is_closed_thread(self, game: Game) -> bool:
        """The bot may have the right to edit in a locked thread, where the players cannot click."""
        guild = self._client.get_guild(game.guild_id)
        thread = guild.get_thread(game.channel_id) if guild else None
        return thread is not None and (thread.locked or thread.archived)

    def _in_closed_thread(self, game: Game) -> Game:
        retry_at = self._now() + CLOSED_THREAD_RETRY_IN if game.is_running_duel else None
        return game.out_of_sight(self._now())._replace(redraw_at=retry_at)

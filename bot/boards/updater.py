"""Keeping a game's message in step with its record."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

import discord

from bot.boards.notifier import Notifier
from bot.boards.tokens import Token, Tokens
from bot.boards.view import OnBoard, board_view, extras_for
from bot.chat.failures import INVALID_FORM, UNREACHABLE, NoAnswerError
from bot.chat.parts import View
from bot.chat.reply import Edit, Reply
from bot.clock import Clock
from bot.errors import Refusal, StoreError
from bot.games import showing
from bot.games.game import Game
from bot.games.guilds import Guilds
from bot.games.notices import Notices, owing_again
from bot.games.post import Post
from bot.games.store import Games
from bot.games.turns import Turns

logger = logging.getLogger(__name__)

ONE_RESPONSE_WITHIN = 0.6
"""If the AI answers within this many seconds, one response shows both moves."""
STALE_AFTER = 5
"""In this many seconds another process may have drawn a game further, if this one was frozen."""


@dataclass
class _Watch:
    """How many tasks are at work on one game, what they are drawing, and the newest record."""

    loaded_at: int
    watchers: int = 0
    newest: Game | None = None
    being_drawn: list[Game] = field(default_factory=list)

    def keep_newer(self, game: Game) -> Game:
        if self.newest is None or game.revision > self.newest.revision:
            self.newest = game
        return self.newest


@dataclass(frozen=True)
class Boards:
    """Draws games into their messages, and records in each game how that went."""

    _games: Games
    _turns: Turns
    _notices: Notices
    _notifier: Notifier
    _tokens: Tokens
    _guilds: Guilds
    _clock: Clock
    _on_board: Sequence[OnBoard]
    _watches: dict[int, _Watch] = field(default_factory=dict)

    @contextmanager
    def watching(self, game_id: int) -> Iterator[None]:
        """Hold this from before loading a game until after drawing it.

        Discord applies edits in no fixed order. While anyone is at work on a game, the newest
        record drawn is remembered, so that whoever finishes last can leave that one showing.
        """
        watch = self._watches.setdefault(game_id, _Watch(self._clock.now()))
        watch.watchers += 1
        try:
            yield
        finally:
            watch.watchers -= 1
            if not watch.watchers:
                del self._watches[game_id]

    async def post_new(self, reply: Reply, game: Game) -> None:
        """Show a new game. If Discord will not take its message, the game is closed."""
        try:
            await self.post(reply, game)
        except UNREACHABLE:
            await self._turns.change(await self._games.get(game.id), showing.after_failed_post)
            raise

    async def post(self, reply: Reply, game: Game, *, asked: bool = True) -> None:
        """Show a game in a new message, which is its board from then on.

        Unless it was `asked` for, `reply` is of an earlier click, whose maker may have gone.
        """
        watcher = reply.user_id if asked else None
        game, owed = await self._notices.take_ping(game, watcher)
        ping = owed.people[0] if owed else None
        edit: Edit | None = None

        async def post_or_edit(view: View) -> None:
            nonlocal edit, game
            if edit:
                await edit(view)
                return
            message_id, edit, notified = await reply.post(view, private=False, ping=ping)
            game = await self._turns.change(
                game,
                lambda game: showing.after_post(
                    game, reply.channel_id, message_id, self._clock.now()
                ),
            )
            if owed and not notified:
                game = await self._turns.change(game, owing_again, game, owed)

        with self.watching(game.id):
            shown = await self._show(reply, game, post_or_edit, is_board=True)
        game = shown if shown.revision > game.revision else game
        self._tokens.keep(game, reply, post_or_edit)
        await self._notifier.after_click(reply, game, watcher)

    async def update(self, reply: Reply, game: Game) -> None:
        """Show a game in the message that was clicked, which may be an older copy of its board."""
        clicked = reply.interaction.message
        is_board = clicked is not None and clicked.id == game.post.message_id
        game = await self._show(reply, game, reply.update, is_board=is_board)
        if is_board:
            self._tokens.keep(game, reply, reply.update)
        await self._notifier.after_click(reply, game, reply.user_id)

    async def changed_elsewhere(self, reply: Reply, game: Game) -> None:
        """After a click away from the board, which the outbox shows where it can."""
        if token := self._tokens.of(game):
            with suppress(*UNREACHABLE), self.watching(game.id):
                await self.draw_with(token, game, reply.user_id)
                return
        if game.has_result and not game.post.editable and reply.channel_id == game.post.channel_id:
            await self.post(reply, game)

    async def draw_with(self, token: Token, game: Game, watcher: int | None = None) -> None:
        """Show a game and tell its news, by means of an earlier click."""
        await self._notifier.after_click(token.reply, await self.draw(game, token.edit), watcher)

    async def draw(
        self, game: Game, edit: Edit, *, retry_in: int = 0, is_board: bool = True
    ) -> Game:
        """Gives the game as it is afterwards. A failure is raised, and queued for `retry_in`."""
        watch = self._watches[game.id]
        while True:
            drawn = watch.keep_newer(game)
            watch.being_drawn.append(drawn)
            try:
                await self._edit(drawn, edit)
            except UNREACHABLE as error:
                now, may_land = self._clock.now(), isinstance(error, NoAnswerError)
                failed = partial(
                    showing.after_failed_edit,
                    drawn=drawn,
                    now=now,
                    retry_in=retry_in,
                    may_land=may_land,
                )
                await self._record(watch.keep_newer(drawn), failed)
                raise
            finally:
                watch.being_drawn.remove(drawn)
            if self._clock.now() - watch.loaded_at > STALE_AFTER:
                with suppress(StoreError):
                    watch.loaded_at, stored = self._clock.now(), await self._games.get(game.id)
                    if not showing.same_turn(stored, drawn):
                        watch.keep_newer(stored)
            newest = watch.keep_newer(drawn)
            if newest is drawn and not all(showing.same_turn(g, drawn) for g in watch.being_drawn):
                # An edit of an earlier turn may yet land on top of this one. Its task will draw
                # this turn again afterwards, and only that may start the clock.
                return drawn
            if is_board:
                shown = partial(showing.after_edit, drawn=drawn, now=self._clock.next_second())
                game = await self._record(newest, shown)
            else:
                game = await self._queue(newest, Post.changed)
            if newest is drawn:
                return game

    def as_shown(self, game: Game) -> Game:
        return showing.as_shown(game, self._clock.now(), self._clock.skew())

    async def ai_move(self, game: Game) -> Game | None:
        """The game after the AI's move, or None if it could not make one."""
        try:
            return await self._turns.ai_move(game)
        except (Refusal, StoreError) as error:
            logger.warning("The AI's move in game %d has to wait: %s", game.id, error)
        except Exception:
            logger.exception("The AI could not move in game %d", game.id)
        return None

    async def _show(self, reply: Reply, game: Game, edit: Edit, *, is_board: bool) -> Game:
        """Draw the game, with the AI's move if one is due."""
        is_open = game.is_running_duel or game.has_open_seat
        if is_open and not reply.interaction.app_permissions.view_channel:
            # Known only at the deadline, this would leave no time to check the board by a token.
            game = await self._turns.change_post(game, Post.out_of_reach)
        draw = partial(self.draw, edit=edit, is_board=is_board)
        if not game.ai_to_move:
            return await draw(game)
        thinking = asyncio.create_task(self.ai_move(game))
        try:
            await asyncio.wait([thinking], timeout=ONE_RESPONSE_WITHIN)
            if not (thinking.done() and thinking.result()):
                game = await draw(game)
            if answered := await thinking:
                return await draw(answered)
            game = await self._queue(game, Post.changed_by_click)
            await reply.tell("problem.ai")
            return game
        finally:
            thinking.cancel()

    async def _edit(self, game: Game, edit: Edit) -> None:
        shown = self.as_shown(game)
        try:
            await edit(board_view(shown, await extras_for(shown, self._on_board)))
        except discord.HTTPException as error:
            plain = showing.in_usual_marks(shown)
            if error.code != INVALID_FORM or plain == shown:
                raise
            # Discord refuses an emoji that is deleted, too new for it, or kept for some roles.
            await edit(board_view(plain, await extras_for(plain, self._on_board)))
            logger.warning(
                "Discord refused the marks of server %d, so they are reset", game.guild_id
            )
            await self._record(game, showing.in_usual_marks)
            await self._guilds.drop_marks(game.guild_id, (game.look.x_face, game.look.o_face))

    async def _queue(self, game: Game, rule: Callable[[Post, int], Post]) -> Game:
        return await self._record(
            game, lambda game: game.with_post(rule(game.post, self._clock.now()))
        )

    async def _record(self, game: Game, change: Callable[[Game], Game]) -> Game:
        try:
            return await self._turns.change(game, change)
        except StoreError as error:  # The board is right, and a clock that waits harms nobody.
            logger.warning("Could not record the edit of game %d: %s", game.id, error)
            return game

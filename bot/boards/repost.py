"""Post again: bringing a board down to the end of the chat, at a player's wish."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import discord

from bot.boards.delivery import Delivery
from bot.boards.lookout import Lookout
from bot.boards.tokens import Tokens
from bot.boards.updater import Boards
from bot.boards.view import pointer_view
from bot.chat.failures import UNREACHABLE
from bot.chat.reply import Reply
from bot.chat.sender import Sender
from bot.clock import Clock
from bot.errors import Refusal
from bot.games import showing
from bot.games.access import Access
from bot.games.deadlines import Deadlines
from bot.games.game import Game
from bot.games.store import Games
from bot.games.turns import Turns

CHECK_TIMEOUT = 5
STAYS_FOR = 60
"""A message stays put for this many seconds, so that nobody can keep snatching it away."""


def is_fresh(message_id: int | None) -> bool:
    age = discord.utils.utcnow() - discord.utils.snowflake_time(message_id or 0)
    return age.total_seconds() < STAYS_FOR


@dataclass(frozen=True)
class Reposts:
    _games: Games
    _turns: Turns
    _deadlines: Deadlines
    _boards: Boards
    _delivery: Delivery
    _lookout: Lookout
    _tokens: Tokens
    _sender: Sender
    _access: Access
    _clock: Clock
    _locks: WeakValueDictionary[int, asyncio.Lock] = field(default_factory=WeakValueDictionary)

    async def repost(self, reply: Reply, game: Game) -> None:
        """Of two presses at once, the second waits, and finds the board that the first made."""
        if game.damaged:
            raise Refusal("damaged_game")
        async with self._locks.setdefault(game.id, asyncio.Lock()):
            await self._repost(reply, await self._games.get(game.id))

    async def _repost(self, reply: Reply, game: Game) -> None:
        exists = await self.exists(game)
        is_elsewhere = reply.channel_id != game.post.channel_id
        if exists is not False and is_fresh(game.post.message_id):
            raise Refusal("just_posted", link=game.link)
        # Each further move would either start the opponent's turn again or cost them time.
        snatches = game.to_move != reply.user_id and showing.had_fresh_turn(game)
        if exists and is_elsewhere:
            raise Refusal("board_exists", link=game.link)
        if snatches and exists is not False and not game.is_paused:
            raise Refusal("moved_once", link=game.link)
        game = await self._deadlines.enforce(await self._games.get(game.id))
        if is_elsewhere:
            await self._check_may_move_here(reply, game)
        if game.is_duel:
            reply.caller.check_others_can_see()
            now, was_lost = self._clock.now(), exists is False
            game = await self._turns.change(game, showing.reposted, reply.user_id, now, was_lost)
        await self.bring_down(reply, game)

    async def bring_down(self, reply: Reply, game: Game) -> None:
        """Show the game in a new message, to which its old one then points."""
        old = self._tokens.of(game)
        await self._boards.post(reply, game)
        if old:  # Where the bot can edit, the outbox does this.
            with suppress(*UNREACHABLE):
                await old.edit(pointer_view(await self._games.get(game.id)))

    async def exists(self, game: Game) -> bool | None:
        """Whether its message is there to be played on, or None if that cannot be told."""
        if game.post.message_id is None:
            return False
        # A click is waiting, so this does not wait its turn in the outbox.
        prober = self._delivery if game.post.editable else self._lookout
        await asyncio.wait([probe := self._sender.spawn(prober.probe(game))], timeout=CHECK_TIMEOUT)
        return probe.result() if probe.done() else None

    async def _check_may_move_here(self, reply: Reply, game: Game) -> None:
        """Moving a duel to where the opponent cannot see it would win it on time."""
        if reply.guild_id != game.guild_id:
            raise Refusal("repost_there", link=game.link)
        if not game.event_id:  # An admin has chosen its channel, and its players were let in.
            await self._access.check(await reply.caller.request())
        opponent = game.opponent_of(reply.user_id)
        if opponent and not (game.is_paused and await reply.caller.is_in_sight_of(opponent)):
            raise Refusal("repost_in_sight", link=game.link)

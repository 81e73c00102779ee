"""Taking an open invitation's seat from away from its card: by a command, or from a list."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from bot.boards.repost import Reposts
from bot.boards.updater import Boards
from bot.chat.failures import UNREACHABLE
from bot.chat.people import mention
from bot.chat.reply import Reply
from bot.clock import Clock
from bot.errors import OutdatedList, Refusal
from bot.features.lobby import channels
from bot.games.access import Access, Person, Request
from bot.games.game import Game
from bot.games.names import Names
from bot.games.post import Ping, Post
from bot.games.seating import First, Seating, new_invitation, seats_for
from bot.games.store import Games
from bot.games.turns import Turns
from engine.variants import AnyVariant

POSTED_WITHIN, LOOK_EVERY = 4, 0.1
"""Another process may take this many seconds to post the invitation that it has just stored."""


@dataclass(frozen=True)
class Matching:
    """Within a process a channel serves one person at a time, so their edits cannot cross.

    Between processes, its lock in the database and the game's revision keep each seat to one.
    """

    _games: Games
    _turns: Turns
    _seating: Seating
    _access: Access
    _names: Names
    _boards: Boards
    _reposts: Reposts
    _clock: Clock
    _locks: WeakValueDictionary[int, asyncio.Lock] = field(default_factory=WeakValueDictionary)

    async def seek(self, reply: Reply, request: Request, variant: AnyVariant, first: First) -> Game:
        """Start a duel with whoever waits here for the same board and clock, or else invite."""
        seats = seats_for(request.user_id, None, first)
        mine, tried = new_invitation(request, variant, seats, self._clock.now()), set[int]()
        async with self._locks.setdefault(request.channel_id, asyncio.Lock()):
            while waiting := await self._find_or_add(request, mine, tried):
                tried.add(waiting.id)
                if duel := await self._match(request, waiting):
                    await self._bring_down(reply, duel)
                    as_asked = first == "random" or (duel.x_id == request.user_id) == bool(seats[0])
                    key = "invitation.matched" if as_asked else "invitation.matched_other_side"
                    await reply.tell(key, player=mention(reply.t, duel.host_id))
                    return duel
            await self._names.note(request)
            await self._boards.post_new(reply, mine)
            return mine

    async def join(
        self, reply: Reply, request: Request, game_id: int, show_link: Callable[[], Awaitable[None]]
    ) -> None:
        """`request` is for the game's channel. No clock starts until `show_link` has answered."""
        await self._access.check(request)
        is_here = request.channel_id == reply.channel_id
        if is_here:
            reply.caller.check_others_can_see()
        async with self._locks.setdefault(request.channel_id, asyncio.Lock()):
            game, is_there = await self._look_at(game_id)
            if not await self._stands(request, game):
                raise OutdatedList
            # Elsewhere no click can show the board or call the host, so the outbox has to.
            may_call = game.post.editable and channels.bot_may_post_in(reply, request.channel_id)
            if not (is_there and (is_here or may_call)):
                raise Refusal("join_there", link=game.link)
            if not (duel := await self._take_seat(request, game)):
                raise OutdatedList
            await show_link()
            if is_here:
                await self._bring_down(reply, duel)
            else:
                await self._turns.change_post(duel, Post.changed, self._clock.now())

    async def _find_or_add(self, request: Request, mine: Game, tried: set[int]) -> Game | None:
        """An invitation like `mine` that has not been tried. If there is none, `mine` is stored."""
        async with self._seating.seat(request, whole_channel=True):
            alike = [each for each in await self._games.invitations_like(mine) if not each.damaged]
            if untried := [each for each in alike if each.id not in tried]:
                return min(untried, key=lambda each: each.host_id == request.user_id)
            await self._games.add(mine)
        return None

    async def _match(self, request: Request, waiting: Game) -> Game | None:
        game, is_there = await self._look_at(waiting.id)
        if not (is_there and await self._stands(request, game)):
            return None
        if game.host_id == request.user_id:
            raise Refusal("already_waiting", link=game.link)
        return await self._take_seat(request, game)

    async def _look_at(self, game_id: int) -> tuple[Game, bool]:
        """The game, and whether its card is there and can be edited. A deleted one is closed."""
        with self._boards.watching(game_id):
            game = await self._games.get(game_id)
            for _ in range(round(POSTED_WITHIN / LOOK_EVERY)):
                is_new = self._clock.now() <= game.started_at + POSTED_WITHIN
                if game.post.message_id or game.ending or not is_new:
                    break
                await asyncio.sleep(LOOK_EVERY)
                game = await self._games.get(game_id)
            is_there = game.has_open_seat and not game.damaged and await self._reposts.exists(game)
        return await self._games.get(game_id), bool(is_there)

    async def _stands(self, request: Request, game: Game) -> bool:
        """Its host's limit on open games needs no check, since it counts the invitation already."""
        if game.has_open_seat and game.host_id and not game.is_overdue(self._clock.now()):
            with suppress(Refusal):
                await self._access.check_player(request, Person(game.host_id))
                return True
        return False

    async def _take_seat(self, request: Request, game: Game) -> Game | None:
        """None if it has just been taken or withdrawn."""
        try:
            game = await self._seating.accept(game, request)
        except Refusal as refusal:
            if refusal.key != "refused.seat_taken":
                raise
        return game if game.is_running_duel else None

    async def _bring_down(self, reply: Reply, duel: Game) -> None:
        try:
            await self._reposts.bring_down(reply, duel)
        except UNREACHABLE:  # The outbox will draw it in the card, and must still call the host.
            duel = await self._games.get(duel.id)
            await self._turns.change(duel, Game.owing_a_ping, duel.host_id, Ping.PLAYING)
            raise

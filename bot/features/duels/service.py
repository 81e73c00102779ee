"""Inviting someone to a duel, and what each side can do other than move."""

from dataclasses import dataclass

from bot.clock import MINUTE, Clock
from bot.db.database import Database
from bot.db.tables import Table
from bot.errors import Refusal
from bot.games.access import Access, Person, Request
from bot.games.clock import Running
from bot.games.facts import Fact
from bot.games.game import Ending, Game
from bot.games.names import Names
from bot.games.post import Ping
from bot.games.seating import First, Seating, new_invitation, seats_for
from bot.games.store import Games
from bot.games.turns import Turns
from engine.position import Mark
from engine.variants import AnyVariant

PINGS = Table("pings", ("user_id", "guild_id"), per_server=True, personal=True)
PING_EVERY = 15 * MINUTE
DECLINED_DRAW = Fact("declined_draw", tuple[Mark, int])
"""Whose offer was last declined, and at which ply. They cannot pester with another until a move."""
WARNINGS_AT_ONCE = 200
"""The outbox could send no more than this between two checks."""


@dataclass(frozen=True)
class Duels:
    _db: Database
    _games: Games
    _turns: Turns
    _seating: Seating
    _access: Access
    _names: Names
    _clock: Clock

    async def invite(
        self, request: Request, variant: AnyVariant, guest: Person, first: First
    ) -> Game:
        if guest.id == request.user_id:
            raise Refusal("challenge_self")
        seats = seats_for(request.user_id, guest.id, first)
        game = new_invitation(request, variant, seats, self._clock.now())
        async with self._seating.seat(request) as current:
            await self._access.check_player(request, guest)
            if any(other.invited and other.guest_id == guest.id for other in current):
                raise Refusal("already_invited")
            if await self._may_ping(guest.id, request.guild_id):
                game = game.owing_a_ping(guest.id, Ping.INVITED)
            await self._games.add(game)
        await self._names.note(request)
        return game

    async def withdraw(self, game: Game, user_id: int, ending: Ending) -> Game:
        return await self._turns.change(game, withdrawn, user_id, ending)

    async def offer_draw(self, game: Game, user_id: int, ply: int) -> Game:
        return await self._turns.change(game, with_draw_offer, user_id, ply)

    async def decline_draw(self, game: Game, user_id: int, ply: int) -> Game:
        return await self._turns.change(game, with_draw_declined, user_id, ply)

    async def warn(self) -> None:
        for game in await self._games.due_a_warning(WARNINGS_AT_ONCE):
            await self._turns.change_unseen(game, warned, self._clock.now())

    async def _may_ping(self, user_id: int, guild_id: int) -> bool:
        """Someone who is challenged again and again gets no stream of pings."""
        now = self._clock.now()
        rows = await self._db.write(
            "INSERT INTO pings VALUES (:user, :guild, :now)"
            " ON CONFLICT (user_id, guild_id) DO UPDATE SET at = :now"
            " WHERE pings.at NOT BETWEEN :since AND :now RETURNING at",
            user=user_id,
            guild=guild_id,
            now=now,
            since=now - PING_EVERY + 1,
        )
        return bool(rows)


def withdrawn(game: Game, user_id: int, ending: Ending) -> Game:
    """An invitation, cancelled by its host or declined by its guest."""
    game.mark_of(user_id)
    if (ending is Ending.CANCELLED) != (user_id == game.host_id):
        raise Refusal("use_cancel" if user_id == game.host_id else "use_decline")
    return game.ended(ending) if game.invited else game


def with_draw_offer(game: Game, user_id: int, ply: int) -> Game:
    """Make the offer, or accept the other side's. An outdated click does neither."""
    mark = game.mark_of(user_id)
    if not game.is_running_duel or ply != len(game.moves):
        return game
    if game.draw_by == mark:
        raise Refusal("draw_waiting")
    if game.draw_by:
        return game.ended(Ending.AGREED, by=user_id)
    if DECLINED_DRAW.of(game) == (mark, ply):
        raise Refusal("draw_declined")
    return game._replace(draw_by=mark).with_news(Ping.DRAW_OFFERED, by=user_id)


def with_draw_declined(game: Game, user_id: int, ply: int) -> Game:
    mark = game.mark_of(user_id)
    if not game.draw_by or ply != len(game.moves):
        return game
    if game.draw_by == mark:
        raise Refusal("draw_waiting")
    declined = DECLINED_DRAW.put(game, (game.draw_by, ply))._replace(draw_by=None)
    return declined.with_news(Ping.DRAW_DECLINED, by=user_id)


def warned(game: Game, now: int) -> Game:
    """Owing the player to move their warning, if it is due."""
    clock = game.clock
    if not (isinstance(clock, Running) and clock.warn_at and now >= clock.warn_at):
        return game
    return game._replace(clock=Running(clock.due_at)).owing_a_ping(game.to_move, Ping.HURRY)

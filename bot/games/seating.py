"""Getting people into a game."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from typing import Literal

from bot.clock import Clock
from bot.db.database import Database
from bot.errors import Refusal
from bot.games.access import Access, Request
from bot.games.clock import IDLE_TIME, Running, offer_time
from bot.games.game import Game, Look, Mode
from bot.games.names import Names
from bot.games.post import Post
from bot.games.store import Games
from bot.games.turns import Turns
from engine.variants import AnyVariant

First = Literal["me", "opponent", "random"]
Seats = tuple[int | None, int | None]
"""X's player and O's."""
OnStart = Callable[[Game], Awaitable[Game]]


def asker_starts(first: First) -> bool:
    return secrets.randbelow(2) == 0 if first == "random" else first == "me"


def seats_for(asker: int, opponent: int | None, first: First) -> Seats:
    return (asker, opponent) if asker_starts(first) else (opponent, asker)


def new_game(
    request: Request, variant: AnyVariant, level: str | None, seats: Seats, now: int
) -> Game:
    """With no level, it is a duel."""
    settings = request.settings
    return Game(
        Post(request.channel_id, request.editable),
        Look(request.language, settings.x_face, settings.o_face, settings.colour),
        clock=None,
        id=request.id,
        guild_id=request.guild_id,
        variant_id=variant.id,
        mode=Mode.AGAINST_AI if level else Mode.DUEL,
        level=level,
        x_id=seats[0],
        o_id=seats[1],
        seed=secrets.randbits(32),
        started_at=now,
        move_time=IDLE_TIME if level else settings.move_time,
    )


def new_invitation(request: Request, variant: AnyVariant, seats: Seats, now: int) -> Game:
    game = new_game(request, variant, None, seats, now)
    expires_at = now + offer_time(game.move_time)
    return game._replace(host_id=request.user_id, invited=True, clock=Running(expires_at))


@dataclass(frozen=True)
class Seating:
    """Seats those who may play, within each server's limit on one person's open games."""

    _db: Database
    _games: Games
    _turns: Turns
    _access: Access
    _names: Names
    _clock: Clock
    _on_start: Sequence[OnStart]

    async def begun(
        self, request: Request, variant: AnyVariant, level: str | None, seats: Seats
    ) -> Game:
        """A game that needs no invitation, not yet stored."""
        now = self._clock.now()
        game = new_game(request, variant, level, seats, now).with_new_turn(now)
        for on_start in self._on_start:
            game = await on_start(game)
        return game

    async def accept(self, game: Game, request: Request) -> Game:
        if not game.event_id:  # An event has begun already, and plays on whatever the settings.
            await self._access.check(request)
        if game.accepted(request.user_id, self._clock.now()) is game:
            return game
        await self._names.note(request)
        # The limit on open games must not cost anyone their game in an event.
        async with nullcontext() if game.event_id else self.seat(request):
            return await self._turns.change(game, Game.accepted, request.user_id, self._clock.now())

    async def counted(self, user_id: int, guild_id: int) -> list[Game]:
        """Others' invitations do not count, nor a game that is overdue or has lost its board."""
        return [
            game
            for game in await self._games.open_of(user_id, guild_id)
            if (not game.invited or game.host_id == user_id)
            and not game.is_overdue(self._clock.now())
            and not (game.is_paused and game.post.is_lost)
        ]

    @asynccontextmanager
    async def seat(
        self, request: Request, *others: int | None, whole_channel: bool = False
    ) -> AsyncIterator[list[Game]]:
        """Add a game for whoever asks within this. It gives the games that they have already.

        The `others` cannot get into any other game meanwhile. Those who ask for the
        `whole_channel` come in one at a time.
        """
        await self._access.check(request)
        locks = [f"seat {user_id}" for user_id in (request.user_id, *others) if user_id]
        locks += [f"channel {request.channel_id}"] if whole_channel else []
        async with self._db.holding(*locks):
            current = await self.counted(request.user_id, request.guild_id)
            if len(current) >= request.settings.open_games:
                raise Refusal("too_many_games", count=request.settings.open_games)
            yield current

"""Getting into a game: against the AI, by invitation, or as a rematch."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Literal
from weakref import WeakValueDictionary

from bot.errors import Refusal
from bot.game import AI, Ending, Game
from bot.games import Games
from bot.server import ServerSettings
from bot.store import Store
from engine.players import DEFAULT_LEVEL, plays

First = Literal["me", "ai", "random"]
"""In a duel, "ai" stands for the other person."""

INVITATION_TIME = 10 * 60
IDLE_TIME = 24 * 3600
PING_EVERY = 15 * 60


def asker_starts(first: First) -> bool:
    return secrets.randbelow(2) == 0 if first == "random" else first == "me"


@dataclass(frozen=True)
class Request:
    """Who wants to play, and where."""

    id: int
    user_id: int
    guild_id: int
    channel_id: int
    language: str
    reachable: bool
    server: ServerSettings


class Lobby:
    def __init__(self, store: Store, games: Games, now: Callable[[], int]) -> None:
        self._store = store
        self._games = games
        self._now = now
        self._entering: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def play_ai(self, request: Request, size: int, level: str | None, first: First) -> Game:
        if level is None:
            level = request.server.level if plays(request.server.level, size) else DEFAULT_LEVEL
        if not plays(level, size):
            raise Refusal("classic_3x3")
        game = self._new(request, size, level, _seats(request.user_id, AI, first))
        async with self._room_for(request):
            await self._store.games.add(game)
        return game

    async def invite(self, request: Request, size: int, guest: int | None, first: First) -> Game:
        """With no guest, anyone may join."""
        if guest == request.user_id:
            raise Refusal("challenge_self")
        game = self._new(request, size, None, _seats(request.user_id, guest, first))._replace(
            host_id=request.user_id,
            invited=True,
            deadline=self._now() + INVITATION_TIME,
        )
        async with self._room_for(request) as current:
            if guest and any(other.invited and other.guest_id == guest for other in current):
                raise Refusal("already_invited")
            await self._store.games.add(game)
        return game

    async def whom_to_ping(self, game: Game) -> int | None:
        """The guest, unless an invitation here has pinged them lately."""
        guest = game.guest_id
        if guest and await self._store.pings.claim(guest, game.guild_id, self._now(), PING_EVERY):
            return guest
        return None

    async def accept(self, game: Game, request: Request) -> Game:
        def accepted(game: Game) -> Game:
            return game.accepted(request.user_id, self._now())

        if accepted(game) is game:
            return game
        async with self._room_for(request):
            return await self._games.change(game, accepted)

    async def rematch(self, old: Game, request: Request) -> Game:
        """A new game with sides swapped; or in a duel, `old` until both have asked."""
        async with self._room_for(request):
            while True:
                await self._check_rematch(old, request.user_id)
                # An offer lapses, or someone long gone could be started on a clock.
                offered_by = old.rematch_by if self._now() < old.deadline else None
                if offered_by == request.user_id:
                    raise Refusal("rematch_waiting")
                if old.level is None and offered_by is None:
                    lapses = self._now() + INVITATION_TIME
                    asked = old._replace(rematch_by=request.user_id, deadline=lapses)
                    if saved := await self._store.games.save(old, asked, self._now()):
                        return saved
                else:
                    game = self._new(request, old.size, old.level, (old.o_id, old.x_id))
                    if await self._store.games.add_rematch(old, game):
                        return game
                old = await self._games.get(old.id)

    async def _check_rematch(self, old: Game, user_id: int) -> None:
        old.mark_of(user_id)
        old.check_over()
        if old.invited or None in (old.x_id, old.o_id):
            raise Refusal("no_rematch")
        if old.rematch_id and (await self._games.get(old.rematch_id)).ending is not Ending.GONE:
            raise Refusal("rematch_exists")

    @asynccontextmanager
    async def _room_for(self, request: Request) -> AsyncIterator[list[Game]]:
        """Hold a place under the limit. Invitations from others never count towards it."""
        async with self._entering.setdefault(request.user_id, asyncio.Lock()):
            current = [
                game
                for game in await self._store.games.open_of(request.user_id, request.guild_id)
                if not game.invited or game.host_id == request.user_id
            ]
            # Nor does a game that is only waiting for the sweep to close it.
            current = [game for game in current if not game.is_overdue(self._now())]
            if len(current) >= request.server.open_games:
                raise Refusal("too_many_games", count=request.server.open_games)
            yield current

    def _new(
        self, request: Request, size: int, level: str | None, seats: tuple[int | None, int | None]
    ) -> Game:
        server, now = request.server, self._now()
        move_time = IDLE_TIME if level else server.move_time
        return Game(
            id=request.id,
            guild_id=request.guild_id,
            channel_id=request.channel_id,
            reachable=request.reachable,
            size=size,
            level=level,
            x_id=seats[0],
            o_id=seats[1],
            seed=secrets.randbits(32),
            language=server.language or request.language,
            x_face=server.x_face,
            o_face=server.o_face,
            colour=server.colour,
            started_at=now,
            move_time=move_time,
            deadline=now + move_time,
        )


def _seats(asker: int, opponent: int | None, first: First) -> tuple[int | None, int | None]:
    return (asker, opponent) if asker_starts(first) else (opponent, asker)

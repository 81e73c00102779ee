"""Getting into a game: against the AI, by invitation, or as a rematch."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Literal
from weakref import WeakValueDictionary

from bot.domain.game import AI, INVITATION_TIME, Ending, Game, Mode
from bot.domain.guild_settings import GuildSettings
from bot.errors import Refusal
from bot.services.turns import Turns
from bot.store import Store
from engine.variants import DEFAULT_LEVEL, AnyVariant

First = Literal["me", "ai", "random"]
"""In a duel, "ai" stands for the other person."""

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
    settings: GuildSettings


class Lobby:
    """Starts games, within each server's limit on how many one person may have open."""

    def __init__(self, store: Store, turns: Turns, now: Callable[[], int]) -> None:
        self._store = store
        self._turns = turns
        self._now = now
        self._entering: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def play_ai(
        self, request: Request, variant: AnyVariant, level: str | None, first: First
    ) -> Game:
        if level is None:
            level = usual if (usual := request.settings.level) in variant.levels else DEFAULT_LEVEL
        if level not in variant.levels:
            raise Refusal("classic_3x3")
        game = self._new(
            request, variant, Mode.AGAINST_AI, level, _seats(request.user_id, AI, first)
        )
        async with self._room_for(request):
            await self._store.games.add(game)
        return game

    async def invite(
        self, request: Request, variant: AnyVariant, guest: int | None, first: First
    ) -> Game:
        """With no guest, anyone may join."""
        if guest == request.user_id:
            raise Refusal("challenge_self")
        game = self._new(
            request, variant, Mode.DUEL, None, _seats(request.user_id, guest, first)
        )._replace(
            host_id=request.user_id,
            invited=True,
            expires_at=self._now() + INVITATION_TIME,
            move_due_at=None,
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
            return await self._turns.change(game, accepted)

    async def rematch(self, old: Game, request: Request) -> Game:
        """A new game with sides swapped; or in a duel, `old` until both have asked."""
        async with self._room_for(request):
            while True:
                await self._check_rematch(old, request.user_id)
                offered_by = old.rematch_offerer(self._now())
                if offered_by == request.user_id:
                    raise Refusal("rematch_waiting")
                if old.is_duel and offered_by is None:
                    asked = old.rematch_offered(request.user_id, self._now())
                    if saved := await self._store.games.save(old, asked, self._now()):
                        return saved
                else:
                    game = self._new(
                        request, old.variant, old.mode, old.level, (old.o_id, old.x_id)
                    )
                    if await self._store.games.add_rematch(old, game):
                        return game
                old = await self._turns.get(old.id)

    async def _check_rematch(self, old: Game, user_id: int) -> None:
        old.mark_of(user_id)
        old.check_over()
        if old.invited or None in (old.x_id, old.o_id):
            raise Refusal("no_rematch")
        if old.rematch_id and (await self._turns.get(old.rematch_id)).ending is not Ending.GONE:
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
            # Nor does a game that is only waiting to be closed.
            current = [game for game in current if not game.is_overdue(self._now())]
            if len(current) >= request.settings.open_games:
                raise Refusal("too_many_games", count=request.settings.open_games)
            yield current

    def _new(
        self,
        request: Request,
        variant: AnyVariant,
        mode: Mode,
        level: str | None,
        seats: tuple[int | None, int | None],
    ) -> Game:
        settings, now = request.settings, self._now()
        return Game(
            id=request.id,
            guild_id=request.guild_id,
            channel_id=request.channel_id,
            reachable=request.reachable,
            variant_id=variant.id,
            mode=mode,
            level=level,
            x_id=seats[0],
            o_id=seats[1],
            seed=secrets.randbits(32),
            language=settings.language or request.language,
            x_face=settings.x_face,
            o_face=settings.o_face,
            colour=settings.colour,
            started_at=now,
            move_time=settings.move_time if mode is Mode.DUEL else IDLE_TIME,
        ).with_new_turn(now)


def _seats(asker: int, opponent: int | None, first: First) -> tuple[int | None, int | None]:
    return (asker, opponent) if asker_starts(first) else (opponent, asker)

"""Getting into a game: against the AI, by invitation, or as a rematch."""

import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Literal

from bot.domain.game import AI, Game
from bot.domain.offers import rematch_offerer, with_rematch_offer, without_rematch_offer
from bot.domain.request import Request, Seats, new_game, new_invitation
from bot.errors import Refusal
from bot.services.redraws import Redraws
from bot.services.turns import Turns
from bot.store import Store
from engine.variants import DEFAULT_LEVEL, AnyVariant

First = Literal["me", "ai", "random"]
"""In a duel, "ai" stands for the other person."""

PING_EVERY = 15 * 60


def asker_starts(first: First) -> bool:
    return secrets.randbelow(2) == 0 if first == "random" else first == "me"


class Lobby:
    """Starts games, within each server's limit on how many one person may have open."""

    def __init__(
        self, store: Store, turns: Turns, redraws: Redraws, now: Callable[[], int]
    ) -> None:
        self._store = store
        self._turns = turns
        self._redraws = redraws
        self._now = now

    async def play_ai(
        self, request: Request, variant: AnyVariant, level: str | None, first: First
    ) -> Game:
        if level is None:
            level = usual if (usual := request.settings.level) in variant.levels else DEFAULT_LEVEL
        if level not in variant.levels:
            raise Refusal(f"{level}_3x3")
        game = new_game(request, variant, level, _seats(request.user_id, AI, first), self._now())
        game = await self._with_ai_name(game.with_new_turn(self._now()))
        async with self._room_for(request):
            await self._store.games.add(game)
        return game

    async def invite(
        self, request: Request, variant: AnyVariant, guest: int | None, first: First
    ) -> Game:
        """With no guest, anyone may join."""
        if guest == request.user_id:
            raise Refusal("challenge_self")
        if guest and (await self._store.moderation.sanctions(request.guild_id, guest)).barred:
            raise Refusal("guest_barred")
        seats, now = _seats(request.user_id, guest, first), self._now()
        game = new_invitation(request, variant, seats, now)
        async with self._room_for(request) as current:
            if guest and any(other.invited and other.guest_id == guest for other in current):
                raise Refusal("already_invited")
            # Someone who is challenged again and again gets no stream of pings.
            if guest and await self._store.pings.claim(guest, game.guild_id, now, PING_EVERY):
                game = game._replace(ping_id=guest)
            await self._store.games.add(game)
        await self._note_name(request)
        return game

    async def accept(self, game: Game, request: Request) -> Game:
        def accepted(game: Game) -> Game:
            return game.accepted(request.user_id, self._now())

        if accepted(game) is game:
            return game
        await self._note_name(request)
        if game.tournament_id:  # The limit on open games must not cost anyone a round.
            return await self._turns.change(game, accepted)
        async with self._room_for(request):
            return await self._turns.change(game, accepted)

    async def _note_name(self, request: Request) -> None:
        if request.guild_id:
            await self._store.names.remember(request.user_id, request.guild_id, request.name)

    async def rematch(self, old: Game, request: Request) -> Game:
        """A new game with sides swapped; or in a duel, `old` until both have asked."""
        request = replace(request, reachable=request.reachable and old.reachable)
        request = request.with_clock(old.move_time)
        async with self._room_for(request, old.x_id, old.o_id):
            while True:
                await self._check_rematch(old, request.user_id)
                now = self._now()
                offered_by = rematch_offerer(old, now)
                if offered_by == request.user_id:
                    raise Refusal("rematch_waiting")
                if old.is_duel and offered_by is None:
                    asked = with_rematch_offer(old, request.user_id, now)
                    if saved := await self._store.games.save(old, asked, now):
                        return saved
                elif game := await self._start_rematch(old, request, offered_by):
                    return game
                old = await self._turns.get(old.id)

    async def _start_rematch(self, old: Game, request: Request, waiting: int | None) -> Game | None:
        """None if `old` has changed meanwhile. `waiting` is whoever asked first, in a duel."""
        now = self._now()
        game = new_game(request, old.variant, old.level, (old.o_id, old.x_id), now)
        game = await self._with_ai_name(game.with_new_turn(now)._replace(ping_id=waiting))
        linked = without_rematch_offer(old)._replace(rematch_id=game.id)
        if waiting:
            if (await self._store.moderation.sanctions(request.guild_id, waiting)).barred:
                raise Refusal("guest_barred")
            if len(await self._counted(waiting, request)) >= request.settings.open_games:
                raise Refusal("opponent_has_too_many")
            linked = linked._replace(redraw_at=now)  # Its board still shows the offer.
        if not await self._store.games.add_rematch(old, linked, game):
            return None
        self._redraws.announce()
        return game

    async def _with_ai_name(self, game: Game) -> Game:
        if not game.is_against_apprentice:
            return game
        return game._replace(ai_name=(await self._store.apprentices.get(game.place)).name)

    async def _check_rematch(self, old: Game, user_id: int) -> None:
        old.mark_of(user_id)
        old.check_over()
        if not old.allows_rematch:
            raise Refusal("no_rematch")
        # Once that rematch is over, the button offers another.
        rematch = old.rematch_id and await self._store.games.get(old.rematch_id)
        if rematch and rematch.ending is None:
            raise Refusal("rematch_exists", link=rematch.link)

    @asynccontextmanager
    async def _room_for(self, request: Request, *others: int | None) -> AsyncIterator[list[Game]]:
        """Hold a place under the limit, and give the games that already count towards it.

        The `others` cannot get into any other game meanwhile.
        """
        async with self._store.games.seating(request.user_id, *others):
            current = await self._counted(request.user_id, request)
            if len(current) >= request.settings.open_games:
                raise Refusal("too_many_games", count=request.settings.open_games)
            yield current

    async def _counted(self, user_id: int, request: Request) -> list[Game]:
        """Others' invitations do not count, nor a game that is overdue or has lost its board."""
        return [
            game
            for game in await self._store.games.open_of(user_id, request.guild_id)
            if (not game.invited or game.host_id == user_id)
            and not game.is_overdue(self._now())
            and not game.has_lost_its_board
        ]


def _seats(asker: int, opponent: int | None, first: First) -> Seats:
    return (asker, opponent) if asker_starts(first) else (opponent, asker)

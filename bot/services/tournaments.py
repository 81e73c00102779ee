"""Running tournaments."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from bot.domain.clocks import offer_time
from bot.domain.game import Ending, Game
from bot.domain.request import Request, new_invitation
from bot.domain.swiss.rounds import advanced, can_be_opened
from bot.domain.tournament import Entrant, Pairing, Stage, Status, Tournament
from bot.errors import OutdatedList, Refusal
from bot.services.clock import Clock
from bot.services.redraws import Redraws
from bot.services.turns import Turns
from bot.services.uptime import Uptime
from bot.store import Store
from engine.variants import AnyVariant

Change = Callable[[Tournament], Tournament]


class Tournaments:
    """Every change queues a check, in which the tournament is moved on and its message redrawn."""

    def __init__(
        self, store: Store, turns: Turns, uptime: Uptime, redraws: Redraws, clock: Clock
    ) -> None:
        self._table = store.tournaments
        self._games = store.games
        self._names = store.names
        self._turns = turns
        self._uptime = uptime
        self._redraws = redraws
        self._now = clock.now

    async def get(self, tournament_id: int) -> Tournament:
        if not (tournament := await self._table.get(tournament_id)):
            raise Refusal("unknown_button")
        return tournament

    async def entered_by(self, user_id: int, guild_id: int) -> list[Tournament]:
        return [await self.get(each) for each in await self._table.entered_by(user_id, guild_id)]

    async def due(self) -> dict[int, int]:
        """The next one to check in each server."""
        return await self._table.due(self._now())

    async def create(
        self, request: Request, variant: AnyVariant, rounds: int | None, starts_in: int | None
    ) -> Tournament:
        """A channel has one open tournament at most. If it has one already, that is given."""
        settings = request.settings
        due_at = self._now() + (starts_in or offer_time(settings.move_time))
        async with self._table.changing(request.channel_id):
            if present := await self._table.open_in(request.guild_id, request.channel_id):
                return await self.get(present)
            tournament = Tournament(
                id=request.id,
                guild_id=request.guild_id,
                channel_id=request.channel_id,
                variant_id=variant.id,
                move_time=settings.move_time,
                rounds=rounds or 0,
                language=request.language,
                colour=settings.colour,
                reachable=request.reachable,
                due_at=due_at,
                check_at=due_at,
            )
            await self._table.add(tournament)
        return tournament

    async def change(self, tournament_id: int, change: Change, *, queue: bool = True) -> Tournament:
        """Apply and save `change`. If someone else saved first, apply it to what they saved."""
        async with self._table.changing(tournament_id):
            while (after := change(before := await self.get(tournament_id))) != before:
                if saved := await self._save(before, after, queue=queue):
                    return saved
        return before

    async def join(self, tournament_id: int, request: Request) -> Tournament:
        await self._names.remember(request.user_id, request.guild_id, request.name)
        return await self.change(tournament_id, lambda t: t.joined(request.user_id))

    async def withdraw(self, tournament_id: int, user_id: int, status: Status) -> Tournament:
        """A game that is under way still counts, and one that has not begun is forfeited."""
        tournament = await self.change(tournament_id, lambda t: t.with_status(user_id, status))
        for game in await self._invitations(tournament):
            if user_id in (game.x_id, game.o_id):
                with suppress(OutdatedList):  # It has just begun or ended.
                    await self._turns.leave(game, user_id, lambda left: left.invited)
        return tournament

    async def come_back(self, tournament_id: int, user_id: int) -> Tournament:
        return await self.change(tournament_id, lambda t: t.with_status(user_id, Status.PLAYING))

    async def start_now(self, tournament_id: int) -> Tournament:
        return await self.change(tournament_id, lambda t: t.started_early(self._now()))

    async def cancel(self, tournament_id: int) -> Tournament:
        """Games under way go on as plain duels, so that cancelling spares nobody a loss."""
        tournament = await self.change(tournament_id, Tournament.cancelled)
        for game in await self._invitations(tournament):
            await self._turns.change(
                game, lambda game: game.ended(Ending.ADMIN) if game.invited else game, redraw=True
            )
        return tournament

    async def open_game(self, tournament_id: int, request: Request) -> Game:
        """This round's game of whoever asks. The first of the two to ask invites the other."""
        async with self._table.changing(tournament_id):
            while True:
                before = await self.get(tournament_id)
                entrant, pairing = _seat(before, request.user_id)
                game = await self._games.get(pairing.game_id) if pairing.game_id else None
                if game and not can_be_opened(game):
                    return game
                game = self._invitation(before, pairing, request)
                opened = pairing._replace(opener=entrant.number, game_id=game.id)
                if await self._save(before, before.with_pairing(pairing, opened), game=game):
                    return game

    async def advance(self, tournament_id: int, check_in: int) -> Tournament | None:
        """Settle what can be settled, and have it checked again in `check_in` seconds.

        While its shard is down nobody can come to play, so nothing is settled and None is given.
        """
        now = self._now()  # The shard is known to have been up until then, and no later.
        is_up = await self._uptime.is_up((await self.get(tournament_id)).guild_id)
        async with self._table.changing(tournament_id):
            while True:
                after = before = await self.get(tournament_id)
                if is_up:
                    games = {game.id: game for game in await self._games_of(before)}
                    after = await asyncio.to_thread(advanced, before, games, now)
                if saved := await self._table.save(before, after._replace(check_at=now + check_in)):
                    return saved if is_up else None

    async def _save(
        self, before: Tournament, after: Tournament, game: Game | None = None, *, queue: bool = True
    ) -> Tournament | None:
        after = after._replace(check_at=self._now()) if queue else after
        saved = await self._table.save(before, after, game)
        self._redraws.announce()
        return saved

    def _invitation(self, tournament: Tournament, pairing: Pairing, request: Request) -> Game:
        x, o = (tournament.numbered(number).user_id for number in pairing.players)
        request = request.with_clock(tournament.move_time)
        game = new_invitation(request, tournament.variant, (x, o), self._now())
        return game._replace(
            tournament_id=tournament.id, expires_at=tournament.due_at, ping_id=game.guest_id
        )

    async def _games_of(self, tournament: Tournament) -> list[Game]:
        waiting = [p.game_id for p in tournament.this_round if p.game_id and not p.outcome]
        return list(filter(None, await asyncio.gather(*map(self._games.get, waiting))))

    async def _invitations(self, tournament: Tournament) -> list[Game]:
        return [game for game in await self._games_of(tournament) if game.invited]


def _seat(tournament: Tournament, user_id: int) -> tuple[Entrant, Pairing]:
    tournament.check_open()
    entrant = tournament.entrant(user_id)
    if entrant is None or entrant.status is Status.REMOVED:
        raise Refusal("not_entered")
    pairing = tournament.pairing_of(entrant)
    if tournament.stage is Stage.JOINING or pairing is None or pairing.outcome:
        raise Refusal("bye" if pairing and pairing.o is None else "wait_for_round")
    has_left = any(tournament.numbered(n).status is not Status.PLAYING for n in pairing.players)
    if has_left and not pairing.game_id:
        raise Refusal("wait_for_round")
    return entrant, pairing

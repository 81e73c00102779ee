"""Running tournaments."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVarTuple

from bot.clock import Clock
from bot.errors import OutdatedList, Refusal
from bot.features.tournaments import entries
from bot.features.tournaments.rounds import advanced, can_be_opened, seat, with_time_to_come
from bot.features.tournaments.rules import Entrant, Pairing, Status, Tournament, Venue
from bot.features.tournaments.store import TournamentTables, Unreadable
from bot.games.access import Access, Request
from bot.games.clock import Running, offer_time
from bot.games.game import Ending, Game
from bot.games.names import Names
from bot.games.outages import Outages
from bot.games.outbox import Outbox
from bot.games.post import Ping, Post
from bot.games.seating import new_invitation
from bot.games.store import Games
from bot.games.turns import Turns
from engine.variants import AnyVariant

logger = logging.getLogger(__name__)

Args = TypeVarTuple("Args")


@dataclass(frozen=True)
class Tournaments:
    """Every change goes into the outbox. Delivering it moves the tournament on, and redraws it."""

    _table: TournamentTables
    _games: Games
    _turns: Turns
    _access: Access
    _names: Names
    _outages: Outages
    _outbox: Outbox
    _clock: Clock

    async def get(self, tournament_id: int) -> Tournament:
        if not (tournament := await self._table.get(tournament_id)):
            raise Refusal("unknown_button")
        return tournament

    async def entered_by(self, user_id: int, guild_id: int) -> list[Tournament]:
        return await self._readable(await self._table.entered_by(user_id, guild_id))

    async def taking_entries(self, guild_id: int) -> list[Tournament]:
        return await self._readable(await self._table.taking_entries(guild_id))

    async def create(
        self, request: Request, variant: AnyVariant, rounds: int | None, starts_in: int | None
    ) -> Tournament:
        self._access.check_channel(request)
        settings, now = request.settings, self._clock.now()
        starts_in = starts_in or offer_time(settings.move_time)
        return await self.add(
            Tournament(
                Post(request.channel_id, request.editable),
                id=request.id,
                guild_id=request.guild_id,
                variant_id=variant.id,
                move_time=settings.move_time,
                rounds=rounds or 0,
                language=request.language,
                colour=settings.colour,
                due_at=now + starts_in,
                reminds=starts_in >= entries.FAR_OFF,
            )
        )

    async def add(self, new: Tournament) -> Tournament:
        """A channel has one open tournament at most. If it has one already, that is given."""
        async with self._table.changing(new.post.channel_id):
            if present := await self._table.open_in(new.guild_id, new.post.channel_id):
                with suppress(Unreadable):
                    return await self.get(present)
                logger.warning("Tournament %d cannot be read, so a new one replaces it", present)
                await self._table.discard(present)
            post = new.post.changed(entries.next_look(new, self._clock.skew()))
            await self._table.add(new := new._replace(post=post, venue=Venue.UNDECIDED))
        return new

    async def change(
        self,
        tournament_id: int,
        rule: Callable[[Tournament, *Args], Tournament],
        *args: *Args,
        queue: bool = True,
    ) -> Tournament:
        """If someone else saved first, the rule is applied again, to what they saved."""
        async with self._table.changing(tournament_id):
            while (after := rule(before := await self.get(tournament_id), *args)) != before:
                if saved := await self._save(before, after, queue=queue):
                    return saved
        return before

    async def join(self, tournament_id: int, request: Request) -> Tournament:
        await self._access.check_player(request)  # An admin has chosen the channel.
        await self._names.note(request)
        return await self.change(tournament_id, entries.joined, request.user_id)

    async def leave_before_start(self, tournament_id: int, user_id: int) -> Tournament:
        return await self.change(tournament_id, entries.left, user_id)

    async def withdraw(self, tournament_id: int, user_id: int, status: Status) -> Tournament:
        """A game that is under way still counts, and one that has not begun is forfeited."""

        def withdrawn(tournament: Tournament) -> Tournament:
            without = entries.left(tournament, user_id)
            return without.with_status(user_id, status) if without.entrant(user_id) else without

        tournament = await self.change(tournament_id, withdrawn)
        for game in await self._invitations(tournament):
            if user_id in (game.x_id, game.o_id):
                with suppress(OutdatedList):  # It has just begun or ended.
                    await self._turns.leave(game, user_id, lambda left: left.invited)
        return tournament

    async def remove_everywhere(self, guild_id: int, user_id: int) -> None:
        for tournament_id in await self._table.entered_by(user_id, guild_id):
            with suppress(Refusal):  # It has just ended.
                await self.withdraw(tournament_id, user_id, Status.REMOVED)

    async def come_back(self, tournament_id: int, request: Request) -> Tournament:
        """Only someone who was barred has to pass the guards again."""
        entrant = (await self.get(tournament_id)).entered(request.user_id)
        if entrant.status is Status.REMOVED:
            await self._access.check_player(request)

        def back(tournament: Tournament) -> Tournament:
            if tournament.entered(request.user_id).status not in (entrant.status, Status.PLAYING):
                raise Refusal("not_entered")  # They have just been barred.
            return tournament.with_status(request.user_id, Status.PLAYING)

        return await self.change(tournament_id, back)

    async def game_of(self, tournament: Tournament, entrant: Entrant) -> Game | None:
        pairing = tournament.pairing_of(entrant)
        return await self._games.find(pairing.game_id) if pairing and pairing.game_id else None

    async def posted(self, tournament_id: int, message_id: int, *, editable: bool) -> Tournament:
        """This message is the tournament's from now on."""
        return await self.change(tournament_id, Tournament.in_message, message_id, editable)

    async def start_now(self, tournament_id: int) -> Tournament:
        now, skew = self._clock.now(), self._clock.skew()
        return await self.change(tournament_id, entries.started_early, now, skew)

    async def cancel(self, tournament_id: int) -> Tournament:
        """Games under way go on as plain duels, so that cancelling spares nobody a loss."""
        return await self._without_invitations(
            await self.change(tournament_id, Tournament.cancelled)
        )

    async def leave_thread(self, tournament_id: int) -> Tournament:
        """An invitation there could be neither answered nor timed out, so each is withdrawn."""
        if (tournament := await self.get(tournament_id)).venue is not Venue.THREAD:
            return tournament
        tournament = await self.change(tournament_id, Tournament.out_of_thread)
        return await self._without_invitations(tournament)

    async def close_games_left_behind(self, tournament: Tournament) -> None:
        """Those still in its lost thread at the deadline would hold everyone up for a week."""
        is_late = self._clock.now() >= tournament.due_at and not tournament.owes_a_call
        if tournament.is_open and is_late:
            for game in await self._games_of(tournament):
                await self._turns.change_unseen(game, _closed_if_in, tournament.thread_id)

    async def open_game(self, tournament_id: int, request: Request) -> Game:
        """This round's game of whoever asks. The first of the two to ask invites the other.

        No guard is asked: what has begun plays on, and a bar has already taken its member out.
        """
        now, seen = self._clock.now(), await self.get(tournament_id)
        could_play = now >= seen.due_at and await self._could_play(seen, now)
        async with self._table.changing(tournament_id):
            while True:
                before = await self.get(tournament_id)
                entrant, pairing = seat(before, request.user_id)
                game = await self.game_of(before, entrant)
                called = before.with_told([entrant.number])
                if game and not can_be_opened(game):
                    if called != before:  # If this is lost, they only get a needless DM.
                        await self._save(before, called)
                    return game
                is_late = could_play and now >= before.due_at and not before.owes_a_call
                if is_late or not set(pairing.players) <= {e.number for e in before.active}:
                    raise Refusal("wait_for_round")
                after = with_time_to_come(called, now) if called.owes_a_call else called
                game = self._invitation(after, pairing, request)
                opened = pairing._replace(opener=entrant.number, game_id=game.id)
                if await self._save(before, after.with_pairing(pairing, opened), game=game):
                    return game

    async def advance(
        self, tournament_id: int, prepare: Callable[[Tournament], Awaitable[None]]
    ) -> Tournament | None:
        """Settle what can be settled, and leave it in the outbox in case the rest fails.

        While nobody can come to play, nothing is settled and None is given. Otherwise `prepare`
        may change it first. Its `drawn` is stored as unknown, since an edit may follow.
        """
        now = self._clock.now()  # People are known to have been able to play only until then.
        skew = self._clock.skew()
        try:
            seen = await self.get(tournament_id)
        except Unreadable:
            logger.warning("Tournament %d cannot be read; run `tictactoe doctor`", tournament_id)
            await self._table.put_off(tournament_id)
            return None
        if could_play := await self._could_play(seen, now):
            await prepare(seen)
        async with self._table.changing(tournament_id):
            while True:
                after = before = await self.get(tournament_id)
                if could_play:
                    games = {game.id: game for game in await self._games_of(before)}
                    after = await asyncio.to_thread(advanced, before, games, now, skew)
                    after = after._replace(drawn=0)
                after = after.with_post(after.post.postponed(now))
                if saved := await self._table.save(before, after):
                    break
        if not could_play:
            return None
        for game in games.values():
            if _lasting_until(game, saved.due_at) != game and saved.round == before.round:
                await self._turns.change_unseen(game, _lasting_until, saved.due_at)
        return saved._replace(drawn=before.drawn)

    async def _could_play(self, tournament: Tournament, now: int) -> bool:
        """Reload it afterwards: it may have been given time back."""
        due_at = tournament.due_on_clock(self._clock.skew())
        passed = due_at if tournament.is_open and now >= due_at else 0
        return await self._outages.could_play(
            tournament.guild_id, tournament.post.channel_id, passed
        )

    async def _save(
        self, before: Tournament, after: Tournament, game: Game | None = None, *, queue: bool = True
    ) -> Tournament | None:
        if queue and not after.post.is_due(now := self._clock.now()):  # It keeps its turn.
            after = after.with_post(after.post.changed(now))
        saved = await self._table.save(before, after, game)
        self._outbox.wake()
        return saved

    def _invitation(self, tournament: Tournament, pairing: Pairing, request: Request) -> Game:
        x, o = (tournament.numbered(number).user_id for number in pairing.players)
        request = request.with_clock(tournament.move_time)
        game = new_invitation(request, tournament.variant, (x, o), self._clock.now())
        game = game._replace(event_id=tournament.id, clock=Running(tournament.due_at))
        return game.owing_a_ping(game.guest_id, Ping.INVITED)

    async def _games_of(self, tournament: Tournament) -> list[Game]:
        waiting = [p.game_id for p in tournament.this_round if p.game_id and not p.outcome]
        return list(filter(None, await asyncio.gather(*map(self._games.find, waiting))))

    async def _readable(self, tournament_ids: list[int]) -> list[Tournament]:
        found = []
        for tournament_id in tournament_ids:
            with suppress(Unreadable):
                found.append(await self.get(tournament_id))
        return [tournament for tournament in found if tournament.has_known_board]

    async def _without_invitations(self, tournament: Tournament) -> Tournament:
        for game in await self._invitations(tournament):
            await self._turns.change_unseen(game, Game.without_invitation)
        return tournament

    async def _invitations(self, tournament: Tournament) -> list[Game]:
        return [game for game in await self._games_of(tournament) if game.invited]


def _closed_if_in(game: Game, thread_id: int | None) -> Game:
    return game.ended(Ending.GONE) if game.post.channel_id == thread_id else game


def _lasting_until(game: Game, deadline: int) -> Game:
    """An invitation follows its round's deadline."""
    ends_sooner = game.invited and game.clock and game.clock.due_at < deadline
    return game._replace(clock=Running(deadline)) if ends_sooner else game

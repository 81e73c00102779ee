"""The buttons that a tournament's entrants press, and its lines in their own lists."""

from dataclasses import dataclass

from bot.boards.repost import Reposts
from bot.boards.updater import Boards
from bot.chat.parts import Component, View, card, lines
from bot.chat.people import mention
from bot.chat.reply import Reply
from bot.errors import Refusal
from bot.features.tournaments import views
from bot.features.tournaments.champions import Champions
from bot.features.tournaments.message import TournamentMessage
from bot.features.tournaments.news_views import AWAY
from bot.features.tournaments.rounds import seat
from bot.features.tournaments.rules import Status, Tournament
from bot.features.tournaments.service import Tournaments
from bot.features.tournaments.threads import Threads
from bot.features.tournaments.wording import way_back
from bot.games.deadlines import Deadlines
from bot.games.notices import Notices
from bot.games.seating import Seating


@dataclass(frozen=True)
class TournamentCommands:
    """Answers each click privately. The outbox redraws the tournament's message."""

    _tournaments: Tournaments
    _message: TournamentMessage
    _threads: Threads
    _champions: Champions
    _seating: Seating
    _deadlines: Deadlines
    _boards: Boards
    _reposts: Reposts
    _notices: Notices

    async def entries(self, reply: Reply) -> list[Component]:
        entered = await self._tournaments.entered_by(reply.user_id, reply.guild_id)
        t, me = reply.t, reply.user_id
        return [entry for each in entered for entry in views.list_entries(t, each, me)]

    async def record(self, reply: Reply, user_id: int) -> str | None:
        won, reigns = await self._champions.record(reply.guild_id, user_id)
        facts = [reply.t("tournament.won", number=won), *[reply.t("tournament.reigning")] * reigns]
        return " · ".join(facts) if won else None

    async def join(self, reply: Reply, tournament: Tournament, where: int) -> None:
        clicked, post = reply.interaction.message, tournament.post
        if clicked and where != AWAY and post.message_id is None:  # Its ID was never saved.
            await self._tournaments.posted(tournament.id, clicked.id, editable=post.editable)
        request = await reply.caller.request()
        after = await self._tournaments.join(tournament.id, request)
        await self._message.refresh(reply, after)
        if place := after.place_of(reply.user_id):
            await reply.tell("tournament.place", place=place)
            return
        is_told = not reply.caller.missing_permission or await self._notices.are_on(reply.user_id)
        await reply.tell("tournament.joined" if is_told else "tournament.joined_untold")

    async def withdraw(self, reply: Reply, tournament: Tournament, _: int) -> None:
        """Before the start it costs nothing. After that, it asks."""
        after = await self._tournaments.leave_before_start(tournament.id, reply.user_id)
        await self._message.refresh(reply, after)
        if not (entrant := after.entrant(reply.user_id)):
            was_waiting = tournament.place_of(reply.user_id)
            await reply.tell("tournament.left_list" if was_waiting else "tournament.left")
        elif entrant.status is Status.PLAYING:
            await reply.post(views.confirm_withdraw_view(reply.t, after))
        elif entrant.status is Status.WITHDRAWN:
            await reply.post(card(_sitting_out(reply, after)))
        else:
            raise Refusal("not_entered")

    async def sit_out(self, reply: Reply, tournament: Tournament, _: int) -> View:
        after = await self._tournaments.withdraw(tournament.id, reply.user_id, Status.WITHDRAWN)
        entrant = after.entered(reply.user_id)
        pairing, game = after.pairing_of(entrant), await self._tournaments.game_of(after, entrant)
        cost = None
        if game and game.is_running_duel:
            cost = reply.t("tournament.still_counts", link=game.link)
        elif pairing and not pairing.outcome and (game is None or game.invited):
            cost = reply.t("tournament.round_lost")
        return card(lines(cost, _sitting_out(reply, after)))

    async def stay_in(self, reply: Reply, *_: object) -> View:
        return card(reply.t("tournament.unchanged"))

    async def open_game(self, reply: Reply, tournament: Tournament, _: int) -> None:
        tournament.check_open()
        request = await reply.caller.request()
        if tournament.entered(reply.user_id).status is not Status.PLAYING:
            await self._message.refresh(
                reply, await self._tournaments.come_back(tournament.id, request)
            )
            await reply.tell("tournament.back")
            return
        if self._threads.is_lost(tournament):
            tournament = await self._tournaments.leave_thread(tournament.id)
        if reply.channel_id != tournament.games_channel_id:
            if tournament.games_channel_id == tournament.post.channel_id:
                raise Refusal("tournament_elsewhere", link=tournament.link)
            seat(tournament, reply.user_id)  # Nobody is sent there for nothing.
            await reply.tell("tournament.in_thread", link=tournament.games_link)
            return
        game = await self._tournaments.open_game(tournament.id, request)
        if game.id == request.id:
            await self._boards.post_new(reply, game)
            return
        game = await self._deadlines.enforce(game)
        if game.ending:
            raise Refusal("wait_for_round")
        if not game.invited:
            await self._reposts.repost(reply, game)
        elif game.host_id == reply.user_id:
            raise Refusal("wait_for_opponent", player=mention(reply.t, game.guest_id))
        else:
            clicked = reply.interaction.message
            is_its_card = clicked and clicked.id == game.post.message_id
            with self._boards.watching(game.id):
                game = await self._seating.accept(game, request)
                await (self._boards.update if is_its_card else self._boards.post)(reply, game)

    async def standings(self, reply: Reply, tournament: Tournament, page: int) -> None:
        names = await self._message.names_in(tournament)
        await reply.show(views.standings_view(reply.t, tournament, names, page))


def _sitting_out(reply: Reply, tournament: Tournament) -> str:
    come_back = way_back(reply.t, tournament, [tournament.entered(reply.user_id)])
    return lines(reply.t("tournament.paused"), come_back)

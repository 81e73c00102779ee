"""`/ttt-admin tournament`, and the buttons that manage one."""

from dataclasses import dataclass

from discord.app_commands import Range

from bot.chat.parts import View, card
from bot.chat.reply import Reply
from bot.clock import DAY, MINUTE
from bot.features.tournaments import views
from bot.features.tournaments.message import TournamentMessage
from bot.features.tournaments.rules import MOST_TOURNAMENT_ROUNDS, USUAL_VARIANT, Tournament
from bot.features.tournaments.service import Tournaments
from bot.features.tournaments.store import Unreadable
from engine.variants import BY_KEY

LONGEST_WAIT = 14 * DAY // MINUTE


@dataclass(frozen=True)
class AdminCommands:
    _tournaments: Tournaments
    _message: TournamentMessage

    async def create(
        self,
        reply: Reply,
        board: str | None = None,
        clock: int | None = None,
        rounds: Range[int, 1, MOST_TOURNAMENT_ROUNDS] | None = None,
        starts_in: Range[int, 1, LONGEST_WAIT] | None = None,
    ) -> None:
        request = (await reply.caller.request()).with_clock(clock)
        seconds = starts_in and starts_in * MINUTE
        variant = BY_KEY[board] if board else USUAL_VARIANT
        tournament = await self._tournaments.create(request, variant, rounds, seconds)
        if not tournament.has_known_board:
            raise Unreadable
        if tournament.id != request.id:
            given = any((board, clock, rounds, starts_in))
            await reply.post(views.manage_view(reply.t, tournament, unused_options=given))
            return
        await self._message.post(reply, tournament)
        if missing := reply.caller.missing_permission:
            await reply.tell(f"without_{missing}.tournament")

    async def manage(self, reply: Reply, tournament: Tournament, _: int) -> None:
        tournament.check_open()
        await reply.show(views.manage_view(reply.t, tournament))

    async def start_now(self, reply: Reply, tournament: Tournament, _: int) -> View:
        await self._tournaments.start_now(tournament.id)
        return card(reply.t("tournament.started", link=tournament.link))

    async def ask_cancel(self, reply: Reply, tournament: Tournament, _: int) -> View:
        tournament.check_open()
        return views.confirm_cancel_view(reply.t, tournament)

    async def cancel(self, reply: Reply, tournament: Tournament, _: int) -> View:
        await self._tournaments.cancel(tournament.id)
        return card(reply.t("tournament.cancelled"))

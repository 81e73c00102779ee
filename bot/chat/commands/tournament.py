"""`/ttt-admin tournament`, and the buttons on a tournament's messages."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.chat.background.messenger import Messenger
from bot.chat.board_updater import BoardUpdater
from bot.chat.commands.reposter import Reposter, is_fresh
from bot.chat.failures import UNREACHABLE
from bot.chat.interactions import access
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.views import tournament as views
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.parts import View, card
from bot.chat.views.people import Names
from bot.domain.tournament import Stage, Status, Tournament
from bot.errors import Refusal
from bot.services import Services
from engine.variants import AnyVariant

Handler = Callable[[Reply, ButtonId, Tournament], Awaitable[None]]


class TournamentCommands:
    """Answers each click privately. The queue of edits redraws the tournament's message."""

    def __init__(
        self, services: Services, boards: BoardUpdater, reposter: Reposter, messenger: Messenger
    ) -> None:
        self._services = services
        self._tournaments = services.tournaments
        self._boards = boards
        self._reposter = reposter
        self._messenger = messenger

    def register(self, router: ButtonRouter) -> None:
        def on(action: Action, handler: Handler, *, free: bool = False) -> None:
            router.register(action, partial(self._click, handler), free=free)

        on(Action.ENTER, self._join)
        on(Action.WITHDRAW, self._withdraw)
        on(Action.OPEN_GAME, self._open_game, free=True)
        on(Action.STANDINGS, self._standings)
        on(Action.REPOST_TOURNAMENT, self._repost)
        on(Action.MANAGE, self._manage)
        on(Action.START_NOW, self._start_now)
        on(Action.ASK_CALL_OFF, self._ask_cancel)
        on(Action.CALL_OFF, self._cancel)

    async def create(
        self,
        reply: Reply,
        variant: AnyVariant,
        clock: int | None,
        rounds: int | None,
        starts_in: int | None,
    ) -> None:
        access.check_admin(reply.interaction, self._services.settings)
        request = (await access.request_of(reply, self._services)).with_clock(clock)
        access.check_channel(reply.interaction, request.settings)
        tournament = await self._tournaments.create(request, variant, rounds, starts_in)
        if tournament.id != request.id:
            await reply.post(views.manage_view(reply.t, tournament))
            return
        await self._post(reply, tournament)
        if missing := access.missing_permission(reply.interaction):
            await reply.tell(f"without_{missing}.tournament")

    async def _click(self, handler: Handler, reply: Reply, button: ButtonId) -> None:
        tournament = await self._tournaments.get(button.subject)
        if tournament.guild_id != reply.guild_id:
            raise Refusal("unknown_button")
        clicked = reply.interaction.message
        if clicked and button.action is Action.ENTER and tournament.message_id is None:
            # The bot died just after posting it.
            tournament = await self._tournaments.change(
                tournament.id, lambda t: t._replace(message_id=t.message_id or clicked.id)
            )
        try:
            await handler(reply, button, tournament)
        except Refusal:
            await self._refresh(reply, tournament)
            raise

    async def _refresh(self, reply: Reply, tournament: Tournament) -> None:
        """Where the bot cannot edit the tournament's message by itself, a click on it has to."""
        clicked = reply.interaction.message
        if not tournament.reachable and clicked and clicked.id == tournament.message_id:
            await reply.update(await self._view(tournament))

    async def _join(self, reply: Reply, _: ButtonId, tournament: Tournament) -> None:
        request = await access.request_to_play(reply, self._services)
        await self._refresh(reply, await self._tournaments.join(tournament.id, request))
        await reply.tell("tournament.joined")

    async def _withdraw(self, reply: Reply, _: ButtonId, tournament: Tournament) -> None:
        after = await self._tournaments.withdraw(tournament.id, reply.user_id, Status.WITHDRAWN)
        await self._refresh(reply, after)
        await reply.tell("tournament.left" if after.stage is Stage.JOINING else "tournament.paused")

    async def _open_game(self, reply: Reply, _: ButtonId, tournament: Tournament) -> None:
        request = await access.request_to_play(reply, self._services)
        if reply.channel_id != tournament.channel_id:
            raise Refusal("tournament_elsewhere", link=tournament.link)
        entrant = tournament.entrant(reply.user_id)
        if entrant and entrant.status is Status.WITHDRAWN and tournament.is_open:
            await self._tournaments.come_back(tournament.id, reply.user_id)
            await reply.tell("tournament.back")
            return
        game = await self._tournaments.open_game(tournament.id, request)
        if game.id == request.id:
            await self._boards.post_new(reply, game)
            return
        game = await self._services.deadlines.enforce(game)
        if game.ending:
            raise Refusal("wait_for_round")
        if game.invited and game.host_id == reply.user_id:
            raise Refusal("wait_for_opponent")
        if game.invited:
            await self._boards.post(reply, await self._services.lobby.accept(game, request))
        else:
            await self._reposter.repost(reply, game)

    async def _standings(self, reply: Reply, button: ButtonId, tournament: Tournament) -> None:
        names = await self._names(tournament)
        await reply.show(views.standings_view(reply.t, tournament, names, button.value))

    async def _repost(self, reply: Reply, _: ButtonId, tournament: Tournament) -> None:
        tournament.check_open()
        if not tournament.entrant(reply.user_id):
            access.check_admin(reply.interaction, self._services.settings)
        if reply.channel_id != tournament.channel_id:
            raise Refusal("tournament_elsewhere", link=tournament.link)
        if is_fresh(tournament.message_id):
            raise Refusal("just_posted", link=tournament.link)
        moved = await self._post(reply, tournament)
        if tournament.message_id and tournament.reachable:
            with suppress(*UNREACHABLE):  # Its buttons then go on working.
                pointer = views.tournament_pointer_view(moved)
                await self._messenger.edit(moved.channel_id, tournament.message_id, pointer)

    async def _manage(self, reply: Reply, _: ButtonId, tournament: Tournament) -> None:
        self._check_admin(reply, tournament)
        await reply.show(views.manage_view(reply.t, tournament))

    async def _start_now(self, reply: Reply, _: ButtonId, tournament: Tournament) -> None:
        self._check_admin(reply, tournament)
        await self._tournaments.start_now(tournament.id)
        await reply.update(card(reply.t("tournament.started", link=tournament.link)))

    async def _ask_cancel(self, reply: Reply, _: ButtonId, tournament: Tournament) -> None:
        self._check_admin(reply, tournament)
        await reply.update(views.confirm_cancel_view(reply.t, tournament))

    async def _cancel(self, reply: Reply, _: ButtonId, tournament: Tournament) -> None:
        self._check_admin(reply, tournament)
        await self._tournaments.cancel(tournament.id)
        await reply.update(card(reply.t("tournament.cancelled")))

    def _check_admin(self, reply: Reply, tournament: Tournament) -> None:
        access.check_admin(reply.interaction, self._services.settings)
        tournament.check_open()

    async def _post(self, reply: Reply, tournament: Tournament) -> Tournament:
        posted = await reply.post(await self._view(tournament), private=False)
        reachable = access.missing_permission(reply.interaction) != "view"
        return await self._tournaments.change(
            tournament.id, lambda t: t._replace(message_id=posted.id, reachable=reachable)
        )

    async def _view(self, tournament: Tournament) -> View:
        names = await self._names(tournament)
        return views.tournament_view(tournament, names, self._services.clock.skew())

    async def _names(self, tournament: Tournament) -> Names:
        people = (entrant.user_id for entrant in tournament.entrants)
        return await self._services.names.of(tournament.guild_id, people)

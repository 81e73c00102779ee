"""`/ttt leaderboard` and `/ttt-admin season`, and the buttons on their answers."""

from bot.chat.interactions.access import check_admin, request_of, request_to_play
from bot.chat.interactions.names import names_for
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.leaderboard import champions_view, confirm_close_view, leaderboard_view
from bot.chat.views.parts import View, card
from bot.chat.views.people import Names
from bot.errors import Refusal
from bot.i18n import Texts, texts_for
from bot.services import Services
from bot.services.seasons import Podiums
from engine.variants import BY_ID


class Leaderboards:
    """Shows, posts and closes them."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._seasons = services.seasons

    def register(self, router: ButtonRouter) -> None:
        router.register(Action.LEADERS, self._turn_page)
        router.register(Action.SHARE_LEADERS, self._share)
        router.register(Action.CLOSE_SEASON, self._close)

    async def view(
        self, reply: Reply, season: int, variant_id: int, page: int, public: Texts | None = None
    ) -> View:
        """Season 0 is the present one. `public` is the language to post it in."""
        if variant_id not in BY_ID:
            raise Refusal("unknown_button")
        board = await self._seasons.leaderboard(reply.guild_id, BY_ID[variant_id], season, page)
        names = await names_for(reply, self._services, (each.user_id for each in board.page.items))
        return leaderboard_view(public or reply.t, board, names, private=not public)

    async def ask_to_close(self, reply: Reply) -> View:
        season = await self._seasons.to_close(reply.guild_id)
        return confirm_close_view(reply.t, season, *await self._podiums(reply, None))

    async def _turn_page(self, reply: Reply, button: ButtonId) -> None:
        await reply.update(await self.view(reply, button.subject, button.step, button.value))

    async def _share(self, reply: Reply, button: ButtonId) -> None:
        t = texts_for((await request_to_play(reply, self._services)).language)
        view = await self.view(reply, button.subject, button.step, button.value, public=t)
        await reply.post(view, private=False)

    async def _close(self, reply: Reply, button: ButtonId) -> None:
        check_admin(reply.interaction, self._services.settings)
        season, request = button.subject, await request_of(reply, self._services)
        await self._seasons.close(reply.guild_id, season)
        await reply.update(card(reply.t("season.closed", season=season)))
        view = champions_view(
            texts_for(request.language), season, *await self._podiums(reply, season)
        )
        await reply.post(view, private=False)

    async def _podiums(self, reply: Reply, closed: int | None) -> tuple[Podiums, Names]:
        podiums = await self._seasons.podiums(reply.guild_id, closed)
        people = (leader.user_id for medals in podiums.values() for _, leader in medals)
        return podiums, await names_for(reply, self._services, people)

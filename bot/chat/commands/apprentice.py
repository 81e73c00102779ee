"""`/ttt apprentice`, and the buttons on its answer."""

from bot.chat.interactions.access import check_admin, request_to_play
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.views.apprentice import apprentice_view, confirm_reset_view
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.parts import View
from bot.concurrency.pool import Asker
from bot.errors import Refusal
from bot.i18n import Texts, texts_for
from bot.services import Services


class ApprenticeCard:
    """Shows the apprentice of the server or the DM that it is asked in."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._apprentices = services.apprentices

    def register(self, router: ButtonRouter) -> None:
        router.register(Action.SHARE_APPRENTICE, self._share)
        router.register(Action.ASK_RESET, self._ask_reset)
        router.register(Action.RESET, self._reset)
        router.register(Action.SHOW_APPRENTICE, self._show_again)

    async def show(self, reply: Reply, new_name: str | None) -> None:
        if new_name is not None:
            self._check_admin(reply)
            await self._apprentices.rename(reply.place, reply.guild_id, new_name)
        await reply.post(await self._card(reply, reply.t, private=True))

    async def _share(self, reply: Reply, _: ButtonId) -> None:
        """It may be posted wherever, and by whoever, a game may be started."""
        request = await request_to_play(reply, self._services)
        view = await self._card(reply, texts_for(request.language), private=False)
        await reply.post(view, private=False)

    async def _ask_reset(self, reply: Reply, _: ButtonId) -> None:
        self._check_admin(reply)
        await reply.update(confirm_reset_view(reply.t))

    async def _reset(self, reply: Reply, button: ButtonId) -> None:
        self._check_admin(reply)
        await self._apprentices.reset(reply.place)
        await self._show_again(reply, button)

    async def _show_again(self, reply: Reply, _: ButtonId) -> None:
        await reply.update(await self._card(reply, reply.t, private=True))

    async def _card(self, reply: Reply, t: Texts, *, private: bool) -> View:
        report = await self._apprentices.report(reply.place, reply.user_id)
        png = await self._services.painter.strength(report, Asker(reply.place, reply.user_id))
        is_admin = private and self._is_admin(reply)
        return apprentice_view(t, report, private=private, is_admin=is_admin).with_file(png)

    def _check_admin(self, reply: Reply) -> None:
        """A DM's apprentice belongs to whoever is in that DM."""
        if reply.guild_id:
            check_admin(reply.interaction, self._services.settings)

    def _is_admin(self, reply: Reply) -> bool:
        try:
            self._check_admin(reply)
        except Refusal:
            return False
        return True

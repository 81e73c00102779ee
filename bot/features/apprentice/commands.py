"""`/ttt apprentice`, and the buttons on its answer."""

from dataclasses import dataclass
from functools import partial

from discord.app_commands import Range

from bot.chat.parts import View
from bot.chat.reply import Reply
from bot.chat.writing import check_may_write
from bot.errors import Refusal
from bot.features.apprentice.rules import LONGEST_NAME
from bot.features.apprentice.service import Apprentices
from bot.features.apprentice.views import apprentice_view, confirm_reset_view, strength_chart
from bot.games.access import Access
from bot.i18n import Texts, texts_for
from bot.pictures.painter import Painter


@dataclass(frozen=True)
class ApprenticeCard:
    """Shows the apprentice of the server or the DM that it is asked in."""

    _apprentices: Apprentices
    _access: Access
    _painter: Painter

    async def show(self, reply: Reply, name: Range[str, 1, LONGEST_NAME] | None = None) -> View:
        if name is not None:
            self._check_admin(reply)
            await self._apprentices.rename(reply.place, reply.guild_id, reply.user_id, name)
        return await self.show_again(reply)

    async def show_again(self, reply: Reply, *_: int) -> View:
        return await self._card(reply, reply.t, private=True)

    async def share(self, reply: Reply, *_: int) -> None:
        """Also outside the channels for games, where it may bring new players."""
        await self._access.check_player(request := await reply.caller.request())
        check_may_write(reply.interaction, "ttt apprentice")
        view = await self._card(reply, texts_for(request.language), private=False)
        await reply.post(view, private=False)

    async def ask_reset(self, reply: Reply, *_: int) -> View:
        self._check_admin(reply)
        return confirm_reset_view(reply.t)

    async def reset(self, reply: Reply, *_: int) -> View:
        self._check_admin(reply)
        await self._apprentices.reset(reply.place)
        return await self.show_again(reply)

    async def _card(self, reply: Reply, t: Texts, *, private: bool) -> View:
        profile = await self._apprentices.profile(reply.place, reply.asker)
        chart = partial(strength_chart, profile.history, profile.age)
        is_admin = private and self._is_admin(reply)
        view = apprentice_view(t, profile, private=private, is_admin=is_admin)
        return view.with_file(await self._painter.paint(chart, reply.asker))

    def _check_admin(self, reply: Reply) -> None:
        """A DM's apprentice belongs to whoever is in that DM."""
        if reply.guild_id:
            reply.caller.check_admin()

    def _is_admin(self, reply: Reply) -> bool:
        try:
            self._check_admin(reply)
        except Refusal:
            return False
        return True

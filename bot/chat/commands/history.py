"""`/ttt history`, and the replays that it offers."""

from bot.chat.interactions.access import request_to_play
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.history import history_view, replay_view
from bot.chat.views.parts import View
from bot.errors import Refusal
from bot.i18n import Texts, texts_for
from bot.services import Services
from bot.services.moves import asker


class History:
    """Shows people only their own games, since one may be from a channel that others cannot see."""

    def __init__(self, services: Services) -> None:
        self._services = services

    def register(self, router: ButtonRouter) -> None:
        router.register(Action.HISTORY, self._turn_page)
        router.register(Action.REPLAY, self._show_replay)
        router.register(Action.SHARE_REPLAY, self._share)

    async def view(self, reply: Reply, page: int = 0) -> View:
        games = await self._services.records.history(reply.user_id, reply.guild_id, page)
        return history_view(reply.t, reply.user_id, games)

    async def _turn_page(self, reply: Reply, button: ButtonId) -> None:
        await reply.update(await self.view(reply, button.value))

    async def _show_replay(self, reply: Reply, button: ButtonId) -> None:
        await reply.post(await self._replay(reply, reply.t, button.subject, private=True))

    async def _share(self, reply: Reply, button: ButtonId) -> None:
        t = texts_for((await request_to_play(reply, self._services)).language)
        await reply.post(await self._replay(reply, t, button.subject, private=False), private=False)

    async def _replay(self, reply: Reply, t: Texts, game_id: int, *, private: bool) -> View:
        game = await self._services.turns.get(game_id)
        game.mark_of(reply.user_id)
        game.check_over()
        if game.guild_id != reply.guild_id or not game.moves:
            raise Refusal("unknown_button")
        gif = await self._services.painter.replay(game, asker(game, reply.user_id))
        return replay_view(t, game, gif, private=private)

"""`/ttt puzzle`, and the buttons on its answer."""

from bot.chat.interactions.access import request_to_play
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.parts import View
from bot.chat.views.puzzle import puzzle_view, shared_result_view
from bot.domain.request import Request
from bot.errors import Refusal
from bot.i18n import texts_for
from bot.services import Services
from bot.services.puzzles import PuzzleCard


class DailyPuzzle:
    """Its buttons name only the day, so each acts on the attempt of whoever clicks."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._puzzles = services.puzzles

    def register(self, router: ButtonRouter) -> None:
        router.register(Action.PUZZLE, self._open)
        router.register(Action.PUZZLE_CELL, self._cell, free=True)
        router.register(Action.PUZZLE_PICK, self._pick, free=True)
        router.register(Action.PUZZLE_UNPICK, self._pick, free=True)
        router.register(Action.SHARE_PUZZLE, self._share)

    async def view(self, reply: Reply) -> View:
        request = await self._request(reply)
        return await self._view(
            reply, request, await self._puzzles.open(request, self._puzzles.today)
        )

    async def _open(self, reply: Reply, _: ButtonId) -> None:
        await reply.post(await self.view(reply))

    async def _cell(self, reply: Reply, button: ButtonId) -> None:
        request = await self._request(reply)
        shown = await self._puzzles.move(request, button.subject, button.step, button.value)
        await reply.show(await self._view(reply, request, shown))

    async def _pick(self, reply: Reply, button: ButtonId) -> None:
        request = await self._request(reply)
        small = button.value if button.action is Action.PUZZLE_PICK else None
        shown = await self._puzzles.pick(request, button.subject, button.step, small)
        await reply.show(await self._view(reply, request, shown))

    async def _share(self, reply: Reply, button: ButtonId) -> None:
        request = await request_to_play(reply, self._services)
        shown = await self._puzzles.open(request, button.subject)
        if not shown.attempt.is_over:
            raise Refusal("not_over")
        view = shared_result_view(texts_for(request.language), shown, request.settings.colour)
        await reply.post(view, private=False)

    async def _request(self, reply: Reply) -> Request:
        """It is private, so it clutters no channel and may be played in any."""
        return await request_to_play(reply, self._services, anywhere=True)

    async def _view(self, reply: Reply, request: Request, shown: PuzzleCard) -> View:
        names = await self._services.names.of(reply.guild_id, shown.first_solvers)
        return puzzle_view(reply.t, shown, request.settings, names)

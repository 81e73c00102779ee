"""The buttons that explain: Why?, Hint and Review. Their answers are private."""

import io
from collections.abc import Callable

import discord

from bot.chat.reply import Reply
from bot.chat.views.parts import View
from bot.chat.views.reasoning import MOST_MISTAKES, PICTURE, decision_view, review_view
from bot.game import Game
from bot.pictures import decision_picture, mistake_picture
from bot.services import Services
from engine.review import review


class Coach:
    def __init__(self, services: Services) -> None:
        self._games = services.games
        self._brain = services.brain

    async def why(self, reply: Reply, game: Game) -> None:
        board, decision = game.last_decision()
        view = decision_view(reply.t, "why.title", decision)
        await self._post(reply, view, lambda: decision_picture(board, decision))

    async def hint(self, reply: Reply, game: Game) -> None:
        decision = await self._games.hint(game, reply.user_id)
        view = decision_view(reply.t, "why.hint_title", decision)
        await self._post(reply, view, lambda: decision_picture(game.board, decision))

    async def review(self, reply: Reply, game: Game) -> None:
        game.check_over()
        mistakes = await self._brain.compute(game.size, lambda: review(game.moves, game.size))
        if not mistakes:
            await reply.post(review_view(reply.t, game, mistakes, None))
            return
        # Picture the reader's own last mistake: the earlier ones were forgiven.
        own = [m for m in mistakes[-MOST_MISTAKES:] if game.player(m.board.turn) == reply.user_id]
        last = (own or mistakes)[-1]
        view = review_view(reply.t, game, mistakes, last)
        await self._post(reply, view, lambda: mistake_picture(last.board, last.played, last.better))

    async def _post(self, reply: Reply, view: View, paint: Callable[[], bytes]) -> None:
        png = await self._brain.paint(paint)
        await reply.post(view, files=[discord.File(io.BytesIO(png), PICTURE)])

"""The buttons that explain: Why?, Hint and Review."""

import io

import discord

from bot.chat.interactions.reply import Reply
from bot.chat.views.buttons import ButtonId
from bot.chat.views.parts import View
from bot.chat.views.reasoning import MOST_MISTAKES, PICTURE, decision_view, review_view
from bot.domain.game import Game
from bot.services import Services


class Coach:
    """Answers each of them privately, with a picture and the same facts in words."""

    def __init__(self, services: Services) -> None:
        self._turns = services.turns
        self._moves = services.moves
        self._painter = services.painter

    async def why(self, reply: Reply, _: ButtonId, game: Game) -> None:
        board, decision = game.last_decision()
        view = decision_view(reply.t, "why.title", decision)
        await _post(reply, view, await self._painter.decision(board, decision))

    async def hint(self, reply: Reply, _: ButtonId, game: Game) -> None:
        decision = await self._turns.hint(game, reply.user_id)
        view = decision_view(reply.t, "why.hint_title", decision)
        await _post(reply, view, await self._painter.decision(game.board, decision))

    async def review(self, reply: Reply, _: ButtonId, game: Game) -> None:
        game.check_over()
        mistakes = await self._moves.review(game)
        if not mistakes:
            await reply.post(review_view(reply.t, game, mistakes, None))
            return
        # The picture shows the reader's own last mistake, since the earlier ones were forgiven.
        own = [m for m in mistakes[-MOST_MISTAKES:] if game.player(m.board.turn) == reply.user_id]
        last = (own or mistakes)[-1]
        view = review_view(reply.t, game, mistakes, last)
        await _post(reply, view, await self._painter.mistake(last))


async def _post(reply: Reply, view: View, png: bytes) -> None:
    await reply.post(view, files=[discord.File(io.BytesIO(png), PICTURE)])

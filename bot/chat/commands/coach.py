"""The buttons that explain: Why?, Hint and Review."""

from bot.chat.board_updater import BoardUpdater
from bot.chat.interactions.reply import Reply
from bot.chat.views.buttons import ButtonId
from bot.chat.views.reasoning import MOST_MISTAKES, hint_view, review_view, why_view
from bot.domain.game import Game
from bot.services import Services
from bot.services.moves import asker


class Coach:
    """Answers each of them privately, with a picture and the same facts in words."""

    def __init__(self, services: Services, boards: BoardUpdater) -> None:
        self._turns = services.turns
        self._moves = services.moves
        self._painter = services.painter
        self._boards = boards

    async def why(self, reply: Reply, _: ButtonId, game: Game) -> None:
        board, decision = game.last_decision()
        png = await self._painter.decision(board, decision, asker(game, reply.user_id))
        await reply.post(why_view(reply.t, decision), png=png)

    async def hint(self, reply: Reply, _: ButtonId, game: Game) -> None:
        helped, decision = await self._turns.hint(game, reply.user_id)
        png = await self._painter.decision(game.board, decision, asker(game))
        if not game.helped and not game.reachable:
            # The board has to say so now, and here only a click can edit it.
            await self._boards.update(reply, helped)
        await reply.post(hint_view(reply.t, decision), png=png)

    async def review(self, reply: Reply, _: ButtonId, game: Game) -> None:
        game.check_over()
        mistakes = await self._moves.review(game, reply.user_id)
        if not mistakes:
            await reply.post(review_view(reply.t, game, mistakes, None))
            return
        # The picture shows the reader's own last mistake, since the earlier ones were forgiven.
        own = [m for m in mistakes[-MOST_MISTAKES:] if game.player(m.board.turn) == reply.user_id]
        last = (own or mistakes)[-1]
        png = await self._painter.mistake(last, asker(game, reply.user_id))
        await reply.post(review_view(reply.t, game, mistakes, last), png=png)

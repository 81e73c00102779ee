"""The buttons that explain: Why?, Hint and Review, and those on their answers."""

from bot.chat.board_updater import BoardUpdater
from bot.chat.interactions.reply import Reply
from bot.chat.views.buttons import ButtonId
from bot.chat.views.parts import View
from bot.chat.views.reasoning import figures_view, hint_view, why_view
from bot.chat.views.review import review_view
from bot.domain.game import Game
from bot.errors import Refusal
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
        await reply.post(why_view(reply.t, game, board, decision).with_file(png))

    async def hint(self, reply: Reply, _: ButtonId, game: Game) -> None:
        helped, decision = await self._turns.hint(game, reply.user_id)
        png = await self._painter.move(game.board, asker(game), advised=decision.move)
        if not game.helped and not game.reachable:
            # The board has to say so now, and here only a click can edit it.
            await self._boards.update(reply, helped)
        await reply.post(hint_view(reply.t, game, decision).with_file(png))

    async def figures(self, reply: Reply, button: ButtonId, game: Game) -> None:
        board, decision = await self._turns.hint_again(game, reply.user_id, ply=button.step)
        png = await self._painter.decision(board, decision, asker(game))
        await reply.update(figures_view(reply.t, game, board, decision).with_file(png))

    async def review(self, reply: Reply, _: ButtonId, game: Game) -> None:
        await reply.post(await self._review(reply, game, None))

    async def review_step(self, reply: Reply, button: ButtonId, game: Game) -> None:
        await reply.update(await self._review(reply, game, button.step))

    async def _review(self, reply: Reply, game: Game, ply: int | None) -> View:
        game.check_over()
        if (ply or 0) >= len(game.moves):
            raise Refusal("unknown_button")
        review = await self._moves.review(game, reply.user_id)
        if ply is None:  # It opens at the reader's last mistake, since earlier ones were forgiven.
            own = [m for m in review.mistakes if game.player(m.board.turn) == reply.user_id]
            ply = max((mistake.board.ply for mistake in own or review.mistakes), default=0)
        mistake = review.mistake_at(ply)
        png = await self._painter.move(
            game.board_after(ply),
            asker(game, reply.user_id),
            played=game.moves[ply],
            advised=mistake.better if mistake else None,
            chances=review.chances,
        )
        return review_view(reply.t, game, review, ply).with_file(png)

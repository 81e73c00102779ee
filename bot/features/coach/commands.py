"""What the coach's buttons do."""

from dataclasses import dataclass

from bot import pictures
from bot.boards.updater import Boards
from bot.chat.parts import View
from bot.chat.reply import Reply
from bot.chat.writing import check_may_write
from bot.errors import Refusal
from bot.features.coach import views
from bot.features.coach.reading import Reading
from bot.features.coach.review import review_view
from bot.features.coach.service import Coach
from bot.games.game import Game
from bot.pictures.painter import Painter


@dataclass(frozen=True)
class Answers:
    """Each explanation is private, with a picture and the same facts in words."""

    _coach: Coach
    _painter: Painter
    _boards: Boards

    async def why(self, reply: Reply, game: Game, *_: int) -> Game | None:
        if game.helped and not game.reasoning:  # The message shows a move that was taken back.
            return game
        board, decision = await self._coach.why(game, reply.user_id)
        png = await self._painter.paint(
            lambda: pictures.decision_picture(board, decision), reply.asker
        )
        await reply.post(views.why_view(reply.t, game, board, decision).with_file(png))
        return None

    async def hint(self, reply: Reply, game: Game, *_: int) -> None:
        helped, decision = await self._coach.hint(game, reply.user_id)
        png = await self._painter.paint(
            lambda: pictures.move_picture(game.board, None, decision.move), reply.asker
        )
        if not game.helped and not game.post.editable:
            # The board has to say so now, and here only a click can edit it.
            await self._boards.update(reply, helped)
        view = views.hint_view(reply.t, game._replace(helped=True), decision)
        await reply.post(view.with_file(png))

    async def figures(self, reply: Reply, game: Game, ply: int, sealed: int) -> View:
        board, decision = await self._coach.hint_again(game, reply.user_id, ply, sealed)
        png = await self._painter.paint(
            lambda: pictures.decision_picture(board, decision), reply.asker
        )
        return views.figures_view(reply.t, game, board, decision).with_file(png)

    async def undo(self, reply: Reply, game: Game, ply: int, sealed: int) -> Game:
        return await self._coach.undo(game, reply.user_id, ply, sealed)

    async def review(self, reply: Reply, game: Game, *_: int) -> None:
        _check_may_see(reply, game)
        reading = await self._coach.review(game, reply.user_id)
        await reply.post(await self._step(reply, reading, reading.opens_at))

    async def review_step(self, reply: Reply, game: Game, ply: int, _: int) -> View:
        _check_may_see(reply, game)
        return await self._step(reply, await self._coach.review(game, reply.user_id), ply)

    async def retry(self, reply: Reply, game: Game, ply: int, _: int) -> None:
        _check_may_see(reply, game)
        check_may_write(reply.interaction, "ttt history")
        new = await self._coach.retry(game, await reply.caller.request(), ply)
        await self._boards.post_new(reply, new)

    async def _step(self, reply: Reply, reading: Reading, ply: int) -> View:
        game, review, side, steps = reading
        if ply not in steps:
            raise Refusal("unknown_button")
        better = mistake.better if (mistake := review.mistake_at(ply)) else None
        board, chances = game.board_after(ply), review.chances_of(side)
        png = await self._painter.paint(
            lambda: pictures.move_picture(board, game.moves[ply], better, chances, side),
            reply.asker,
        )
        return review_view(reply.t, reading, ply).with_file(png)


def _check_may_see(reply: Reply, game: Game) -> None:
    """Its players may from anywhere in its server, and others only where its board was."""
    if reply.channel_id != game.post.channel_id:
        game.mark_of(reply.user_id)

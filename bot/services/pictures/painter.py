"""Painting pictures off the event loop."""

from collections.abc import Sequence
from functools import partial

from bot.concurrency.pool import Asker, Pool
from bot.domain.apprentice import Report
from bot.domain.game import Game
from bot.domain.history import Day
from bot.services.pictures.boards import decision_picture, move_picture
from bot.services.pictures.charts import activity_chart, strength_chart
from bot.services.pictures.replay import replay_gif
from engine import Decision
from engine.position import Position


class Painter:
    """Makes pictures in threads of its own, because one takes far longer than a 3×3 move."""

    def __init__(self) -> None:
        self._pool = Pool("pictures", workers=1, lanes=2)

    async def decision(self, board: Position, decision: Decision, asker: Asker) -> bytes:
        return await self._pool.run(partial(decision_picture, board, decision), asker)

    async def move(
        self,
        board: Position,
        asker: Asker,
        *,
        played: int | None = None,
        advised: int | None,
        chances: Sequence[float] = (),
    ) -> bytes:
        return await self._pool.run(partial(move_picture, board, played, advised, chances), asker)

    async def strength(self, report: Report, asker: Asker) -> bytes:
        return await self._pool.run(partial(strength_chart, report.history, report.age), asker)

    async def activity(self, days: Sequence[Day], asker: Asker) -> bytes:
        return await self._pool.run(partial(activity_chart, days), asker)

    async def replay(self, game: Game, asker: Asker) -> bytes:
        """This is dozens of pictures, so it has a lane in which it holds up no single one."""
        job = partial(replay_gif, game.variant.start, game.moves)
        return await self._pool.run(job, asker, lane=1)

    def close(self) -> None:
        self._pool.close()

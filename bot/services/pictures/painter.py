"""Painting pictures off the event loop."""

from collections.abc import Sequence
from functools import partial

from bot.concurrency.pool import Asker, Pool
from bot.domain.apprentice import Report
from bot.services.pictures.boards import decision_picture, move_picture
from bot.services.pictures.charts import strength_chart
from engine import Decision
from engine.position import Position


class Painter:
    """Makes PNGs in a thread of its own, because one takes far longer than a 3×3 move."""

    def __init__(self) -> None:
        self._pool = Pool("pictures", workers=1)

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

    def close(self) -> None:
        self._pool.close()

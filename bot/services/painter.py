"""Painting pictures off the event loop."""

from functools import partial

from bot.concurrency.pool import Asker, Pool
from bot.services.pictures import decision_picture, mistake_picture
from engine import Decision
from engine.evaluation.review import Mistake
from engine.position import Position


class Painter:
    """Makes PNGs in a thread of its own, because one takes far longer than a 3×3 move."""

    def __init__(self) -> None:
        self._pool = Pool("pictures", workers=1)

    async def decision(self, board: Position, decision: Decision, asker: Asker) -> bytes:
        return await self._pool.run(partial(decision_picture, board, decision), asker)

    async def mistake(self, mistake: Mistake, asker: Asker) -> bytes:
        return await self._pool.run(partial(mistake_picture, mistake), asker)

    def close(self) -> None:
        self._pool.close()

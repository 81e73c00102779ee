"""Painting pictures off the event loop."""

from functools import partial

from bot.concurrency.pool import Pool
from bot.services.pictures import decision_picture, mistake_picture
from engine import Decision
from engine.evaluation.review import Mistake
from engine.position import Position

MOST_WAITING = 40


class Painter:
    """Makes PNGs in a thread of its own, because one takes far longer than a 3×3 move."""

    def __init__(self) -> None:
        self._pool = Pool("pictures", 1, MOST_WAITING)

    async def decision(self, board: Position, decision: Decision) -> bytes:
        return await self._pool.run(partial(decision_picture, board, decision))

    async def mistake(self, mistake: Mistake) -> bytes:
        return await self._pool.run(partial(mistake_picture, mistake))

    def close(self) -> None:
        self._pool.close()

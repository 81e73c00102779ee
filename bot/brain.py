"""The current log, and the threads that think with it."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from bot.batch import Batch
from bot.errors import DamagedLogError, SetupError
from bot.pool import Pool
from bot.settings import Settings
from bot.store import Store
from bot.store.logs import LogInfo
from engine import Board, SelfPlayLog, choose_move
from engine.board import IN_A_ROW
from engine.decision import Decision
from engine.errors import EngineError
from engine.network import Backend, resolve

T = TypeVar("T")

logger = logging.getLogger(__name__)

MOST_WAITING = {3: 400, 5: 60}
"""Moves that may queue for each board: a few seconds of work at most."""
NUMPY_NOTICE = "FANN is not in use: the same network runs on NumPy, more slowly."


class Snapshot(NamedTuple):
    log: SelfPlayLog
    info: LogInfo


def backend_for(settings: Settings) -> Backend:
    try:
        return resolve(settings.network)
    except EngineError:
        raise SetupError(
            "TTT_NETWORK is fann, but fann2 is not installed. "
            "Run ./run to install it, or set TTT_NETWORK=auto."
        ) from None


def _attempt(job: Callable[[], T]) -> T | Exception:
    """One move's failure must not fail the others in its batch."""
    try:
        return job()
    except Exception as error:
        return error


class Brain:
    def __init__(self, settings: Settings, store: Store, now: Callable[[], int]) -> None:
        self.backend = backend_for(settings)
        self._games = settings.self_play_games
        self._store = store
        self._now = now
        self._snapshots: dict[int, Snapshot] = {}
        self._loading = {size: asyncio.Lock() for size in IN_A_ROW}
        # A pool for each board, so that slow 5×5 moves never queue in front of 3×3 ones.
        self._pools = {
            size: Pool(f"ai-{size}x{size}", settings.workers, waiting)
            for size, waiting in MOST_WAITING.items()
        }
        self._painter = Pool("pictures", 1, most_waiting=40)
        self._quick_moves: Batch[Callable[[], Decision], Decision | Exception] = Batch(
            lambda jobs: self.compute(3, lambda: [_attempt(job) for job in jobs])
        )

    async def snapshot(
        self, size: int, progress: Callable[[int], None] = lambda played: None
    ) -> Snapshot:
        """The log for this board: loaded on first use, and played first if there is none."""
        if size not in self._snapshots:
            async with self._loading[size]:
                if await self._store.logs.info(size) is None:
                    log = await asyncio.to_thread(
                        SelfPlayLog.generate, self._games, size=size, progress=progress
                    )
                    await self._save(log, replace=False)
                await self._load(size)
        return self._snapshots[size]

    async def refresh(self) -> None:
        """Pick up any log that another process has stored."""
        for size in list(self._snapshots):
            async with self._loading[size]:
                await self._load(size)

    async def publish(self, log: SelfPlayLog) -> None:
        """Store `log` and swap it in. Moves under way finish on the log they started with."""
        async with self._loading[log.size]:
            await self._save(log, replace=True)

    async def decide(self, board: Board, level: str, seed: int) -> Decision:
        log = (await self.snapshot(board.size)).log
        job = partial(choose_move, board, log, level, seed, network=self.backend)
        if board.size != 3 or level == "classic":
            return await self.compute(board.size, job)
        outcome = await self._quick_moves(job)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def compute(self, size: int, job: Callable[[], T]) -> T:
        return await self._pools[size].run(job)

    async def paint(self, job: Callable[[], bytes]) -> bytes:
        """A picture takes far longer than a 3×3 move, so it must not queue with them."""
        return await self._painter.run(job)

    def close(self) -> None:
        for pool in (*self._pools.values(), self._painter):
            pool.close()

    async def _save(self, log: SelfPlayLog, *, replace: bool) -> None:
        packed = await asyncio.to_thread(log.pack)
        if info := await self._store.logs.save(log, packed, self._now(), replace=replace):
            self._snapshots[log.size] = Snapshot(log, info)

    async def _load(self, size: int) -> None:
        current = self._snapshots.get(size)
        if current and current.info == await self._store.logs.info(size):
            return
        info, packed = await self._store.logs.load(size)
        try:
            log = await asyncio.to_thread(SelfPlayLog.unpack, packed, size)
        except EngineError:
            raise DamagedLogError(
                f"The stored {size}×{size} log is damaged. "
                f"Replace it with: tictactoe train --board {size}x{size}"
            ) from None
        self._snapshots[size] = Snapshot(log, info)
        logger.info("Loaded the %d×%d log of %d games", size, size, len(log))

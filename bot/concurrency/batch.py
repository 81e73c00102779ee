"""Sharing one trip to another thread among everyone who is waiting for it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from bot.errors import Refusal, StoreError

Item = TypeVar("Item")
Result = TypeVar("Result")

LONGEST_HOLD = 0.1
"""A batch that is stuck holds up the next for at most this many seconds."""


class Batch(Generic[Item, Result]):
    """Calls that arrive while one batch is under way go together in the next.

    A call on its own waits for nothing. Under load, handing the GIL to a thread and back costs
    more than the work that is done there, so the busier the bot, the cheaper each click gets.
    """

    def __init__(self, run: Callable[[list[Item]], Awaitable[Sequence[Result]]]) -> None:
        """`run` gives one result for each item. If it raises, it must have had no effect."""
        self._run = run
        self._waiting: dict[asyncio.Future[Result], Item] = {}
        self._under_way: set[asyncio.Task[None]] = set()
        self._next: asyncio.Handle | None = None

    def __call__(self, item: Item) -> Awaitable[Result]:
        loop = asyncio.get_running_loop()
        future: asyncio.Future[Result] = loop.create_future()
        if not self._waiting:
            busy = bool(self._under_way)
            self._next = (
                loop.call_later(LONGEST_HOLD, self._send) if busy else loop.call_soon(self._send)
            )
        self._waiting[future] = item
        return future

    def _send(self) -> None:
        if self._next:
            self._next.cancel()
        batch = {future: item for future, item in self._waiting.items() if not future.cancelled()}
        self._waiting.clear()
        if batch:
            task = asyncio.create_task(self._answer(batch))
            self._under_way.add(task)
            task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._under_way.remove(task)
        self._send()

    async def _answer(self, batch: dict[asyncio.Future[Result], Item]) -> None:
        try:
            results = await self._run(list(batch.values()))
            for future, result in zip(batch, results, strict=True):
                if not future.done():
                    future.set_result(result)
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, Refusal | StoreError):
                # One bad item must not fail the others, so each is tried on its own.
                for future, item in batch.items():
                    await self._answer({future: item})
            for future in batch:
                if not future.done():
                    future.set_exception(error)
        finally:
            for future in batch:
                future.cancel()  # If the batch itself was cancelled, nobody is left waiting.

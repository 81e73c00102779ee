"""The stored queue of boards that are due an edit."""

from collections.abc import Callable

from bot.metrics import QUEUED_EDITS
from bot.services.clock import Clock
from bot.store import Store

MOST_PLACES = 1000


class Redraws:
    """Says what is in the queue, and tells whoever sends the edits when there is more."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._queue = store.redraws
        self._clock = clock
        self._listeners: list[Callable[[], None]] = []

    def listen(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def announce(self) -> None:
        for listener in self._listeners:
            listener()

    async def due(self) -> dict[int, int]:
        """The next game to redraw in each server or DM."""
        return await self._queue.heads(self._clock.now(), MOST_PLACES)

    async def next_due(self, after: int) -> int | None:
        return await self._queue.next_due(after)

    async def measure(self) -> None:
        QUEUED_EDITS.set(await self._queue.count_due(self._clock.now()))

    async def drop(self, game_id: int) -> None:
        """Take a game out of the queue without saving the rest of it."""
        await self._queue.drop(game_id)

"""Remembering which boards no longer show their game."""

from collections.abc import Callable

from bot.store import Store

RETRY_AFTER = 60


class Redraws:
    """The stored list of boards to draw again."""

    def __init__(self, store: Store, now: Callable[[], int]) -> None:
        self._table = store.games
        self._now = now

    async def request(self, game_id: int) -> None:
        await self._table.mark_stale(game_id, self._now())

    async def claim(self, limit: int) -> tuple[list[int], int]:
        """Games to redraw, and the time when each comes up again unless `done` is called."""
        retry_at = self._now() + RETRY_AFTER
        return await self._table.claim_stale(self._now(), retry_at, limit), retry_at

    async def done(self, game_id: int, retry_at: int) -> None:
        await self._table.mark_fresh(game_id, retry_at)

"""Ending the games whose time is up."""

import asyncio
import logging

from bot.domain.game import Game
from bot.errors import Refusal, StoreError
from bot.services.clock import Clock
from bot.services.turns import Turns
from bot.services.uptime import Uptime
from bot.store import Store

logger = logging.getLogger(__name__)

CHECK_EVERY = 10
LOOK_TIME = 2
"""At a duel's deadline, the queue of edits gets at least this long to find its board deleted."""
DUELS_AT_ONCE = 50
OTHERS_AT_ONCE = 10


class Deadlines:
    """Gives out the results of time. It never talks to Discord, so it never waits for it."""

    def __init__(self, store: Store, turns: Turns, uptime: Uptime, clock: Clock) -> None:
        self._table = store.games
        self._turns = turns
        self._uptime = uptime
        self._clock = clock
        self._last_check: int | None = None

    async def enforce(self, game: Game) -> Game:
        """The game, ended if its time is up."""
        now = self._clock.now()  # The shard is known to have been up until then, and no later.
        if not game.is_overdue(now) or not await self._uptime.is_up(game.guild_id):
            return game
        game = await self._turns.get(game.id)  # It may just have been given time back.
        beaten = await self._turns.is_beaten(game)
        return await self._turns.change(
            game, lambda game: game.timed_out(now, beaten=beaten), redraw=True
        )

    async def end_duels(self) -> None:
        """End those that the queue of edits has not, whatever is holding it up."""
        now = self._clock.now()
        # If this check is late then so is the queue, which keeps its chance to look.
        on_time = min(now, (self._last_check or now) + CHECK_EVERY)
        self._last_check = now
        await self._end_overdue(on_time - LOOK_TIME, DUELS_AT_ONCE, duels=True)

    async def end_others(self) -> None:
        """End invitations and idle games. Judging those takes thought, so duels do not wait."""
        await self._end_overdue(self._clock.now(), OTHERS_AT_ONCE, duels=False)

    async def _end_overdue(self, due: int, at_once: int, *, duels: bool) -> None:
        still_open = 0
        while games := await self._table.overdue(due, duels=duels, skip=still_open, limit=at_once):
            still_open += (await asyncio.gather(*map(self._try_to_end, games))).count(False)

    async def _try_to_end(self, game: Game) -> bool:
        """One game's trouble never stops the others."""
        try:
            return (await self.enforce(game)).ending is not None
        except Refusal as refusal:
            logger.warning("Game %d has to wait to be ended: %s", game.id, refusal)
        except StoreError:
            raise
        except Exception:
            logger.exception("Could not end game %d", game.id)
        return False

"""Working through the queue of edits, at a pace that Discord allows and fairly between servers."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, NamedTuple, TypeVar

import discord

from bot.chat.background.chore import Chore
from bot.chat.background.delivery import Delivery
from bot.chat.background.messenger import Messenger
from bot.chat.background.tournament_delivery import TournamentDelivery
from bot.chat.board_updater import BoardUpdater
from bot.chat.failures import UNKNOWN_MESSAGE, UNREACHABLE, brief, code_of
from bot.concurrency.pace import Pace
from bot.domain.game import Game
from bot.errors import Refusal, StoreError
from bot.services import Services

logger = logging.getLogger(__name__)

T = TypeVar("T")

LOOK_EVERY = 10
MOST_AT_ONCE = 40
CHECK_TIMEOUT = 5
COUNTS_TOWARDS_A_BAN = (401, 403, 429)


class _Job(NamedTuple):
    kind: str
    id: int
    deliver: Callable[[int], Awaitable[None]]


class EditSender:
    """Sends every edit and notice that has no click behind it. A server has one under way at most.

    Nothing here cancels a request, except at shutdown: `request_deadlines` says why.
    """

    def __init__(self, client: discord.Client, services: Services, boards: BoardUpdater) -> None:
        self.chore = Chore(self._start_what_is_due, LOOK_EVERY)
        self._redraws = services.redraws
        self._clock = services.clock
        self._pace = Pace(services.clock.now, lambda: services.uptime.share)
        self.messenger = Messenger(client, self._pace)
        self._delivery = Delivery(client, services, boards, self.messenger)
        self._tournaments = services.tournaments
        self._tournament_delivery = TournamentDelivery(services, self.messenger)
        self._busy_places: set[int] = set()
        self._tasks: set[asyncio.Task[Any]] = set()
        services.redraws.listen(self.chore.wake)

    async def finds_board(self, game: Game) -> bool:
        """Whether the game's message is playable. A click is waiting, so this is not queued."""
        check = self._spawn(self._delivery.finds_board(game))
        await asyncio.wait([check], timeout=CHECK_TIMEOUT)
        return check.done() and check.result()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _start_what_is_due(self) -> float:
        """Gives the seconds until there can be more to start."""
        now = self._clock.now()
        if not self._pace.has_room:
            return self._clock.until(now + 1)
        busy = set(self._busy_places)  # What is read about these may be out of date.
        due = {place: job for place, job in (await self._due()).items() if place not in busy}
        for place in self._pace.in_turn(list(due)):
            if not self._pace.has_room or len(self._busy_places) >= MOST_AT_ONCE:
                break
            for _ in due[place]:
                self._pace.count(place)
            self._busy_places.add(place)
            self._spawn(self._send(place, due.pop(place)))
        soonest = now + 1 if due else await self._redraws.next_due(after=now)
        return min(self._clock.until(soonest), LOOK_EVERY) if soonest else LOOK_EVERY

    async def _due(self) -> dict[int, list[_Job]]:
        """For each place, its next game and its next tournament, so that neither starves."""
        due = defaultdict[int, list[_Job]](list)
        for place, game_id in (await self._redraws.due()).items():
            due[place].append(_Job("game", game_id, self._delivery.deliver))
        for place, each in (await self._tournaments.due()).items():
            due[place].append(_Job("tournament", each, self._tournament_delivery.deliver))
        return due

    async def _send(self, place: int, jobs: list[_Job]) -> None:
        try:
            for job in jobs:
                await self._try(place, job)
        finally:
            self._busy_places.discard(place)
            self.chore.wake()

    async def _try(self, place: int, job: _Job) -> None:
        try:
            await job.deliver(job.id)
        except UNREACHABLE as error:
            logger.info("Could not redraw %s %d: %s", job.kind, job.id, brief(error))
            if code_of(error) != UNKNOWN_MESSAGE:
                status = error.status if isinstance(error, discord.HTTPException) else None
                self._pace.failed(place, refused=status in COUNTS_TOWARDS_A_BAN)
        except (Refusal, StoreError) as error:
            logger.warning("Redrawing %s %d has to wait: %s", job.kind, job.id, error)
            self._pace.failed(place, refused=False)
        except Exception:
            logger.exception("Could not redraw %s %d", job.kind, job.id)
            self._pace.failed(place, refused=False)

    def _spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

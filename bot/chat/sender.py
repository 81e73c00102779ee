"""Speaking unasked: working through the outbox, at a pace that is allowed and fair to all."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Final, TypeVar

import discord

from bot.chat.failures import (
    DMS_TOO_FAST,
    UNKNOWN_MESSAGE,
    UNREACHABLE,
    DmMustWaitError,
    brief,
    code_of,
    will_pass,
)
from bot.chat.job import Job
from bot.chat.parts import View
from bot.chat.reply import only
from bot.clock import Clock
from bot.concurrency.pace import Pace
from bot.errors import Refusal, StoreError
from bot.games.outbox import Chores, Due, Outbox, Posts

logger = logging.getLogger(__name__)

NONCE_LASTS = 120
"""Discord remembers a nonce for "a few minutes", and this many seconds are safely within that."""
CLOCKS_DIFFER_BY = 30
LONGEST_QUIET_MINUTES: Final = 10080
"""A week is the longest that Discord leaves a quiet thread open."""


@dataclass(frozen=True)
class Messenger:
    """Only a failure that is worth another try is raised.

    Discord drops a second message with the same nonce, so trying again is safe.
    """

    client: discord.Client
    _pace: Pace

    async def post(self, channel_id: int, view: View, nonce: str, *ping: int | None) -> int | None:
        """Gives the message's ID, or None if Discord will not have it there."""
        channel = self.client.get_partial_messageable(channel_id)
        try:
            return (await channel.send(view=view, allowed_mentions=only(*ping), nonce=nonce)).id
        except UNREACHABLE as error:
            self._give_up_or_raise(error)
            return None

    async def find(self, channel_id: int, view: View, sent_at: int) -> int | None:
        """The ID of a card that may have been posted at about that time, by its first line."""
        channel = self.client.get_partial_messageable(channel_id)
        wanted = _first_line(view.to_components())
        since = datetime.fromtimestamp(sent_at - CLOCKS_DIFFER_BY, UTC)
        try:
            async for message in channel.history(after=since):
                is_own = message.author == self.client.user and not message.interaction_metadata
                if is_own and _first_line(box.to_dict() for box in message.components) == wanted:
                    return message.id
        except UNREACHABLE as error:
            self._give_up_or_raise(error)
        return None

    async def dm(self, user_id: int, view: View, nonce: str) -> tuple[int, int] | None:
        """Gives the IDs of the channel and the message, or None if the person takes no DMs."""
        if not self._pace.take_dm():
            raise DmMustWaitError
        try:
            channel = await self.client.create_dm(discord.Object(user_id))
        except UNREACHABLE as error:
            self._give_up_or_raise(error)
            return None
        message_id = await self.post(channel.id, view, nonce)
        return (channel.id, message_id) if message_id else None

    async def delete(self, channel_id: int, message_id: int) -> None:
        message = self.client.get_partial_messageable(channel_id).get_partial_message(message_id)
        try:
            await message.delete()
        except UNREACHABLE as error:
            self._give_up_or_raise(error)

    async def edit(self, channel_id: int, message_id: int, view: View) -> Exception | None:
        """Gives the error, if Discord will not have it."""
        message = self.client.get_partial_messageable(channel_id).get_partial_message(message_id)
        try:
            await message.edit(view=view, attachments=view.files(), allowed_mentions=only())
        except UNREACHABLE as error:
            self._give_up_or_raise(error)
            return error
        return None

    async def start_thread(self, message: discord.PartialMessage, name: str) -> Exception | None:
        """Gives any refusal, even one that will pass: the limit on new threads can last minutes."""
        try:
            await message.create_thread(name=name, auto_archive_duration=LONGEST_QUIET_MINUTES)
        except discord.HTTPException as error:
            self._give_up(error)
            return error
        return None

    def _give_up_or_raise(self, error: Exception) -> None:
        if code_of(error) == DMS_TOO_FAST:
            self._pace.hold_dms()
        if will_pass(error):
            raise error
        self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        logger.info("Discord refused a message: %s", brief(error))
        if isinstance(error, discord.Forbidden):
            self._pace.count_refusal()


def _first_line(boxes: Iterable[Mapping[str, Any]]) -> str | None:
    parts = (part for box in boxes for part in box.get("components", ()))
    return next((part["content"].partition("\n")[0] for part in parts if "content" in part), None)


T = TypeVar("T")

LOOK_EVERY = 10
MOST_AT_ONCE = 40
PART_THAT_CAN_WAIT = 0.8
"""The rest of the pace is kept free, so that a game's edit need not wait for the next second."""
FEW_AT_ONCE = 8
"""What can wait starts only with fewer under way, or a game's saves would queue behind theirs."""
COUNTS_TOWARDS_A_BAN = (401, 403, 429)


class Sender:
    """Sends every edit and notice that has no click behind it. A server has one under way at most.

    Nothing here cancels a request, except at shutdown: `request_deadlines` says why.
    """

    def __init__(self, outbox: Outbox, pace: Pace, clock: Clock) -> None:
        self.job = Job(self._start_what_is_due, LOOK_EVERY)
        self._outbox = outbox
        self._pace = pace
        self._clock = clock
        self._busy_places: set[int] = set()
        self._tasks: set[asyncio.Task[Any]] = set()
        outbox.wake = self.job.wake

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run a request that only shutdown may cancel."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _start_what_is_due(self) -> float:
        """Gives the seconds until there can be more to start."""
        now = self._clock.now()
        is_done = await self._start(self._outbox.due, 1, MOST_AT_ONCE)
        is_done &= await self._start(self._outbox.due_when_free, PART_THAT_CAN_WAIT, FEW_AT_ONCE)
        soonest = await self._outbox.next_due(after=now) if is_done else now + 1
        return min(self._clock.until(soonest), LOOK_EVERY) if soonest else LOOK_EVERY

    async def _start(self, read: Callable[[], Awaitable[Due]], part: float, at_once: int) -> bool:
        """Start what fits in this part of the pace. Gives whether that was all of it."""

        def has_room() -> bool:
            return self._pace.has_room(part) and len(self._busy_places) < at_once

        if not has_room():
            return False
        busy = set(self._busy_places)  # What is read about these may be out of date.
        due = {place: jobs for place, jobs in (await read()).items() if place not in busy}
        for place in self._pace.in_turn(list(due)):
            if not has_room():
                break
            for _ in due[place]:
                self._pace.count(place)
            self._busy_places.add(place)
            self.spawn(self._send(place, due.pop(place)))
        return not due

    async def _send(self, place: int, jobs: list[tuple[Posts | Chores, int]]) -> None:
        try:
            for posts, row_id in jobs:
                await self._try(place, posts, row_id)
        finally:
            self._busy_places.discard(place)
            self.job.wake()

    async def _try(self, place: int, posts: Posts | Chores, row_id: int) -> None:
        try:
            await posts.deliver(row_id)
        except DmMustWaitError:
            logger.debug("A DM about %s %d waits its turn", posts.table, row_id)
        except UNREACHABLE as error:
            logger.info(
                "Could not deliver the post of %s %d: %s", posts.table, row_id, brief(error)
            )
            if code_of(error) != UNKNOWN_MESSAGE:
                status = error.status if isinstance(error, discord.HTTPException) else None
                self._pace.failed(place, refused=status in COUNTS_TOWARDS_A_BAN)
        except (Refusal, StoreError) as error:
            logger.warning("The post of %s %d has to wait: %s", posts.table, row_id, error)
            self._pace.failed(place, refused=False)
        except Exception:
            logger.exception("Could not deliver the post of %s %d", posts.table, row_id)
            self._pace.failed(place, refused=False)

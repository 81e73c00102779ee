"""The demo's time. simcord's clock moves only when it is told to."""

import asyncio
import time
from contextlib import suppress

import simcord
from simcord.preview import Preview

from bot.chat.parts import ButtonId, View, card, row
from bot.chat.reply import Reply
from bot.chat.routing import Button
from bot.client import TicTacToeBot
from bot.clock import DAY, HOUR
from bot.games.outbox import Outbox

TICK = 2
LONGEST_STEP = 30
"""After a long pause, simcord could not play through all the time that was missed."""
TO_NEXT_POST = 0
SKIPS = {TO_NEXT_POST: "To the next post", DAY: "A day", 7 * DAY: "A week"}


class DemoClock:
    """Keeps up with the real time, and has buttons that skip ahead."""

    def __init__(self, env: simcord.Env, bot: TicTacToeBot, channel: simcord.ChannelHandle) -> None:
        self._env = env
        self._outbox = bot.app.part(Outbox)
        self._channel = channel
        self._sending = bot.get_partial_messageable(channel.id)
        self._asked: list[int] = []
        bot.app.listeners.router.add(Button("skip", self._ask))

    async def post_buttons(self) -> None:
        buttons = (ButtonId("skip", seconds).button(label) for seconds, label in SKIPS.items())
        text = f"It is <t:{self._now}:F> in the demo. Skip ahead:"
        self._buttons = await self._sending.send(view=card(text, row(*buttons)))

    async def run(self, page: Preview, turn: asyncio.Lock) -> None:
        """Until the page is closed. It holds `turn` while it moves the clock."""
        env, closed = self._env, asyncio.create_task(page.wait_closed())
        moved_at = time.perf_counter()
        try:
            while not (await asyncio.wait([closed], timeout=TICK))[0]:
                async with turn:
                    requests, now = len(env.http_requests), time.perf_counter()
                    step, moved_at = min(now - moved_at, LONGEST_STEP), now
                    # The page may have just been closed, or a long job may still be running.
                    with suppress(simcord.SetupError, TimeoutError):
                        await env.advance_time(step)
                        while self._asked:
                            await self._skip(self._asked.pop())
                        page.capture_time = env.now()  # "In 3 minutes" counts from this.
                        if len(env.http_requests) > requests:
                            await page.refresh()
        finally:
            closed.cancel()

    @property
    def _now(self) -> int:
        return int(self._env.now().timestamp())

    async def _ask(self, _: Reply, seconds: int, *__: int) -> View:
        """simcord cannot move its clock while it waits for a click to be answered."""
        self._asked.append(min(seconds, max(SKIPS)))
        return card("Skipping ahead…")

    async def _skip(self, seconds: int) -> None:
        """It stops wherever the bot has something to send, so that nothing goes stale."""
        end, posted = self._now + (seconds or max(SKIPS)), self._posted()
        while (now := self._now) < end and (seconds or self._posted() == posted):
            due = await self._outbox.next_due(after=now) or end
            self._env.backend.advance_clock(min(due, end, now + 6 * HOUR) - now)
            await self._env.settle()
        await self._buttons.delete()
        await self.post_buttons()

    def _posted(self) -> int:
        return sum(request.method == "POST" for request in self._env.http_requests)

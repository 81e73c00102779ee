"""Every interaction passes through here, and leaves with an answer."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

import discord

from bot.chat.failures import UNREACHABLE, brief
from bot.chat.interactions.limits import Limits
from bot.chat.interactions.reply import Reply
from bot.chat.views.parts import View
from bot.errors import Refusal, StoreError

logger = logging.getLogger(__name__)

Handler = Callable[[Reply], Awaitable[object]]

DEFER_AFTER = 1.8
"""Of Discord's three seconds, the rest is left for the two trips over the network."""
GRACE = 5.0
"""When the bot stops, interactions under way get this many seconds to finish."""


class InteractionRunner:
    """Runs a handler, defers in time if it is slow, and turns any failure into a sentence."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._closing = False
        self._tasks: set[asyncio.Task[object]] = set()

    async def serve(
        self, interaction: discord.Interaction, handler: Handler, *, private: bool = True
    ) -> None:
        reply = Reply(interaction, private=private)
        loop = asyncio.get_running_loop()
        watchdog = loop.call_later(
            DEFER_AFTER, lambda: self._track(loop.create_task(reply.defer()))
        )
        self._track(asyncio.current_task())
        try:
            if self._closing:
                raise Refusal("restarting")
            with self._limits.admit(reply.user_id, reply.guild_id or reply.channel_id):
                if interaction.type is discord.InteractionType.application_command:
                    self._limits.charge(reply.user_id)
                await handler(reply)
        except Refusal as refusal:
            await reply.tell(refusal.key, **refusal.values)
        except StoreError as error:
            logger.error("%s", error)
            await reply.tell("problem.storage")
        except UNREACHABLE as error:
            logger.warning("Discord did not take an answer: %s", brief(error))
            await reply.tell("problem.discord")
        except Exception:
            logger.exception("Interaction %d failed", interaction.id)
            await reply.tell("problem.unexpected")
        finally:
            watchdog.cancel()

    async def show(
        self, interaction: discord.Interaction, build: Callable[[Reply], Awaitable[View]]
    ) -> None:
        """Answer a command with one private message."""

        async def post(reply: Reply) -> None:
            await reply.post(await build(reply))

        await self.serve(interaction, post)

    async def close(self) -> None:
        """Turn new interactions away, and see the current ones out."""
        self._closing = True
        if self._tasks:
            _, late = await asyncio.wait(self._tasks, timeout=GRACE)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    def _track(self, task: asyncio.Task[object] | None) -> None:
        if task:
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

"""Finding the names for a list of people."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from bot.chat.failures import UNREACHABLE
from bot.chat.interactions.reply import Reply
from bot.errors import StoreError
from bot.services import Services

WAIT = 1
"""After this many seconds, the list goes out with a mention for whoever is still unknown."""

_fetches: set[asyncio.Task[None]] = set()


async def names_for(
    reply: Reply, services: Services, people: Iterable[int | None]
) -> dict[int, str]:
    """Discord is asked for those of people who last played before the bot kept any."""
    user_ids = set(filter(None, people))
    names = await services.names.of(reply.guild_id, user_ids)

    async def fetch(user_id: int) -> None:
        with suppress(*UNREACHABLE, StoreError):
            names[user_id] = (await reply.interaction.client.fetch_user(user_id)).display_name
            await services.names.remember(user_id, reply.guild_id, names[user_id])

    # None of these is ever cancelled: `request_deadlines` says why.
    if fetches := [asyncio.create_task(fetch(user_id)) for user_id in user_ids - names.keys()]:
        _fetches.update(fetches)
        for task in fetches:
            task.add_done_callback(_fetches.discard)
        await asyncio.wait(fetches, timeout=WAIT)
    return names

"""Turning what an admin typed into an emoji that Discord will put on a button."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import discord

from bot.ai.worker import start_python
from bot.errors import Refusal

_CUSTOM = re.compile(r"<a?:\w{2,32}:(?P<id>[0-9]{1,20})>|:(?P<name>\w{2,32}):")
_ONE_AT_A_TIME = ThreadPoolExecutor(1, thread_name_prefix="emoji")


async def checked_mark(guild: discord.Guild, typed: str) -> str:
    typed = typed.strip()
    if found := await asyncio.get_running_loop().run_in_executor(_ONE_AT_A_TIME, _standard, typed):
        return found
    custom = _CUSTOM.fullmatch(typed)
    if custom is None:
        raise Refusal("bad_mark")
    try:
        owned = await guild.fetch_emojis()
    except (discord.Forbidden, discord.NotFound):  # The bot itself is not in this server.
        raise Refusal("bad_mark") from None
    for own in owned:
        if custom["id"] == str(own.id) or custom["name"] == own.name:
            if not own.is_usable():
                raise Refusal("unusable_mark")
            return str(own)
    raise Refusal("bad_mark")


def _standard(typed: str) -> str | None:
    script = Path(__file__).with_name("standard_emoji.py")
    with start_python(script) as child:
        output, _ = child.communicate(json.dumps(typed).encode())
    if child.returncode:
        raise RuntimeError(f"{script.name} failed: {output.decode(errors='replace')}")
    found: str | None = json.loads(output.splitlines()[-1])
    return found

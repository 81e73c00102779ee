"""Finding a token that was put in the wrong place. Only the place is ever named."""

import os
import re
from contextlib import suppress
from pathlib import Path

from bot.env_file import ENV_FILE, read_text

NAMES = re.compile(r"(TTT_)?(DISCORD_?)?(BOT_?)?TOKEN", re.IGNORECASE)
FILES = (".env", ".env.txt", ".env.example", ".env.local", "env", "env.txt", "bot.env")
_ASSIGNMENT = re.compile(r"""^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t"']*[\w.-]""", re.MULTILINE)


def no_token() -> str:
    """A sentence that says so, and another that says where a token seems to be."""
    return f"DISCORD_TOKEN is not set.{_hint()}"


def _hint() -> str:
    for file in map(Path, FILES):
        with suppress(OSError):
            for name in filter(NAMES.fullmatch, _ASSIGNMENT.findall(read_text(file))):
                if file == ENV_FILE:
                    return f" .env has {name}: if that is the bot's, rename it DISCORD_TOKEN."
                return f" {file} has {name}, but only .env is read: put DISCORD_TOKEN there."
    for name in filter(NAMES.fullmatch, os.environ):
        if os.environ[name].strip("\"' "):
            return f" The environment has {name}: if that is the bot's, rename it DISCORD_TOKEN."
    return ""

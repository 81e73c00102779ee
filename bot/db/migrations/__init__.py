"""Bringing a database to today's format.

A new one is made by `schema.sql`. One from an earlier release is upgraded by `from_N.sql`, where N
is its format, and then by each later script.
"""

import sqlite3
from collections.abc import Iterator
from importlib.resources import files

from bot.errors import StoreError

_FILES = files(__name__)

SCHEMA = (_FILES / "schema.sql").read_text(encoding="utf-8")
UPGRADES = {old: (_FILES / f"from_{old}.sql").read_text(encoding="utf-8") for old in (3, 9)}


def latest() -> int:
    return max(UPGRADES) + 1


def check_readable(version: int, database: object) -> None:
    if version > latest():
        raise StoreError(
            f"{database} comes from a newer release (format {version}; this one reads up to "
            f"{latest()}). Upgrade the bot, or restore an older backup."
        )
    if version not in (0, *UPGRADES, latest()):
        raise StoreError(
            f"{database} has format {version}, which no release wrote. Start the bot once at "
            "commit 0cf0925, which upgrades it to format 9."
        )


def statements_after(version: int) -> Iterator[str]:
    """They are to run in one transaction. A statement may use `:now`, the Unix time."""
    scripts = [text for old, text in UPGRADES.items() if old >= version] if version else [SCHEMA]
    statement = ""
    for line in "".join(scripts).splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""

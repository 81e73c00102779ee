"""The steps from an empty database to today's format. Each `.sql` file here is one format."""

import sqlite3
from collections.abc import Iterator
from importlib.resources import files

from bot.errors import StoreError

SCRIPTS = [
    file.read_text(encoding="utf-8")
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name)
    if file.name.endswith(".sql")
]


def latest() -> int:
    return len(SCRIPTS)


def check_not_newer(version: int, database: object) -> None:
    if version > latest():
        raise StoreError(
            f"{database} comes from a newer release (format {version}; this one reads up to "
            f"{latest()}). Upgrade the bot, or restore an older backup."
        )


def statements_after(version: int) -> Iterator[str]:
    """They are to run in one transaction. A statement may use `:now`, the Unix time."""
    statement = ""
    for line in "".join(SCRIPTS[version:]).splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""

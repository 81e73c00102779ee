"""Copying the database, safely, while it is in use. Synchronous."""

import sqlite3
from contextlib import closing
from pathlib import Path

from bot.errors import StoreError
from bot.store.failures import explained
from engine.files import replacing

SIDE_FILES = ("-wal", "-shm")


def read_only(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def copy(source: Path, target: Path) -> None:
    """Write one consistent snapshot as one file. `target` is replaced only by a whole copy."""
    if target.resolve() in (Path(f"{source.resolve()}{end}") for end in ("", *SIDE_FILES)):
        raise StoreError(f"{target} is the database itself. Name another file.")
    if target.is_dir():
        raise StoreError(f"{target} is a folder. Name a file, such as {target / 'backup.sqlite3'}.")
    with (
        replacing(target) as scratch,
        explained(target),
        read_only(source) as original,
        closing(sqlite3.connect(scratch)) as duplicate,
    ):
        original.backup(duplicate)
        duplicate.execute("PRAGMA journal_mode = DELETE")


def restore(backup: Path, database: Path, keep_as: Path) -> None:
    """Put `backup` in the database's place. The old one, sound or not, moves to `keep_as`."""
    with replacing(database) as scratch:
        copy(backup, scratch)
        # Left behind, its write-ahead log would be replayed into the restored file.
        for end in (*SIDE_FILES, ""):
            if (old := Path(f"{database}{end}")).exists():
                old.rename(f"{keep_as}{end}")

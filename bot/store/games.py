"""The games table. Its columns are the fields of `Game`."""

import sqlite3
from dataclasses import fields, replace
from typing import Any

from bot.game import Ending, Game
from bot.store.database import Database, Execute

COLUMNS = tuple(field.name for field in fields(Game))
_SELECT = f"SELECT {', '.join(COLUMNS)} FROM games"
_INSERT = f"INSERT INTO games ({', '.join(COLUMNS)}) VALUES ({', '.join('?' * len(COLUMNS))})"


class GameTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def get(self, game_id: int) -> Game | None:
        rows = await self._db.read(f"{_SELECT} WHERE id = ?", [game_id])
        return _game(rows[0]) if rows else None

    async def add(self, game: Game) -> None:
        await self._db.write(_INSERT, _values(game))

    async def add_rematch(self, old: Game, game: Game) -> bool:
        """False, with nothing added, if `old` has been saved since it was loaded."""
        async with self._db.transaction() as execute:
            if linked := await _update(execute, old, replace(old, rematch_id=game.id)):
                await execute(_INSERT, _values(game))
        return linked is not None

    async def save(self, before: Game, after: Game) -> Game | None:
        """The saved game, or None if the stored one is no longer `before`."""
        return await _update(self._db.write, before, after)

    async def count_open(self, guild_id: int) -> tuple[int, int]:
        """In this guild, and everywhere."""
        ((here, everywhere),) = await self._db.read(
            "SELECT count(*) FILTER (WHERE guild_id = ?), count(*) FROM games WHERE ending IS NULL",
            [guild_id],
        )
        return here, everywhere


async def _update(execute: Execute, before: Game, after: Game) -> Game | None:
    after = replace(after, revision=before.revision + 1)
    # SQLite rewrites the indexes of every column that is named, so name only those that changed.
    changes = {c: getattr(after, c) for c in COLUMNS if getattr(after, c) != getattr(before, c)}
    saved = await execute(
        f"UPDATE games SET {', '.join(f'{column} = ?' for column in changes)}"
        " WHERE id = ? AND revision = ? RETURNING id",
        [*changes.values(), before.id, before.revision],
    )
    return after if saved else None


def _values(game: Game) -> list[object]:
    return [getattr(game, column) for column in COLUMNS]


def _game(row: sqlite3.Row) -> Game:
    values: dict[str, Any] = dict(zip(COLUMNS, row, strict=True))
    values["ending"] = values["ending"] and Ending(values["ending"])
    values["helped"] = bool(values["helped"])
    return Game(**values)

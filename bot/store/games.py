"""The games table. Its columns are the fields of `Game`, and `redraw_at`."""

import sqlite3

from bot.game import Ending, Game
from bot.store import moments
from bot.store.database import Database, Execute, Values
from bot.store.ratings import rate_duel

COLUMNS = Game._fields
_INSERT = f"INSERT INTO games ({', '.join(COLUMNS)}) VALUES ({', '.join('?' * len(COLUMNS))})"
_SELECT = f"SELECT {', '.join(COLUMNS)} FROM games"

_JUST_BEFORE = 60


class GameTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def get(self, game_id: int) -> Game | None:
        return next(iter(await self._select(f"{_SELECT} WHERE id = ?", [game_id])), None)

    async def add(self, game: Game) -> None:
        await self._db.write(_INSERT, game)

    async def add_rematch(self, old: Game, game: Game) -> bool:
        """False, with nothing added, if `old` has been saved since it was loaded."""
        async with self._db.transaction() as execute:
            if linked := await _update(execute, old, old._replace(rematch_id=game.id)):
                await execute(_INSERT, game)
        return linked is not None

    async def save(self, before: Game, after: Game, now: int) -> Game | None:
        """The saved game, or None if the stored one is no longer `before`.

        The save that ends a game counts its result, by a trigger, and rates it if it is a duel.
        """
        if before.ending or not after.is_rated:
            return await _update(self._db.write, before, after)
        async with self._db.transaction() as execute:
            if saved := await _update(execute, before, after):
                await rate_duel(execute, saved, now)
        return saved

    async def open_of(self, user_id: int, guild_id: int | None) -> list[Game]:
        """A person's open games and invitations, in one guild or in all."""
        seats = (
            f"{_SELECT} INDEXED BY games_{seat} WHERE {seat}_id = :user AND ending IS NULL"
            " AND guild_id = coalesce(:guild, guild_id)"
            for seat in "xo"
        )
        sql = f"{' UNION ALL '.join(seats)} ORDER BY id DESC"
        return await self._select(sql, {"user": user_id, "guild": guild_id})

    async def open_in(self, guild_id: int, skip: int, limit: int) -> list[Game]:
        return await self._select(
            f"{_SELECT} WHERE ending IS NULL AND guild_id = ? ORDER BY id DESC LIMIT ? OFFSET ?",
            [guild_id, limit, skip],
        )

    async def count_open(self, guild_id: int) -> tuple[int, int]:
        """In this guild, and everywhere."""
        ((here, everywhere),) = await self._db.read(
            "SELECT count(*) FILTER (WHERE guild_id = ?), count(*) FROM games WHERE ending IS NULL",
            [guild_id],
        )
        return here, everywhere

    async def overdue(self, now: int, limit: int) -> list[Game]:
        return await self._select(
            f"{_SELECT} WHERE ending IS NULL AND deadline <= ? ORDER BY deadline LIMIT ?",
            [now, limit],
        )

    async def give_back(self, since: int, now: int) -> None:
        """Move every open deadline on by a spell of downtime, and record that it is over.

        Duels now show the wrong deadline, and a game played just before may be half drawn or be
        waiting for the AI, so those are marked stale.
        """
        async with self._db.transaction() as execute:
            await execute(
                "UPDATE games SET deadline = deadline + :lost, revision = revision + 1,"
                " redraw_at = iif(level IS NULL OR deadline - move_time > :recent, :now, redraw_at)"
                " WHERE ending IS NULL",
                {"lost": max(0, now - since), "recent": since - _JUST_BEFORE, "now": now},
            )
            await execute(moments.SET, ["alive", now])

    async def mark_stale(self, game_id: int, now: int) -> None:
        await self._db.write("UPDATE games SET redraw_at = ? WHERE id = ?", [now, game_id])

    async def claim_stale(self, now: int, retry_at: int, limit: int) -> list[int]:
        """Games to redraw. Each comes up again at `retry_at`, unless `mark_fresh` is called."""
        due = "SELECT id FROM games WHERE redraw_at <= ? ORDER BY redraw_at LIMIT ?"
        if not await self._db.read(due, [now, 1]):
            return []
        rows = await self._db.write(
            f"UPDATE games SET redraw_at = ? WHERE id IN ({due}) RETURNING id",
            [retry_at, now, limit],
        )
        return [row["id"] for row in rows]

    async def mark_fresh(self, game_id: int, retry_at: int) -> None:
        await self._db.write(
            "UPDATE games SET redraw_at = NULL WHERE id = ? AND redraw_at = ?", [game_id, retry_at]
        )

    async def _select(self, sql: str, values: Values) -> list[Game]:
        return [_game(row) for row in await self._db.read(sql, values)]


async def _update(execute: Execute, before: Game, after: Game) -> Game | None:
    after = after._replace(revision=before.revision + 1)
    # SQLite rewrites the indexes of every column that is named, so name only those that changed.
    changes = {c: new for c, old, new in zip(COLUMNS, before, after, strict=True) if new != old}
    saved = await execute(
        f"UPDATE games SET {', '.join(f'{column} = ?' for column in changes)}"
        " WHERE id = ? AND revision = ? RETURNING id",
        [*changes.values(), before.id, before.revision],
    )
    return after if saved else None


def _game(row: sqlite3.Row) -> Game:
    game = Game._make(row)
    return game._replace(ending=Ending(game.ending)) if game.ending else game

"""The games table. Its columns are the fields of `Game`, and `redraw_at`."""

from functools import partial

from bot.concurrency.batch import Batch
from bot.domain.game import Game
from bot.store import game_rows, timestamps
from bot.store.database import Database
from bot.store.finish import finish
from bot.store.game_rows import SELECT

_DUE = "coalesce(move_due_at, expires_at)"
_JUST_BEFORE = 60
"""A game played within this many seconds of an outage may have been left half drawn."""


class GameTable:
    """Loads and saves games. Calls that arrive together share one statement."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._select = partial(game_rows.select, db.read)
        self._gets = Batch(partial(game_rows.get, db.read))
        self._adds = Batch(partial(game_rows.insert, db.write))
        self._saves = Batch(partial(game_rows.update, db.write))
        self._finishes = Batch(partial(finish, db))

    async def get(self, game_id: int) -> Game | None:
        return await self._gets(game_id)

    async def add(self, game: Game) -> None:
        await self._adds(game)

    async def add_rematch(self, old: Game, game: Game) -> bool:
        """False, with nothing added, if `old` has been saved since it was loaded."""
        async with self._db.transaction() as execute:
            (linked,) = await game_rows.update(execute, [(old, old._replace(rematch_id=game.id))])
            if linked:
                await game_rows.insert(execute, [game])
        return linked is not None

    async def save(self, before: Game, after: Game, now: int) -> Game | None:
        """The saved game, or None if the stored one is no longer `before`."""
        if after.ending and not before.ending:
            return await self._finishes((before, after, now))
        return await self._saves((before, after))

    async def open_of(self, user_id: int, guild_id: int | None) -> list[Game]:
        """A person's open games and invitations, in one guild or in all, newest first."""
        seats = (
            f"{SELECT} INDEXED BY games_{seat} WHERE {seat}_id = ? AND ending IS NULL"
            " AND guild_id = coalesce(?, guild_id)"
            for seat in "xo"
        )
        return await self._select(
            " UNION ALL ".join(seats) + " ORDER BY id DESC", [user_id, guild_id] * 2
        )

    async def open_in(self, guild_id: int, skip: int, limit: int) -> list[Game]:
        return await self._select(
            f"{SELECT} WHERE ending IS NULL AND guild_id = ? ORDER BY id DESC LIMIT ? OFFSET ?",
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
            f"{SELECT} WHERE ending IS NULL AND {_DUE} <= ? ORDER BY {_DUE} LIMIT ?",
            [now, limit],
        )

    async def give_back(self, since: int, now: int) -> None:
        """Move every open deadline on by a spell of downtime, and record that it is over.

        Duels now show the wrong deadline, and a game played just before may be half drawn or be
        waiting for the AI, so those are marked stale.
        """
        async with self._db.transaction() as execute:
            await execute(
                "UPDATE games SET revision = revision + 1,"
                " expires_at = expires_at + :lost, move_due_at = move_due_at + :lost, redraw_at ="
                " iif(mode = 'duel' OR expires_at - move_time > :recent, :now, redraw_at)"
                " WHERE ending IS NULL",
                {"lost": max(0, now - since), "recent": since - _JUST_BEFORE, "now": now},
            )
            await execute(timestamps.SET, ["alive", now])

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

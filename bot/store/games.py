"""The games table. Its columns are the fields of `Game`."""

from functools import partial

from bot.concurrency.batch import Batch
from bot.domain.game import Ending, Game
from bot.store import game_rows
from bot.store.database import Database
from bot.store.finish import finish
from bot.store.game_rows import SELECT

_DUE = "coalesce(move_due_at, expires_at)"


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

    async def add_rematch(self, old: Game, linked: Game, game: Game) -> bool:
        """Save `old` as `linked` and add `game`, or do neither if `old` has changed meanwhile."""
        async with self._db.transaction() as execute:
            (saved,) = await game_rows.update(execute, [(old, linked)])
            if saved:
                await game_rows.insert(execute, [game])
        return saved is not None

    async def save(self, before: Game, after: Game, now: int) -> Game | None:
        """The saved game, or None if the stored one is no longer `before`."""
        if before.damaged:  # What is left of it cannot be trusted to decide a result.
            after = before.ended(Ending.DAMAGED)._replace(damaged=False, redraw_at=now)
        if after.ending and not before.ending:
            return await self._finishes((before, after._replace(ended_at=now)))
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

    async def overdue(self, now: int, *, duels: bool, skip: int, limit: int) -> list[Game]:
        """Either the duels whose clock has run out, or all the other games whose time is up."""
        return await self._select(
            f"{SELECT} WHERE ending IS NULL AND {_DUE} <= ? AND (move_due_at IS NOT NULL) = ?"
            f" ORDER BY {_DUE}, id LIMIT ? OFFSET ?",
            [now, duels, limit, skip],
        )

    async def running_duels(self, guild_id: int, channel_id: int | None) -> list[Game]:
        """Those in one channel, or in a whole guild."""
        return await self._select(
            f"{SELECT} WHERE ending IS NULL AND guild_id = ? AND mode = 'duel' AND NOT invited"
            " AND channel_id = coalesce(?, channel_id)",
            [guild_id, channel_id],
        )

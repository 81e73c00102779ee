"""The games table. Its columns are the fields of `Game`."""

from contextlib import AbstractAsyncContextManager, suppress
from functools import partial

from bot.concurrency.batch import Batch
from bot.domain.apprentice import Teaching
from bot.domain.game import Ending, Game
from bot.errors import Collision
from bot.store import game_rows
from bot.store.database import Database, column
from bot.store.finish import finish
from bot.store.game_rows import SELECT
from bot.store.heartbeats import ON_MY_SHARDS

_DUE = "coalesce(move_due_at, expires_at)"


class GameTable:
    """Loads and saves games. Calls that arrive together share one statement."""

    def __init__(self, db: Database, process_id: int) -> None:
        self._db = db
        self._me = process_id
        self._select = partial(game_rows.select, db.read)
        self._gets = Batch(partial(game_rows.get, db.read))
        self._opens = Batch(self._open_of_each)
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

    async def save(
        self, before: Game, after: Game, now: int, teaching: Teaching | None = None
    ) -> Game | None:
        """The saved game, or None if the stored one is no longer `before`."""
        if before.damaged:  # What is left of it cannot be trusted to decide a result.
            after = before.ended(Ending.DAMAGED)._replace(damaged=False, redraw_at=now)
        with suppress(Collision):
            if before.ending or not after.ending:
                return await self._saves((before, after))
            ending = (before, after._replace(ended_at=now))
            if teaching:
                return (await finish(self._db, [ending], teaching))[0]
            return await self._finishes(ending)
        return None

    def seating(self, *user_ids: int | None) -> AbstractAsyncContextManager[None]:
        """Meanwhile no other task or process can put one of these people into a game."""
        return self._db.holding(*(f"seat {user_id}" for user_id in user_ids if user_id))

    async def open_of(self, user_id: int, guild_id: int | None) -> list[Game]:
        """A person's open games and invitations, in one guild or in all, newest first."""
        return [game for game in await self._opens(user_id) if guild_id in (None, game.guild_id)]

    async def _open_of_each(self, user_ids: list[int]) -> list[list[Game]]:
        seats = (
            f"{SELECT} INDEXED BY games_{seat} WHERE {seat}_id != 0"
            f" AND {seat}_id IN (SELECT x_id FROM :people) AND ending IS NULL"
            for seat in "xo"
        )
        games = await self._select(
            " UNION ".join(seats) + " ORDER BY id DESC", people=column("games", "x_id", user_ids)
        )
        return [[game for game in games if user in (game.x_id, game.o_id)] for user in user_ids]

    async def open_in(self, guild_id: int, skip: int, limit: int) -> list[Game]:
        return await self._select(
            f"{SELECT} WHERE ending IS NULL AND guild_id = :guild"
            " ORDER BY id DESC LIMIT :limit OFFSET :skip",
            guild=guild_id,
            limit=limit,
            skip=skip,
        )

    async def count_open(self, guild_id: int) -> tuple[int, int]:
        """In this guild, and everywhere."""
        ((here, everywhere),) = await self._db.read(
            "SELECT count(*) FILTER (WHERE guild_id = :guild), count(*)"
            " FROM games WHERE ending IS NULL",
            guild=guild_id,
        )
        return here, everywhere

    async def overdue(self, now: int, *, duels: bool, skip: int, limit: int) -> list[Game]:
        """On this process's shards: either the duels whose time is up, or all the other games."""
        return await self._select(
            f"{SELECT} WHERE ending IS NULL AND {_DUE} <= :now AND {ON_MY_SHARDS}"
            f" AND (move_due_at IS NOT NULL) = :duels ORDER BY {_DUE}, id"
            " LIMIT :limit OFFSET :skip",
            now=now,
            me=self._me,
            duels=duels,
            limit=limit,
            skip=skip,
        )

    async def running_duels(self, guild_id: int, channel_id: int | None) -> list[Game]:
        """Those in one channel, or in a whole guild."""
        return await self._select(
            f"{SELECT} WHERE ending IS NULL AND guild_id = :guild AND mode = 'duel' AND invited = 0"
            " AND channel_id = coalesce(:channel, channel_id)",
            guild=guild_id,
            channel=channel_id,
        )

    async def due_a_reminder(self, now: int, limit: int) -> list[Game]:
        """On this process's shards."""
        return await self._select(
            f"{SELECT} INDEXED BY games_to_remind WHERE remind_at IS NOT NULL AND remind_at <= :now"
            f" AND reachable = 1 AND {ON_MY_SHARDS} ORDER BY remind_at LIMIT :limit",
            now=now,
            me=self._me,
            limit=limit,
        )

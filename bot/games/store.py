"""The stored games."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from bot.clock import Clock
from bot.concurrency.batch import Batch
from bot.db.database import Database, Execute, column
from bot.db.salvage import describe
from bot.db.tables import query_page
from bot.errors import Collision, Refusal
from bot.games import rows, showing
from bot.games.ending import Consequence, save_endings
from bot.games.game import Ending, Game
from bot.games.outages import Outage, Place
from bot.games.rows import GAMES, SELECT
from bot.paging import PAGE_SIZE, Page
from bot.shards.uptime import ON_MY_SHARDS

HAS_SEAT = "((x_id = :user AND x_id != 0) OR (o_id = :user AND o_id != 0))"
"""Ruling out the AI lets the database use the two seats' indexes."""
RUNNING_DUEL = "ending IS NULL AND mode = 'duel' AND invited = 0"
OPEN_SEAT = "invited = 1 AND (x_id IS NULL OR o_id IS NULL) AND due_at > :now"
OPEN_DUELS = "INDEXED BY games_duels WHERE ending IS NULL AND mode = 'duel' AND guild_id = :guild"
JUST_BEFORE = 60
"""A game played within this many seconds of an outage may have been left half drawn."""
CHECKED_AT_ONCE = 5000


class Games:
    """Loads and saves games. Calls that arrive together share one statement."""

    def __init__(self, db: Database, process_id: int, clock: Clock) -> None:
        self._db = db
        self._me = process_id
        self._now = clock.now
        self._select = partial(rows.select, db.read)
        self._gets = Batch(partial(rows.get, db.read))
        self._opens = Batch(self._open_of_each)
        self._adds = Batch(partial(rows.insert, db.write))
        self._saves = Batch(partial(rows.update, db.write))
        self._endings = Batch(partial(save_endings, db))

    async def find(self, game_id: int) -> Game | None:
        return await self._gets(game_id)

    async def get(self, game_id: int) -> Game:
        if (game := await self._gets(game_id)) is None:
            raise Refusal("unknown_button")
        return game

    async def add(self, game: Game) -> None:
        await self._adds(game)

    async def save(
        self, before: Game, after: Game, consequences: Sequence[Consequence] = ()
    ) -> Game | None:
        """The saved game, or None if the stored one is no longer `before`."""
        if before.damaged:  # What is left of it cannot be trusted to decide a result.
            after = before.ended(Ending.DAMAGED)._replace(damaged=False)
            after = after.with_post(after.post.changed(self._now()))
        with suppress(Collision):
            if before.ending or not after.ending:
                return await self._saves((before, after))
            ending = (before, after._replace(ended_at=self._now())), list(consequences)
            if any(each.still_holds for each in consequences):  # It must not undo other games.
                return (await save_endings(self._db, [ending]))[0]
            return await self._endings(ending)
        return None

    async def open_of(self, user_id: int, guild_id: int | None) -> list[Game]:
        """A person's open games and invitations, in one guild or in all, newest first."""
        return [game for game in await self._opens(user_id) if guild_id in (None, game.guild_id)]

    async def invitations_like(self, game: Game) -> list[Game]:
        """The open invitations in its channel, for its board and clock, oldest first."""
        return await self._select(
            f"{SELECT} {OPEN_DUELS} AND channel_id = :channel AND {OPEN_SEAT}"
            " AND variant_id = :variant AND move_time = :move_time ORDER BY id",
            guild=game.guild_id,
            channel=game.post.channel_id,
            variant=game.variant_id,
            move_time=game.move_time,
            now=self._now(),
        )

    async def to_join_or_watch(self, user_id: int, guild_id: int) -> list[tuple[int, int]]:
        """The ID and channel of others' open invitations, and then of their duels, newest first."""
        found = await self._db.read(
            f"SELECT id, channel_id FROM games {OPEN_DUELS} AND message_id IS NOT NULL"
            f" AND (invited = 0 OR {OPEN_SEAT})"
            " AND coalesce(x_id, 0) != :user AND coalesce(o_id, 0) != :user"
            " ORDER BY invited DESC, id DESC",
            guild=guild_id,
            user=user_id,
            now=self._now(),
        )
        return [(game_id, channel_id) for game_id, channel_id in found]

    async def page(
        self, source: str, order: str, number: int, size: int = PAGE_SIZE, /, **values: object
    ) -> Page[Game]:
        """Of any list of games. `source` need give only their IDs, and what they are sorted by."""
        ids = await query_page(self._db.read_slowly, "id", source, order, number, size, **values)
        return ids.of(filter(None, await asyncio.gather(*(self.find(i) for (i,) in ids.items))))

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
            f"{SELECT} WHERE ending IS NULL AND due_at <= :now AND {ON_MY_SHARDS}"
            f" AND ({RUNNING_DUEL} AND paused = 0) = :duels ORDER BY due_at, id"
            " LIMIT :limit OFFSET :skip",
            now=now,
            me=self._me,
            duels=duels,
            limit=limit,
            skip=skip,
        )

    async def running_duels(self, place: Place) -> list[Game]:
        return await self._select(f"{SELECT} WHERE {RUNNING_DUEL} AND {place.condition}")

    async def due_a_warning(self, limit: int) -> list[Game]:
        """On this process's shards."""
        return await self._select(
            f"{SELECT} INDEXED BY games_to_warn WHERE warn_at IS NOT NULL AND warn_at <= :now"
            f" AND editable = 1 AND {ON_MY_SHARDS} ORDER BY warn_at LIMIT :limit",
            now=self._now(),
            me=self._me,
            limit=limit,
        )

    async def after_outage(self, execute: Execute, outage: Outage) -> None:
        await outage.give_back(execute, GAMES.name, "ending IS NULL", "warn_at")
        if outage.needs_edits:
            await rows.rewrite(
                execute,
                f"ending IS NULL AND {outage.where}"
                " AND (mode = 'duel' OR due_at - move_time > :just_before)",
                partial(showing.after_outage, outage=outage),
                just_before=outage.until - JUST_BEFORE,  # The deadlines have been moved already.
            )

    async def erase(self, execute: Execute, user_id: int) -> None:
        """Finished games stay, without this person, and open ones play on."""
        cleared = ", ".join(f"{who}_id = nullif({who}_id, :user)" for who in ("x", "o", "host"))
        await execute(
            f"UPDATE games SET {cleared}, revision = revision + 1"
            f" WHERE {HAS_SEAT} AND ending IS NOT NULL",
            user=user_id,
        )

    async def check(self, mend: bool) -> list[str]:
        """Names each damaged game. One that is still open is mended by closing it."""
        found, last = [], -1
        sql = f"{SELECT} WHERE id > :last ORDER BY id LIMIT {CHECKED_AT_ONCE}"
        while stored := await self._db.read_slowly(sql, last=last):
            for game, bad in map(rows.read, stored):
                if not _has_sound_reasoning(game):
                    game, bad = game._replace(reasoning=None, damaged=True), [*bad, "reasoning"]
                if bad:
                    found.append(describe(f"game {game.id}", bad))
                    if mend:
                        await self.save(game, game)
            last = stored[-1]["id"]
        return found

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


def _has_sound_reasoning(game: Game) -> bool:
    try:
        return game.reasoning is None or bool(game.last_decision())
    except (ValueError, TypeError):
        return False

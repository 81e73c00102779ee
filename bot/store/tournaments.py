"""Tournaments, each with its entrants and pairings."""

import logging
from contextlib import AbstractAsyncContextManager, suppress

from pydantic import TypeAdapter, ValidationError

from bot.domain.game import Game
from bot.domain.tournament import Entrant, Pairing, Tournament
from bot.errors import Collision
from bot.store import game_rows
from bot.store.database import Database, Execute, Rows, upsert
from bot.store.heartbeats import ON_MY_SHARDS
from engine.variants import BY_ID

logger = logging.getLogger(__name__)

OPEN = "stage IN ('joining', 'playing')"

_FIELDS = tuple(field for field in Tournament._fields if field not in ("entrants", "pairings"))
_COLUMNS = tuple("size" if field == "variant_id" else field for field in _FIELDS)
_TOURNAMENT = TypeAdapter(Tournament)


class TournamentTables:
    """Any change to a tournament, or to its entrants or pairings, raises its revision."""

    def __init__(self, db: Database, process_id: int) -> None:
        self._db = db
        self._me = process_id

    def changing(self, key: int) -> AbstractAsyncContextManager[None]:
        """A crowd that joins at once waits in line here, instead of retrying against each other."""
        return self._db.holding(f"tournament {key}")

    async def get(self, tournament_id: int) -> Tournament | None:
        sql = f"SELECT {', '.join(_COLUMNS)} FROM tournaments WHERE id = :id"
        if not (rows := await self._db.read(sql, id=tournament_id)):
            return None
        entrants, pairings = [
            await self._db.read(
                f"SELECT {', '.join(fields)} FROM {table} WHERE tournament_id = :id ORDER BY 1, 2",
                id=tournament_id,
            )
            for table, fields in (("entrants", Entrant._fields), ("pairings", Pairing._fields))
        ]
        parts = [[tuple(row) for row in each] for each in (entrants, pairings)]
        with suppress(ValidationError):
            if (tournament := _TOURNAMENT.validate_python((*rows[0], *parts))).variant_id in BY_ID:
                return tournament
        logger.warning("Tournament %d is damaged, so it is called off", tournament_id)
        await self._db.write(
            "UPDATE tournaments SET stage = 'cancelled', check_at = NULL WHERE id = :id",
            id=tournament_id,
        )
        return None

    async def add(self, tournament: Tournament) -> None:
        await _write(self._db.write, tournament)

    async def save(
        self, before: Tournament, after: Tournament, game: Game | None = None
    ) -> Tournament | None:
        """Save it with any new game, or give None if the stored one is no longer `before`."""
        saved = after._replace(revision=before.revision + 1)
        with suppress(Collision):
            async with self._db.transaction() as execute:
                if not await execute(
                    "UPDATE tournaments SET revision = revision + 1"
                    " WHERE id = :id AND revision = :revision RETURNING id",
                    id=before.id,
                    revision=before.revision,
                ):
                    return None
                await _write(execute, saved)
                await _write_parts(execute, before, after)
                if game:
                    await game_rows.insert(execute, [game])
            return saved
        return None

    async def open_in(self, guild_id: int, channel_id: int) -> int | None:
        rows = await self._db.read(
            f"SELECT id FROM tournaments WHERE {OPEN} AND guild_id = :guild"
            " AND channel_id = :channel",
            guild=guild_id,
            channel=channel_id,
        )
        return rows[0]["id"] if rows else None

    async def entered_by(self, user_id: int, guild_id: int) -> list[int]:
        """The open ones, newest first."""
        rows = await self._db.read(
            "SELECT id FROM entrants JOIN tournaments ON id = tournament_id WHERE user_id = :user"
            f" AND entrants.guild_id = :guild AND status != 'removed' AND {OPEN} ORDER BY id DESC",
            user=user_id,
            guild=guild_id,
        )
        return [tournament_id for (tournament_id,) in rows]

    async def due(self, now: int) -> dict[int, int]:
        """For each server on this process's shards, the one that has waited longest for a check."""
        rows = await self._db.read(
            "SELECT guild_id, id FROM tournaments WHERE check_at IS NOT NULL AND check_at <= :now"
            f" AND {ON_MY_SHARDS} ORDER BY check_at DESC",
            now=now,
            me=self._me,
        )
        return {row["guild_id"]: row["id"] for row in rows}


async def queue(execute: Execute, tournament_id: int, now: int) -> None:
    await execute(
        "UPDATE tournaments SET check_at = :now, revision = revision + 1 WHERE id = :id",
        id=tournament_id,
        now=now,
    )


async def _write(execute: Execute, tournament: Tournament) -> None:
    await upsert(execute, Rows("tournaments", _COLUMNS, [tournament[: len(_COLUMNS)]]), ["id"])


async def _write_parts(execute: Execute, before: Tournament, after: Tournament) -> None:
    """Only the entrants and pairings that have changed are written."""
    for gone in {e.number for e in before.entrants} - {e.number for e in after.entrants}:
        sql = "DELETE FROM entrants WHERE tournament_id = :id AND number = :number"
        await execute(sql, id=after.id, number=gone)
    for table, fields, key, changed in (
        ("entrants", Entrant._fields, ["number"], set(after.entrants) - set(before.entrants)),
        ("pairings", Pairing._fields, ["round", "x"], set(after.pairings) - set(before.pairings)),
    ):
        if rows := [(after.id, after.guild_id, *part) for part in changed]:
            columns = ("tournament_id", "guild_id", *fields)
            await upsert(execute, Rows(table, columns, rows), ["tournament_id", *key])

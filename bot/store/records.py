"""Reading and erasing people's records. Nothing here reads more as games pile up."""

from typing import Any, TypeVar

from pydantic import TypeAdapter

from bot.domain.ratings import RIVALS_TO_RANK, Meeting, Rating
from bot.domain.results import PEOPLE, Standing, Tally
from bot.store.database import Database, Row
from bot.store.salvage import describe, report, salvage

R = TypeVar("R", Tally, Rating, Meeting)

RATING_KEY = ("user_id", "guild_id", "size")
TALLY_KEY = (*RATING_KEY, "opponent")

_ADAPTERS: dict[type, TypeAdapter[Any]] = {k: TypeAdapter(k) for k in (Tally, Rating, Meeting)}


def record_lock(user_id: int) -> str:
    """The name of every transaction that changes this person's records, or may make the first."""
    return f"record {user_id}"


def check_record(kind: type[R], row: Row) -> tuple[R, str | None]:
    """The record in a row that has its user's ID, and what is damaged in it, if anything."""
    record: R
    record, bad = salvage(_ADAPTERS[kind], {field: row[field] for field in kind._fields}, {})
    whose = f"the {kind.__name__.lower()} of user {row['user_id']}"
    return record, describe(whose, bad) if bad else None


def read_record(kind: type[R], row: Row) -> R:
    record, damage = check_record(kind, row)
    if damage:
        report(damage)
    return record


class RecordTables:
    """Reads the tallies and ratings that `finish` writes."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def tallies(self, user_id: int, guild_id: int) -> dict[tuple[int, str], Tally]:
        """By variant ID and opponent."""
        rows = await self._db.read(
            "SELECT * FROM tallies WHERE user_id = :user AND guild_id = :guild",
            user=user_id,
            guild=guild_id,
        )
        return {(row["size"], row["opponent"]): read_record(Tally, row) for row in rows}

    async def points(self, user_id: int, guild_id: int) -> dict[int, float]:
        """By variant ID."""
        rows = await self._db.read(
            "SELECT * FROM ratings WHERE user_id = :user AND guild_id = :guild",
            user=user_id,
            guild=guild_id,
        )
        return {row["size"]: read_record(Rating, row).points for row in rows}

    async def count_rated(self, guild_id: int, variant_id: int) -> int:
        ((count,),) = await self._db.read(
            "SELECT count(*) FROM ratings WHERE guild_id = :guild AND size = :size",
            guild=guild_id,
            size=variant_id,
        )
        return int(count)

    async def leaders(
        self, guild_id: int, variant_id: int, skip: int, limit: int
    ) -> list[Standing]:
        order = f"ORDER BY rivals >= {RIVALS_TO_RANK} DESC, points DESC, user_id"
        rows = await self._db.read(
            f"SELECT {', '.join(Standing._fields)} FROM ("
            "  SELECT user_id, guild_id, size, points, rivals FROM ratings"
            f" WHERE guild_id = :guild AND size = :size {order} LIMIT :limit OFFSET :skip"
            ") AS page JOIN tallies USING (user_id, guild_id, size)"
            f" WHERE opponent = :people {order}",
            guild=guild_id,
            size=variant_id,
            limit=limit,
            skip=skip,
            people=PEOPLE,
        )
        return [Standing(*row) for row in rows]

    async def erase(self, user_id: int, now: int) -> None:
        """In every server. Finished games stay, without this person; open ones play on."""
        async with self._db.transaction(record_lock(user_id)) as execute:
            for table in ("tallies", "ratings", "meetings", "pings", "teachers"):
                await execute(f"DELETE FROM {table} WHERE user_id = :user", user=user_id)
            cleared = (
                f"{c} = nullif({c}, :user)" for c in ("x_id", "o_id", "host_id", "rematch_by")
            )
            await execute(
                f"UPDATE games SET {', '.join(cleared)}, revision = revision + 1,"
                # No rematch can follow now, so an offer of one has to come off its board.
                " redraw_at = iif(rematch_offer_ends_at > :now, :now, redraw_at),"
                " rematch_offer_ends_at = NULL"
                # Ruling out the AI lets the database use the two seats' indexes.
                " WHERE ((x_id = :user AND x_id != 0) OR (o_id = :user AND o_id != 0))"
                " AND ending IS NOT NULL",
                user=user_id,
                now=now,
            )

"""Reading people's records. Nothing here reads more as games pile up."""

from typing import Any, TypeVar

from pydantic import TypeAdapter

from bot.domain.ratings import Meeting, Rating
from bot.domain.results import Tally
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

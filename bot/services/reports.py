"""What admins can learn of their server's games: the last weeks, and a file of every result."""

import asyncio
import codecs
import csv
import io
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import cycle
from typing import NamedTuple

from bot.domain.clocks import DAY
from bot.domain.game import AI
from bot.domain.history import Day, Result
from bot.services.clock import Clock
from bot.store import Store
from engine.position import SIDES
from engine.variants import BY_ID, DEFAULT_VARIANT

DAYS_SHOWN = 28
COLUMNS = (
    *("game", "ended_utc", "board", "ai_level", "x_id", "x_name", "o_id", "o_name"),
    *("ending", "winner", "x_rating_change", "o_rating_change", "tournament", "moves"),
)


class Export(NamedTuple):
    """A CSV file of results, newest first."""

    file: bytes
    games: int
    is_whole: bool


class Reports:
    """Counts only the games that have a result."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._history = store.history
        self._clock = clock

    async def days(self, guild_id: int) -> list[Day]:
        """Every one of the last days in UTC, up to today."""
        since = (self._clock.now() // DAY - DAYS_SHOWN + 1) * DAY
        found = {day.begins_at: day for day in await self._history.days(guild_id, since)}
        return [found.get(at, Day(at)) for at in range(since, since + DAYS_SHOWN * DAY, DAY)]

    async def export(self, guild_id: int, most_bytes: int) -> Export:
        # Without the byte order mark, Excel would misread every name that is not ASCII.
        file, games = bytearray(codecs.BOM_UTF8 + _as_csv([COLUMNS])), 0
        async for results in self._history.results(guild_id):
            lines = await asyncio.to_thread(_as_csv, map(_row, results))
            if len(file) + len(lines) > most_bytes:
                return Export(bytes(file), games, is_whole=False)
            file += lines
            games += len(results)
        return Export(bytes(file), games, is_whole=True)


def _as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def _row(result: Result) -> Iterable[object]:
    variant = BY_ID.get(result.variant_id, DEFAULT_VARIANT)
    names = map(variant.start.name_of, result.moves if isinstance(result.moves, bytes) else ())
    return (
        result.id,
        f"{datetime.fromtimestamp(result.ended_at, UTC):%Y-%m-%d %H:%M:%S}",
        variant.key,
        result.level,
        "AI" if result.x_id == AI else result.x_id,
        _as_text(result.x_name),
        "AI" if result.o_id == AI else result.o_id,
        _as_text(result.o_name),
        result.ending,
        result.winner,
        result.x_change,
        result.o_change,
        result.tournament_id,
        " ".join(mark + name for mark, name in zip(cycle(SIDES), names)),
    )


def _as_text(name: str | None) -> str | None:
    """A spreadsheet takes what starts with a sign or a digit for a formula, a number or a date."""
    return f"'{name}" if name and not name[0].isalpha() else name

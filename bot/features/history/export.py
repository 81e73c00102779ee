"""`/ttt-admin export`: every result of a server, as a CSV file."""

import asyncio
import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import cycle
from typing import NamedTuple

from bot.chat.parts import View, card, download
from bot.db.database import Row
from bot.features.history.store import History
from bot.features.ratings.rules import RATED
from bot.games.game import AI
from bot.i18n import Texts
from engine.position import SIDES
from engine.variants import BY_ID, DEFAULT_VARIANT

EXPORT = "results.csv"
COLUMNS = (
    *("game", "ended_utc", "board", "ai_level", "x_id", "x_name", "o_id", "o_name"),
    *("ending", "winner", "x_rating_change", "o_rating_change", "tournament", "moves"),
)
_LETTER = r"[^\W\d_]"
_CELL_THAT_IS_NO_WORD = re.compile(rf'^(?!{_LETTER})|(?<=[,;\t\r\n])(?![\s"]*(?:{_LETTER}|\Z))')
_SIGN_THAT_STARTS_A_FORMULA = re.compile(r"(?<=[^\w'=+@-])(?==|[+@-]\S)")


class Export(NamedTuple):
    """A CSV file of results, newest first."""

    file: bytes
    games: int
    is_whole: bool


async def export(history: History, guild_id: int, most_bytes: int) -> Export:
    # Without the byte order mark, Excel would misread every name that is not ASCII.
    file, games = bytearray(codecs.BOM_UTF8 + _as_csv([COLUMNS])), 0
    async for results in history.results(guild_id):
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


def _row(game: Row) -> Iterator[object]:
    variant = BY_ID.get(game["variant_id"], DEFAULT_VARIANT)
    ended = datetime.fromtimestamp(game["ended_at"], UTC)
    yield from (game["id"], f"{ended:%Y-%m-%d %H:%M:%S}", variant.key, game["level"])
    for seat in "xo":
        yield "AI" if game[f"{seat}_id"] == AI else game[f"{seat}_id"]
        yield _as_text(game[f"{seat}_name"])
    yield from (game["ending"], game["winner"])
    sides = RATED.read(game["facts"]) or {}
    yield from (sides[mark].change if mark in sides else None for mark in SIDES)
    yield game["event_id"]
    names = map(variant.start.name_of, game["moves"] if isinstance(game["moves"], bytes) else ())
    yield " ".join(mark + name for mark, name in zip(cycle(SIDES), names))


def _as_text(name: str | None) -> str | None:
    """A spreadsheet takes what starts with a sign or a digit for a formula, a number or a date.

    The reader chooses the separator, so a cell may also start within the name: after one of the
    usual separators, or after a space or any other sign.
    """
    return name and _SIGN_THAT_STARTS_A_FORMULA.sub("'", _CELL_THAT_IS_NO_WORD.sub("'", name))


def export_view(t: Texts, export: Export) -> View:
    text = t("export.whole" if export.is_whole else "export.cut", number=export.games)
    return card(text, download(EXPORT)).with_file(export.file, EXPORT)

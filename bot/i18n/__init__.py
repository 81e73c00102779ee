"""Every text that a Discord user sees, from one TOML catalogue for each language."""

import datetime
import sys
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any

from babel import Locale
from babel.dates import format_date
from babel.numbers import format_decimal, format_percent
from babel.units import format_unit

from bot.i18n.direction import runs_right_to_left, with_figures_in_order

ENGLISH = "en"
NOT_ON_DISCORD = ("ar",)
"""Discord has no setting for these, so only a server can choose one."""
_WHOLE = "#,##0"
_UNITS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}

Entry = str | dict[str, str]
"""An entry is a text, or its plural forms, of which the value called `count` picks one."""


@dataclass(frozen=True)
class RelativeTime:
    """A Unix time, which Discord shows as "in 2 minutes" in each reader's own language."""

    at: int

    def __str__(self) -> str:
        return f"<t:{self.at}:R>"


@dataclass(frozen=True)
class Texts:
    """One language's catalogue, with its way of writing numbers and times."""

    language: str
    entries: Mapping[str, Entry]

    @cached_property
    def locale(self) -> Locale:
        """Babel's data takes a megabyte for each language, and most bots need only a few."""
        return Locale.parse(self.language, sep="-")

    def __call__(self, key: str, /, **values: object) -> str:
        """The text for `key`, in English if this language lacks it."""
        if key not in self.entries and self.language != ENGLISH:
            return catalogues()[ENGLISH](key, **values)
        entry = self.entries[key]
        if isinstance(entry, dict):
            count = values["count"]
            assert isinstance(count, int)
            entry = entry.get(self.locale.plural_form(count), entry["other"])
        written = {k: self.number(v) if isinstance(v, int) else v for k, v in values.items()}
        return self.in_order(entry.format_map(written))

    def in_order(self, text: str) -> str:
        """For figures that stand beside this language's words, but in none of its texts."""
        return with_figures_in_order(text) if self._is_right_to_left else text

    @cached_property
    def _is_right_to_left(self) -> bool:
        return runs_right_to_left(str(self.entries["language.name"]))

    @property
    def name(self) -> str:
        """The language's name for itself."""
        return self("language.name")

    def duration(self, seconds: int) -> str:
        """Exactly, in the largest unit that divides it."""
        unit, size = next((u, s) for u, s in _UNITS.items() if seconds % s == 0)
        return format_unit(seconds // size, f"duration-{unit}", "short", locale=self.locale)

    def date(self, day: datetime.date) -> str:
        return format_date(day, "medium", locale=self.locale)

    def number(self, value: float, pattern: str = _WHOLE) -> str:
        if pattern == _WHOLE and 0 <= value < 1000 and isinstance(value, int):
            return str(value)  # Babel would say the same, slowly.
        return format_decimal(value, pattern, locale=self.locale)

    def signed(self, change: int) -> str:
        return self.in_order(("\N{MINUS SIGN}" if change < 0 else "+") + self.number(abs(change)))

    def percent(self, share: float) -> str:
        text = format_percent(round(share, 3), locale=self.locale, decimal_quantization=False)
        return self.in_order(text)


@cache
def catalogues() -> dict[str, Texts]:
    """By language: the name of each file in `locales`, which is a Discord locale or its prefix."""
    found = {}
    for file in sorted((files("bot.i18n") / "locales").iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            language = file.name.removesuffix(".toml")
            entries = dict(_flatten(tomllib.loads(file.read_text(encoding="utf-8-sig"))))
            found[language] = Texts(language, entries)
    return found


@lru_cache(maxsize=256)
def texts_for(locale: str) -> Texts:
    known = catalogues()
    return known.get(locale) or known.get(locale.partition("-")[0]) or known[ENGLISH]


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Entry]]:
    for name, value in table.items():
        if isinstance(value, dict) and "other" not in value:
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield sys.intern(prefix + name), value  # The languages share one copy of each key.

"""The time zones that an admin can choose from, and a first guess at theirs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize
from zoneinfo import ZoneInfo

from babel.dates import get_timezone_location

from bot.i18n import Texts

UNSET_LOCALE = "en-US"
"""Only a community server can choose its locale. Every other one reports this."""
_LIKELIEST = {
    "bg": "Europe/Sofia",
    "cs": "Europe/Prague",
    "da": "Europe/Copenhagen",
    "de": "Europe/Berlin",
    "el": "Europe/Athens",
    "en-GB": "Europe/London",
    "en-US": "America/New_York",
    "es-419": "America/Mexico_City",
    "es-ES": "Europe/Madrid",
    "fi": "Europe/Helsinki",
    "fr": "Europe/Paris",
    "hi": "Asia/Kolkata",
    "hr": "Europe/Zagreb",
    "hu": "Europe/Budapest",
    "id": "Asia/Jakarta",
    "it": "Europe/Rome",
    "ja": "Asia/Tokyo",
    "ko": "Asia/Seoul",
    "lt": "Europe/Vilnius",
    "nl": "Europe/Amsterdam",
    "no": "Europe/Oslo",
    "pl": "Europe/Warsaw",
    "pt-BR": "America/Sao_Paulo",
    "ro": "Europe/Bucharest",
    "ru": "Europe/Moscow",
    "sv-SE": "Europe/Stockholm",
    "th": "Asia/Bangkok",
    "tr": "Europe/Istanbul",
    "uk": "Europe/Kyiv",
    "vi": "Asia/Ho_Chi_Minh",
    "zh-CN": "Asia/Shanghai",
    "zh-TW": "Asia/Taipei",
}


class Region(NamedTuple):
    """A part of one country, in which the clocks agree."""

    zone: ZoneInfo
    country: str | None = None

    def country_name(self, t: Texts) -> str:
        return str(t.locale.territories.get(self.country, self.country or self.zone.key))

    def name(self, t: Texts) -> str:
        return ": ".join(dict.fromkeys([self.country_name(t), city_of(t, self.zone)]))


def guessed_zone(server_locale: str, admin_locale: str) -> ZoneInfo:
    locale = admin_locale if server_locale == UNSET_LOCALE else server_locale
    return ZoneInfo(_LIKELIEST.get(locale, "UTC"))


def city_of(t: Texts, zone: ZoneInfo) -> str:
    if "/" not in zone.key:
        return zone.key
    return get_timezone_location(zone, t.locale, return_city=True)


@cache
def read_regions() -> Mapping[str, Region]:
    """By their zones' names. The first call reads some 400 files, so make it in a thread."""
    table = (files("tzdata") / "zoneinfo" / "zone.tab").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in table.splitlines() if not line.startswith("#"))
    regions = {name: Region(ZoneInfo(name), country) for country, _, name, *_ in rows}
    return {"UTC": Region(ZoneInfo("UTC")), **regions}


def band_of(zone: ZoneInfo, now: int) -> int:
    """Its whole hours ahead of UTC, from 0 to 23. So one select can hold every band."""
    offset = datetime.fromtimestamp(now, zone).utcoffset() or timedelta()
    return offset // timedelta(hours=1) % 24


def in_bands(regions: Iterable[Region], now: int) -> dict[int, list[Region]]:
    bands = defaultdict(list)
    for region in regions:
        bands[band_of(region.zone, now)].append(region)
    return dict(bands)


def by_country(t: Texts, regions: Iterable[Region], most: int) -> list[list[Region]]:
    """In alphabetical order, in parts of at most so many. No country is split between two."""
    parts: list[list[Region]] = []
    in_order = sorted(regions, key=lambda region: normalize("NFKD", region.name(t)).casefold())
    for _, group in groupby(in_order, key=lambda region: region.country):
        members = list(group)
        if not parts or len(parts[-1]) + len(members) > most:
            parts.append([])
        parts[-1] += members
    return parts

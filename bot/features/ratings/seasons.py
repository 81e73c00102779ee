"""Each server's leaderboards: this season's, which is its ratings, and those of closed seasons."""

from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import NamedTuple

from bot.clock import DAY, Clock
from bot.db.database import Database, Execute
from bot.db.tables import Table, query_page
from bot.errors import Refusal
from bot.features.ratings.leavers import IS_STILL_HERE, LEAVERS, MOST_LISTED, Listed
from bot.features.ratings.rules import RIVALS_TO_RANK, Standing
from bot.features.ratings.store import RATINGS, lock, present_season
from bot.games.game import NO_GUILD
from bot.games.titles import Titles
from bot.paging import PAGE_SIZE, Page
from engine.variants import VARIANTS, AnyVariant

SEASONS = Table("seasons", ("guild_id", "season"), per_server=True)
SEASON_PLACES = Table(
    "season_places", (*SEASONS.key, "variant_id", "place"), per_server=True, mentions=("user_id",)
)
SEASON_OCCASIONS = Table("season_occasions", ("guild_id",), per_server=True)

PODIUM = 3
MAY_HAVE_A_MEDAL = f"rivals >= {RIVALS_TO_RANK} AND wins > 0"
_ORDER = f"rivals >= {RIVALS_TO_RANK} DESC, points DESC, user_id"
_COLUMNS = ", ".join(Standing._fields)
_OPEN = f"ratings WHERE guild_id = :guild AND {IS_STILL_HERE}"
_RATED = "SELECT user_id FROM ratings WHERE guild_id = :guild"
_CLOSED = "season_places WHERE guild_id = :guild AND season = :season"


class Leaderboard(NamedTuple):
    """One page of one board's table."""

    variant: AnyVariant
    season: int
    is_closed: bool
    page: Page[Standing]


Podiums = dict[AnyVariant, list[tuple[int, Standing]]]
"""For each board on which there are any: the medal winners, each with their place."""


@dataclass(frozen=True)
class Seasons:
    """A server is in season 1 until that is closed. `closed` is None for the present one."""

    _db: Database
    _clock: Clock
    _titles: Titles

    async def leaderboard(
        self, guild_id: int, variant: AnyVariant, season: int, page: int
    ) -> Leaderboard:
        if guild_id == NO_GUILD:
            raise Refusal("servers_only")
        present = await present_season(self._db.read, guild_id)
        if season > present:
            raise Refusal("no_such_season", season=present)
        closed = season if 0 < season < present else None
        leaders = await self._leaders(guild_id, variant, closed, page)
        return Leaderboard(variant, closed or present, bool(closed), leaders)

    async def listed_from(self, guild_id: int, variant: AnyVariant, page: int) -> Listed:
        """Those on a page of the present season, and the next who would move up into it."""
        rows = await self._db.read_slowly(
            f"SELECT user_id FROM {_OPEN} AND variant_id = :variant"
            f" ORDER BY {_ORDER} LIMIT {MOST_LISTED} OFFSET :skip",
            guild=guild_id,
            variant=variant.id,
            skip=page * PAGE_SIZE,
        )
        return Listed([user_id for (user_id,) in rows], _RATED, {"guild": guild_id})

    async def tops(self, guild_id: int) -> Listed:
        """Each board's first, then each one's second, and so on: one question covers them all."""
        boards = [await self.listed_from(guild_id, variant, 0) for variant in VARIANTS]
        people = chain.from_iterable(zip_longest(*(board.people for board in boards)))
        return boards[0]._replace(people=list(dict.fromkeys(filter(None, people)))[:MOST_LISTED])

    async def check_open(self, guild_id: int, season: int) -> None:
        await _check_open(self._db.read, guild_id, season)

    async def to_close(self, guild_id: int) -> int:
        """The present season, unless nothing has happened in it."""
        if not await _has_ratings(self._db.read, guild_id):
            raise Refusal("empty_season")
        return await present_season(self._db.read, guild_id)

    async def close(self, guild_id: int, season: int) -> None:
        async with self._db.transaction(lock(guild_id)) as execute:
            await _check_open(execute, guild_id, season)
            await self._close(execute, guild_id, season)

    async def close_for(self, guild_id: int, at: int) -> int | None:
        """Gives the season that the occasion at that moment closes, or closed before, if any."""
        async with self._db.transaction(lock(guild_id)) as execute:
            for last in await SEASON_OCCASIONS.select(execute, guild_id=guild_id):
                if last["at"] >= at:
                    return last["season"] if last["at"] == at else None
            season = None
            if await _is_due(execute, guild_id, at):
                season = await present_season(execute, guild_id)
                await self._close(execute, guild_id, season)
            columns = ("guild_id", "at", "season")
            await SEASON_OCCASIONS.upsert(execute, columns, [(guild_id, at, season)])
            return season

    async def has_medals_to_give(self, guild_id: int, at: int) -> bool:
        """Whether the occasion at that moment would give any, counting those thought to be away."""
        eligible = f"{_RATED} AND {MAY_HAVE_A_MEDAL} LIMIT 1"
        read = self._db.read
        return bool(await read(eligible, guild=guild_id)) and await _is_due(read, guild_id, at)

    async def just_closed(self, guild_id: int) -> tuple[int, int] | None:
        """The season that closed within the last day, and when."""
        rows = await self._db.read(
            "SELECT season, closed_at FROM seasons WHERE guild_id = :guild AND closed_at > :since"
            " ORDER BY season DESC LIMIT 1",
            guild=guild_id,
            since=self._clock.now() - DAY,
        )
        return (rows[0]["season"], rows[0]["closed_at"]) if rows else None

    async def podiums(self, guild_id: int, closed: int | None) -> Podiums:
        """Those of a closed season, or else as they stand now."""
        source, order = _table(closed)
        sql = f"SELECT {_COLUMNS} FROM {source} ORDER BY {order} LIMIT {PODIUM}"
        podiums = {}
        for variant in VARIANTS:
            rows = await self._db.read(sql, guild=guild_id, variant=variant.id, season=closed)
            places = enumerate((Standing(*row) for row in rows), 1)
            if medals := [each for each in places if each[1].may_have_a_medal]:
                podiums[variant] = medals
        return podiums

    async def _close(self, execute: Execute, guild_id: int, season: int) -> None:
        """Keep its tables, and start every rating afresh."""
        await SEASONS.insert(execute, guild_id=guild_id, season=season, closed_at=self._clock.now())
        await execute(
            f"INSERT INTO season_places (guild_id, season, variant_id, place, {_COLUMNS})"
            " SELECT guild_id, :season, variant_id,"
            f" row_number() OVER (PARTITION BY variant_id ORDER BY {_ORDER}),"
            f" {_COLUMNS} FROM {_OPEN}",
            guild=guild_id,
            season=season,
        )
        for table in (RATINGS, LEAVERS):
            await table.delete(execute, guild_id=guild_id)
        await self._titles.may_have_moved(execute, guild_id)

    async def _leaders(
        self, guild_id: int, variant: AnyVariant, closed: int | None, page: int
    ) -> Page[Standing]:
        source, order = _table(closed)
        values = {"guild": guild_id, "variant": variant.id, "season": closed}
        rows = await query_page(self._db.read_slowly, _COLUMNS, source, order, page, **values)
        return rows.of(Standing(*row) for row in rows.items)


async def seasons_of(execute: Execute, guild_id: int, user_id: int) -> list[int]:
    """The closed seasons that list this person, starting with those where they came highest."""
    rows = await execute(
        "SELECT season FROM season_places WHERE user_id = :user AND guild_id = :guild"
        " GROUP BY season ORDER BY min(place), season DESC",
        user=user_id,
        guild=guild_id,
    )
    return [season for (season,) in rows]


async def take_off_season(execute: Execute, guild_id: int, user_id: int, season: int) -> None:
    """A table is numbered as it is shown, so those below move up."""
    await SEASON_PLACES.delete(execute, guild_id=guild_id, season=season, user_id=user_id)


def _table(closed: int | None) -> tuple[str, str]:
    """Where one board's table is, and what it is sorted by."""
    source, order = (_CLOSED, "place") if closed else (_OPEN, _ORDER)
    return f"{source} AND variant_id = :variant", order


async def _has_ratings(execute: Execute, guild_id: int) -> bool:
    return bool(await execute(f"{_RATED} LIMIT 1", guild=guild_id))


async def _is_due(execute: Execute, guild_id: int, at: int) -> bool:
    """Whether something was rated in the present season, and none has closed since that moment."""
    since = "SELECT 1 FROM seasons WHERE guild_id = :guild AND closed_at >= :at"
    return await _has_ratings(execute, guild_id) and not await execute(since, guild=guild_id, at=at)


async def _check_open(execute: Execute, guild_id: int, season: int) -> None:
    if season != await present_season(execute, guild_id):
        raise Refusal("season_closed", season=season)

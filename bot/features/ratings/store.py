"""Changing ratings: by a duel, or by giving back what was lost to a cheat."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bot.db.database import Database, Execute, Rows
from bot.db.salvage import check_records, read_record
from bot.db.tables import Table, digest, person_lock
from bot.features.ratings import rules
from bot.features.ratings.rules import RATED, UNRATED, Meeting, Rated, Rating, Unrated
from bot.games.bars import BARS
from bot.games.ending import Consequence
from bot.games.game import LOSS, Game
from bot.games.rows import rewrite
from bot.games.store import HAS_SEAT
from bot.games.titles import Titles

RATINGS = Table("ratings", ("user_id", "guild_id", "variant_id"), per_server=True, personal=True)
MEETINGS = Table("meetings", (*RATINGS.key, "rival"), per_server=True, personal=True)
UNRANKED = Table("unranked", ("guild_id", "member"), per_server=True)

CHUNK = 2000


@dataclass(frozen=True)
class Ratings:
    _db: Database
    _titles: Titles

    async def points(self, user_id: int, guild_id: int) -> dict[int, float]:
        """By variant ID."""
        rows = await RATINGS.select(self._db.read, user_id=user_id, guild_id=guild_id)
        return {row["variant_id"]: read_record(Rating, row).points for row in rows}

    async def when_a_game_ends(self, game: Game) -> Consequence | None:
        if not (game.is_duel and game.has_result):
            return None
        if rules.why_unrated(game):
            return Consequence(self._rate_all)  # It only notes why, which needs no lock.
        locks = [lock(game.guild_id), *map(person_lock, game.scores())]
        return Consequence(self._rate_all, locks)

    async def locks_of(self, user_id: int) -> list[str]:
        rows = await RATINGS.select(self._db.read, "guild_id", user_id=user_id)
        return [lock(guild_id) for (guild_id,) in rows]

    async def erase_from_games(self, execute: Execute, user_id: int) -> None:
        def without_them(game: Game) -> Game:
            sides = rules.rated(game)
            return RATED.put(game, {m: sides[m] for m in sides if game.player(m) != user_id})

        await rewrite(execute, f"{HAS_SEAT} AND {RATED.is_stored}", without_them, user=user_id)

    async def check(self, mend: bool) -> list[str]:
        return await check_records(self._db, RATINGS, Rating, mend, derived=["points"])

    async def _rate_all(self, execute: Execute, games: list[Game]) -> list[Game]:
        games = [await _rate_or_say_why_not(execute, game) for game in games]
        for guild_id in sorted({game.guild_id for game in games if rules.rated(game)}):
            await self._titles.may_have_moved(execute, guild_id)
        return games


def lock(guild_id: int) -> str:
    """The name of every transaction that changes a rating in this server."""
    return f"ratings {guild_id}"


async def present_season(execute: Execute, guild_id: int) -> int:
    sql = "SELECT count(*) + 1 FROM seasons WHERE guild_id = :guild"
    return int((await execute(sql, guild=guild_id))[0][0])


async def is_unranked(execute: Execute, guild_id: int, user_id: int) -> bool:
    """Whether their duels are unrated, for either side."""
    return bool(await UNRANKED.select(execute, guild_id=guild_id, member=digest(guild_id, user_id)))


async def sanctioned(execute: Execute, guild_id: int) -> set[bytes]:
    """The digests of those who are barred, or off the rankings."""
    return {
        bytes(member)
        for table in (BARS, UNRANKED)
        for (member,) in await table.select(execute, "member", guild_id=guild_id)
    }


async def rank_again(execute: Execute, guild_id: int, user_id: int) -> None:
    await UNRANKED.delete(execute, guild_id=guild_id, member=digest(guild_id, user_id))


async def unrank(execute: Execute, guild_id: int, cheat: int) -> int:
    """Delete a member's ratings and refund this season's opponents. Gives how many those are."""
    await UNRANKED.insert(execute, guild_id=guild_id, member=digest(guild_id, cheat))
    for table in (RATINGS, MEETINGS):
        await table.delete(execute, user_id=cheat, guild_id=guild_id)
    players = await RATINGS.select(execute, ", ".join(RATINGS.key), guild_id=guild_id)
    keys = await asyncio.to_thread(lambda: [(*row, digest(row[0], cheat)) for row in players])
    season, refunded = await present_season(execute, guild_id), set[int]()
    for start in range(0, len(keys), CHUNK):
        refunded |= await _refund(execute, keys[start : start + CHUNK], season)
    return len(refunded)


async def _rate_or_say_why_not(execute: Execute, game: Game) -> Game:
    if reason := rules.why_unrated(game):
        return UNRATED.put(game, reason)
    if any([await is_unranked(execute, game.guild_id, user) for user in game.scores()]):
        return UNRATED.put(game, Unrated.OFF_THE_RANKINGS)
    return await _rate(execute, game)


async def _rate(execute: Execute, game: Game) -> Game:
    """Gives the game with both players' new points."""
    assert game.ended_at
    scored, season = game.scores(), await present_season(execute, game.guild_id)
    board: dict[str, Any] = {"guild_id": game.guild_id, "variant_id": game.variant_id}
    before, changes = {}, {}
    for user in scored:
        rows = await RATINGS.select(execute, user_id=user, **board)
        before[user] = read_record(Rating, rows[0]) if rows else Rating()
    for user, rival in zip(scored, reversed(scored), strict=True):
        # Whoever gives up still pays, or that would be a free way out of a bad opening.
        if scored[user] == LOSS or not rules.was_given_up_early(game):
            met = {"user_id": user, **board, "rival": digest(user, rival), "season": season}
            rows = await MEETINGS.select(execute, "*", **met)
            last = read_record(Meeting, rows[0]) if rows else None
            after, meeting = rules.rate(
                before[user], before[rival], scored[user], last, game.ended_at
            )
            await MEETINGS.upsert(execute, (*met, *Meeting._fields), [(*met.values(), *meeting)])
        else:
            after = before[user].with_result(scored[user])
        await _store(execute, {(user, *board.values()): after})
        points = round(after.points)
        changes[game.mark_of(user)] = Rated(points, points - round(before[user].points))
    return RATED.put(game, changes)


async def _refund(execute: Execute, keys: Sequence[Sequence[object]], season: int) -> set[int]:
    key = ", ".join(MEETINGS.key)
    rows = await execute(
        f"SELECT {key}, lost, {', '.join(Rating._fields)} FROM :wanted JOIN meetings USING ({key})"
        f" JOIN ratings USING ({', '.join(RATINGS.key)}) WHERE season = :season AND lost > 0",
        wanted=Rows("meetings", MEETINGS.key, keys),
        season=season,
    )
    if rows:
        repaid = {row[:3]: read_record(Rating, row).with_points_back(row["lost"]) for row in rows}
        await _store(execute, repaid)
        await execute(
            f"UPDATE meetings SET lost = 0 WHERE ({key}) IN (SELECT * FROM :paid)",
            paid=Rows("meetings", MEETINGS.key, [row[:4] for row in rows]),
        )
    return {row["user_id"] for row in rows}


async def _store(execute: Execute, ratings: Mapping[tuple[int, ...], Rating]) -> None:
    rows = [(*key, *rating, rating.points) for key, rating in ratings.items()]
    await RATINGS.upsert(execute, (*RATINGS.key, *Rating._fields, "points"), rows)

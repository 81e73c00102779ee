"""Changing ratings: by a duel, or by giving back what was lost to a cheat."""

import asyncio
from collections.abc import Mapping
from hashlib import blake2b

from bot.domain.game import Game
from bot.domain.ratings import Meeting, Rating, rate
from bot.domain.results import LOSS, scores
from bot.store.database import Execute, Rows, upsert
from bot.store.records import RATING_KEY, read_record

CHUNK = 2000
_PLAYER = "user_id = :user AND guild_id = :guild AND size = :size"
_MEETING_KEY = (*RATING_KEY, "rival")


def lock(guild_id: int) -> str:
    """The name of every transaction that changes a rating in this server."""
    return f"ratings {guild_id}"


def digest(one: int, another: int) -> bytes:
    """This stands for a person in a row that must outlive their erasure, or erasing would pay."""
    return blake2b(f"{one}:{another}".encode(), digest_size=8).digest()


async def present_season(execute: Execute, guild_id: int) -> int:
    ((closed,),) = await execute(
        "SELECT count(*) FROM seasons WHERE guild_id = :guild", guild=guild_id
    )
    return int(closed) + 1


async def rate_duel(execute: Execute, game: Game) -> Game:
    """Gives the game with both players' new points, which are stored in it too."""
    assert game.ended_at and game.x_id and game.o_id
    scored = {key.user_id: score for key, score in scores(game).items()}
    where, season = (game.guild_id, game.variant_id), await present_season(execute, game.guild_id)
    player = {"guild": game.guild_id, "size": game.variant_id}
    before, after, meetings = {}, {}, []
    for user in scored:
        rows = await execute(f"SELECT * FROM ratings WHERE {_PLAYER}", user=user, **player)
        before[user] = read_record(Rating, rows[0]) if rows else Rating()
    for user, rival in zip(scored, reversed(scored), strict=True):
        # Whoever gives up still pays, or that would be a free way out of a bad opening.
        if game.was_given_up_early and scored[user] != LOSS:
            continue
        rows = await execute(
            f"SELECT * FROM meetings WHERE {_PLAYER} AND rival = :rival AND season = :season",
            user=user,
            rival=digest(user, rival),
            season=season,
            **player,
        )
        last = read_record(Meeting, rows[0]) if rows else None
        after[user], meeting = rate(before[user], before[rival], scored[user], last, game.ended_at)
        meetings.append((user, *where, digest(user, rival), season, *meeting))
    if meetings:
        await _store(execute, {(user, *where): rating for user, rating in after.items()})
        met = (*_MEETING_KEY, "season", *Meeting._fields)
        await upsert(execute, Rows("meetings", met, meetings), _MEETING_KEY)
    x, o = (round((before | after)[user].points) for user in (game.x_id, game.o_id))
    x_change, o_change = x - round(before[game.x_id].points), o - round(before[game.o_id].points)
    await execute(
        "UPDATE games SET x_points = :x, o_points = :o, x_change = :x_change,"
        " o_change = :o_change WHERE id = :id",
        x=x,
        o=o,
        x_change=x_change,
        o_change=o_change,
        id=game.id,
    )
    return game._replace(x_points=x, o_points=o, x_change=x_change, o_change=o_change)


async def take_off(execute: Execute, guild_id: int, cheat: int) -> int:
    """Delete a member's ratings and refund this season's opponents. Gives how many those are."""
    for table in ("ratings", "meetings"):
        await execute(
            f"DELETE FROM {table} WHERE user_id = :user AND guild_id = :guild",
            user=cheat,
            guild=guild_id,
        )
    rated = await execute(
        "SELECT user_id, size FROM ratings WHERE guild_id = :guild", guild=guild_id
    )
    keys = await asyncio.to_thread(
        lambda: [(user, guild_id, size, digest(user, cheat)) for user, size in rated]
    )
    season, refunded = await present_season(execute, guild_id), set[int]()
    for start in range(0, len(keys), CHUNK):
        refunded |= await _refund(execute, keys[start : start + CHUNK], season)
    return len(refunded)


async def _refund(
    execute: Execute, keys: list[tuple[int, int, int, bytes]], season: int
) -> set[int]:
    key = ", ".join(_MEETING_KEY)
    rows = await execute(
        f"SELECT {key}, lost, {', '.join(Rating._fields)} FROM :wanted JOIN meetings USING ({key})"
        f" JOIN ratings USING ({', '.join(RATING_KEY)}) WHERE season = :season AND lost > 0",
        wanted=Rows("meetings", _MEETING_KEY, keys),
        season=season,
    )
    if rows:
        await _store(
            execute,
            {
                tuple(row)[:3]: read_record(Rating, row).with_points_back(row["lost"])
                for row in rows
            },
        )
        await execute(
            f"UPDATE meetings SET lost = 0 WHERE ({key}) IN (SELECT * FROM :paid)",
            paid=Rows("meetings", _MEETING_KEY, [tuple(row)[:4] for row in rows]),
        )
    return {row["user_id"] for row in rows}


async def _store(execute: Execute, ratings: Mapping[tuple[int, ...], Rating]) -> None:
    rows = [(*key, *rating, rating.points) for key, rating in ratings.items()]
    columns = (*RATING_KEY, *Rating._fields, "points")
    await upsert(execute, Rows("ratings", columns, rows), RATING_KEY)

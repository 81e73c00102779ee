"""Finishing a game: its ending, its players' tallies and their ratings are saved together."""

from hashlib import blake2b

from bot.domain.game import Game
from bot.domain.ratings import Meeting, Rating, rate
from bot.domain.results import Tally, TallyKey, scores
from bot.store import game_rows
from bot.store.database import Database, Execute, flatten, placeholders
from bot.store.records import read_record

_TALLY_KEY = "user_id, guild_id, size, opponent"
_TALLY = ", ".join(Tally._fields)
_PLAYER = "user_id = ? AND guild_id = ? AND size = ?"


async def finish(db: Database, endings: list[game_rows.Change]) -> list[Game | None]:
    """Save each game as it ended, with all that follows from that, in one transaction.

    Each gives the saved game, or None if someone else saved first. Then nothing is counted, so no
    result can count twice.
    """
    async with db.transaction() as execute:
        saved = await game_rows.update(execute, endings)
        await _count_results(execute, [game for game in saved if game])
        for game in saved:
            if game and game.is_rated:
                await _rate_duel(execute, game)
    return saved


async def _count_results(execute: Execute, games: list[Game]) -> None:
    results = [(key, score, game.helped) for game in games for key, score in scores(game).items()]
    if not results:
        return
    keys = list({key for key, _, _ in results})
    rows = await execute(
        f"WITH wanted ({_TALLY_KEY}) AS (VALUES {placeholders(keys)})"
        f" SELECT {_TALLY_KEY}, {_TALLY} FROM wanted JOIN tallies USING ({_TALLY_KEY})",
        flatten(keys),
    )
    width = len(TallyKey._fields)
    tallies = {TallyKey(*row[:width]): read_record(Tally, row) for row in rows}
    for key, score, helped in results:
        tallies[key] = tallies.get(key, Tally()).after(score, helped=helped)
    counted = [(*key, *tally) for key, tally in tallies.items()]
    await execute(
        f"REPLACE INTO tallies ({_TALLY_KEY}, {_TALLY}) VALUES {placeholders(counted)}",
        flatten(counted),
    )


async def _rate_duel(execute: Execute, game: Game) -> None:
    assert game.ended_at is not None
    scored = {key.user_id: score for key, score in scores(game).items()}
    keys = {user: (user, game.guild_id, game.variant_id) for user in scored}
    before = {}
    for user, key in keys.items():
        rows = await execute(f"SELECT * FROM ratings WHERE {_PLAYER}", key)
        before[user] = read_record(Rating, rows[0]) if rows else Rating()
    for user, rival in zip(scored, reversed(scored), strict=True):
        # This row outlives the rival's erasure, so that erasing is no way to farm.
        pair = (*keys[user], blake2b(f"{user}:{rival}".encode(), digest_size=8).digest())
        rows = await execute(f"SELECT * FROM meetings WHERE {_PLAYER} AND rival = ?", pair)
        last = read_record(Meeting, rows[0]) if rows else None
        rating, meeting = rate(before[user], before[rival], scored[user], last, game.ended_at)
        await execute("REPLACE INTO meetings VALUES (?, ?, ?, ?, ?, ?)", (*pair, *meeting))
        await execute(
            "REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?)",
            (*keys[user], *rating, rating.points),
        )

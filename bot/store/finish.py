"""Finishing a game: its ending, the tallies, the ratings and any lesson are saved together."""

from hashlib import blake2b

from bot.domain.apprentice import Teaching
from bot.domain.game import Game
from bot.domain.ratings import Meeting, Rating, rate
from bot.domain.results import Tally, TallyKey, scores
from bot.store import apprentices, game_rows
from bot.store.database import Database, Execute, Rows, upsert
from bot.store.records import RATING_KEY, TALLY_KEY, read_record, record_lock

_PLAYER = "user_id = :user AND guild_id = :guild AND size = :size"
_MEETING_KEY = (*RATING_KEY, "rival")


async def finish(
    db: Database, endings: list[game_rows.Change], teaching: Teaching | None = None
) -> list[Game | None]:
    """Save each game as it ended, with all that follows from that, in one transaction.

    Each gives the saved game, or None if someone else saved first. Then nothing is counted, so no
    result can count twice. A game that has a `teaching` for its apprentice comes alone.
    """
    locks = [record_lock(key.user_id) for _, game in endings for key in scores(game)]
    place = endings[0][1].place
    async with db.transaction(*locks, *([apprentices.lock(place)] if teaching else [])) as execute:
        if teaching and (await apprentices.get(execute, place)).log != teaching.before:
            return [None]
        saved = await game_rows.update(execute, endings)
        await _count_results(execute, [game for game in saved if game])
        for game in saved:
            if game and game.is_rated:
                await _rate_duel(execute, game)
            if game and teaching:
                await apprentices.teach(execute, game, teaching)
    return saved


async def _count_results(execute: Execute, games: list[Game]) -> None:
    results = [(key, score, game.helped) for game in games for key, score in scores(game).items()]
    if not results:
        return
    columns = (*TALLY_KEY, *Tally._fields)
    rows = await execute(
        f"SELECT {', '.join(columns)} FROM :wanted JOIN tallies USING ({', '.join(TALLY_KEY)})",
        wanted=Rows("tallies", TALLY_KEY, list({key for key, _, _ in results})),
    )
    tallies = {TallyKey(*row[: len(TALLY_KEY)]): read_record(Tally, row) for row in rows}
    for key, score, helped in results:
        tallies[key] = tallies.get(key, Tally()).after(score, helped=helped)
    counted = [(*key, *tally) for key, tally in tallies.items()]
    await upsert(execute, Rows("tallies", columns, counted), TALLY_KEY)


async def _rate_duel(execute: Execute, game: Game) -> None:
    assert game.ended_at is not None
    scored = {key.user_id: score for key, score in scores(game).items()}
    where = {"guild": game.guild_id, "size": game.variant_id}
    before, ratings, meetings = {}, [], []
    for user in scored:
        rows = await execute(f"SELECT * FROM ratings WHERE {_PLAYER}", user=user, **where)
        before[user] = read_record(Rating, rows[0]) if rows else Rating()
    for user, rival in zip(scored, reversed(scored), strict=True):
        # This outlives the rival's erasure, so that erasing is no way to farm.
        digest = blake2b(f"{user}:{rival}".encode(), digest_size=8).digest()
        rows = await execute(
            f"SELECT * FROM meetings WHERE {_PLAYER} AND rival = :rival",
            user=user,
            rival=digest,
            **where,
        )
        last = read_record(Meeting, rows[0]) if rows else None
        rating, meeting = rate(before[user], before[rival], scored[user], last, game.ended_at)
        ratings.append((user, *where.values(), *rating, rating.points))
        meetings.append((user, *where.values(), digest, *meeting))
    rated, met = (*RATING_KEY, *Rating._fields, "points"), (*_MEETING_KEY, *Meeting._fields)
    await upsert(execute, Rows("ratings", rated, ratings), RATING_KEY)
    await upsert(execute, Rows("meetings", met, meetings), _MEETING_KEY)

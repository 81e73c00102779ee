"""Finishing a game: its ending, the tallies, the ratings and any lesson are saved together."""

from bot.domain.apprentice import Teaching
from bot.domain.game import Game
from bot.domain.results import Tally, TallyKey, scores
from bot.store import apprentices, game_rows, moderation, ratings, tournaments
from bot.store.database import Database, Execute, Rows, upsert
from bot.store.records import TALLY_KEY, read_record, record_lock


async def finish(
    db: Database, endings: list[game_rows.Change], teaching: Teaching | None = None
) -> list[Game | None]:
    """Save each game as it ended, with all that follows from that, in one transaction.

    Each gives the saved game, or None if someone else saved first. Then nothing is counted, so no
    result can count twice. A game that has a `teaching` for its apprentice comes alone.
    """
    locks = [record_lock(key.user_id) for _, game in endings for key in scores(game)]
    locks += [ratings.lock(game.guild_id) for _, game in endings if game.is_rated]
    place = endings[0][1].place
    async with db.transaction(*locks, *([apprentices.lock(place)] if teaching else [])) as execute:
        if teaching and (await apprentices.get(execute, place)).log != teaching.before:
            return [None]
        saved = await game_rows.update(execute, endings)
        await _count_results(execute, [game for game in saved if game])
        for game in saved:
            if game and teaching:
                await apprentices.teach(execute, game, teaching)
            if game and game.tournament_id:
                await tournaments.queue(execute, game.tournament_id, game.ended_at or 0)
        return [game and await _rate(execute, game) for game in saved]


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


async def _rate(execute: Execute, game: Game) -> Game:
    if not game.is_rated:
        return game
    players = [(game.guild_id, key.user_id) for key in scores(game)]
    if any(each.unranked for each in await moderation.sanctions_of(execute, players)):
        return game
    return await ratings.rate_duel(execute, game)

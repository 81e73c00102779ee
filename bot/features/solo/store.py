"""Storing each person's rating against the AI."""

from dataclasses import dataclass

from bot.db.database import Database, Execute
from bot.db.salvage import check_records, read_record
from bot.db.tables import Table, person_lock
from bot.features.solo.bests import AI_BESTS, Best
from bot.features.solo.rules import CHANGE, Change, Skill
from bot.games.ending import Consequence
from bot.games.game import Game
from bot.games.rows import rewrite
from bot.games.store import HAS_SEAT

AI_RATINGS = Table("ai_ratings", ("user_id", "variant_id"), personal=True)


@dataclass(frozen=True)
class Skills:
    _db: Database

    async def of(self, user_id: int) -> dict[int, Skill]:
        """By variant ID, for the boards on which they have finished a rated game."""
        rows = await AI_RATINGS.select(self._db.read, user_id=user_id)
        return {row["variant_id"]: read_record(Skill, row) for row in rows}

    async def has_played_in(self, guild_id: int, user_id: int) -> bool:
        theirs = f"{HAS_SEAT} AND guild_id = :guild AND {CHANGE.is_stored}"
        sql = f"SELECT 1 FROM games WHERE {theirs} LIMIT 1"
        return bool(await self._db.read_slowly(sql, user=user_id, guild=guild_id))

    async def check(self, mend: bool) -> list[str]:
        skills = await check_records(self._db, AI_RATINGS, Skill, mend)
        return skills + await check_records(self._db, AI_BESTS, Best, mend)


async def rate_when_it_ends(game: Game) -> Consequence | None:
    people = game.scores() if game.ai_rating else {}
    return Consequence(_rate, [person_lock(user_id) for user_id in people]) if people else None


async def erase_from_games(execute: Execute, user_id: int) -> None:
    theirs = f"{HAS_SEAT} AND {CHANGE.is_stored}"
    await rewrite(execute, theirs, lambda game: CHANGE.put(game, None), user=user_id)


async def _rate(execute: Execute, games: list[Game]) -> list[Game]:
    results = [
        (game, (user_id, game.variant_id), score)
        for game in games
        for user_id, score in game.scores().items()
    ]
    columns = (*AI_RATINGS.key, *Skill._fields)
    rows = await AI_RATINGS.select_each(execute, columns, {who for _, who, _ in results})
    skills = {(row["user_id"], row["variant_id"]): read_record(Skill, row) for row in rows}
    noted = []
    for game, who, score in results:
        assert game.ai_rating
        before = skills.get(who, Skill())
        skills[who] = after = before.after(score, game.ai_rating, game.variant)
        noted.append(CHANGE.put(game, Change(after.points, after.points - before.points)))
    await AI_RATINGS.upsert(execute, columns, [(*who, *skill) for who, skill in skills.items()])
    return noted

"""Looking through every row for damage, and mending it. `tictactoe doctor` does this."""

from collections.abc import AsyncIterator

from bot.domain.game import Game
from bot.domain.ratings import Rating
from bot.domain.results import Tally
from bot.store import game_rows
from bot.store.database import Database, Row, Rows, upsert
from bot.store.games import GameTable
from bot.store.guild_settings import GuildSettingsTable, check_settings
from bot.store.records import RATING_KEY, TALLY_KEY, check_record
from bot.store.salvage import describe

CHUNK = 5000


class Repairs:
    """Finds the rows that cannot be read whole. Mending one keeps all of it that can be read."""

    def __init__(self, db: Database, games: GameTable, settings: GuildSettingsTable) -> None:
        self._db = db
        self._games = games
        self._settings = settings

    async def check(self, now: int, *, mend: bool) -> list[str]:
        """Names each damaged row. A damaged game that is still open is mended by closing it."""
        found = []
        async for row in self._all_games():
            game, bad = game_rows.read(row)
            if not _has_sound_reasoning(game):
                game, bad = game._replace(reasoning=None, damaged=True), [*bad, "reasoning"]
            if bad:
                found.append(describe(f"game {game.id}", bad))
                if mend:
                    await self._games.save(game, game, now)
        for guild_id, text in await self._db.read_slowly("SELECT guild_id, settings FROM servers"):
            if damage := check_settings(guild_id, text)[1]:
                found.append(damage)
                if mend:
                    await self._settings.update(guild_id, lambda settings: settings)
        return found + await self._check_records(mend=mend)

    async def _check_records(self, *, mend: bool) -> list[str]:
        found = []
        for row in await self._db.read_slowly("SELECT * FROM tallies"):
            tally, damage = check_record(Tally, row)
            if damage:
                found.append(damage)
                if mend:
                    await self._rewrite("tallies", TALLY_KEY, row, tally._asdict())
        for row in await self._db.read_slowly("SELECT * FROM ratings"):
            rating, damage = check_record(Rating, row)
            if damage:
                found.append(damage)
                if mend:
                    await self._rewrite(
                        "ratings", RATING_KEY, row, rating._asdict() | {"points": rating.points}
                    )
        return found

    async def _rewrite(
        self, table: str, key: tuple[str, ...], row: Row, values: dict[str, object]
    ) -> None:
        whole = dict(row) | values
        await upsert(self._db.write, Rows(table, tuple(whole), [tuple(whole.values())]), key)

    async def _all_games(self) -> AsyncIterator[Row]:
        sql, last = f"{game_rows.SELECT} WHERE id > :last ORDER BY id LIMIT {CHUNK}", -1
        while rows := await self._db.read_slowly(sql, last=last):
            for row in rows:
                yield row
            last = rows[-1]["id"]


def _has_sound_reasoning(game: Game) -> bool:
    try:
        return game.reasoning is None or bool(game.last_decision())
    except (ValueError, TypeError):
        return False

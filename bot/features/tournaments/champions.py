"""Who has won a server's tournaments, and who reigns."""

from contextlib import suppress
from dataclasses import dataclass

from bot.db.database import Database, Execute
from bot.errors import Refusal
from bot.features.tournaments.standings import champions
from bot.features.tournaments.store import ENTRANTS, TournamentTables, Unreadable, crown
from bot.games.access import Access, Request
from bot.games.guilds import GuildSettings
from bot.games.titles import Titles

_FINISHED = "FROM tournaments WHERE guild_id = :guild AND stage = 'finished'"
_THEIRS = "user_id = :user AND guild_id = :guild"


@dataclass(frozen=True)
class Champions:
    """A title that is lost by a bar or an erasure is vacant until the next tournament is won."""

    _db: Database
    _table: TournamentTables
    _titles: Titles
    _access: Access

    async def holders(self, guild_id: int) -> set[int]:
        await self._crown_old_ones(guild_id)
        rows = await self._db.read(
            "SELECT user_id FROM entrants WHERE title = 'won' AND tournament_id ="
            f" (SELECT id {_FINISHED} AND won_at > 0 ORDER BY won_at DESC, id DESC LIMIT 1)",
            guild=guild_id,
        )
        return {user_id for (user_id,) in rows if user_id}

    async def record(self, guild_id: int, user_id: int) -> tuple[int, bool]:
        """How many they have won or shared there, and whether they reign."""
        reigns = user_id in await self.holders(guild_id)
        sql = f"SELECT count(title) FROM entrants WHERE {_THEIRS}"
        ((won,),) = await self._db.read(sql, user=user_id, guild=guild_id)
        return won, reigns

    async def after_bar(self, guild_id: int, user_id: int) -> None:
        await self._crown_old_ones(guild_id)
        async with self._db.transaction() as execute:
            if await _strip(execute, guild_id, user_id):
                await self._titles.may_have_moved(execute, guild_id)

    async def erase(self, execute: Execute, user_id: int) -> None:
        won_in = await ENTRANTS.select(execute, "DISTINCT guild_id", user_id=user_id, title="won")
        for guild_id in sorted(guild_id for (guild_id,) in won_in):
            await self._titles.may_have_moved(execute, guild_id)

    async def _crown_old_ones(self, guild_id: int) -> None:
        """Earlier releases noted neither winners nor the end, so the last deadline stands in."""
        unjudged = f"SELECT id {_FINISHED} AND won_at IS NULL"
        for (tournament_id,) in await self._db.read(unjudged, guild=guild_id):
            with suppress(Unreadable):
                if old := await self._table.get(tournament_id):
                    winners = filter(None, (entrant.user_id for entrant in champions(old)))
                    barred = [each for each in winners if await self._is_barred(guild_id, each)]
                    async with self._db.transaction() as execute:
                        await crown(execute, old, old.due_at)
                        for user_id in barred:
                            await _strip(execute, guild_id, user_id)

    async def _is_barred(self, guild_id: int, user_id: int) -> bool:
        """With the default settings, a bar is all that the guards can refuse."""
        request = Request(0, user_id, guild_id, 0, "", False, GuildSettings(), "")
        try:
            await self._access.check_player(request)
        except Refusal:
            return True
        return False


async def _strip(execute: Execute, guild_id: int, user_id: int) -> bool:
    sql = f"UPDATE entrants SET title = 'stripped' WHERE {_THEIRS} AND title = 'won' RETURNING 1"
    return bool(await execute(sql, user=user_id, guild=guild_id))

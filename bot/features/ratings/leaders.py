"""The title of a season's leader, and the seasons that a person has won."""

from dataclasses import dataclass

from bot.db.database import Database, Execute
from bot.db.tables import digest
from bot.features.ratings.seasons import MAY_HAVE_A_MEDAL, SEASON_PLACES, Seasons
from bot.features.ratings.store import RATINGS, present_season, sanctioned
from bot.games.titles import Titles
from engine.variants import AnyVariant

LEADER = "leader"

_SEASONS_WON = f"""
    SELECT count(DISTINCT season) FROM season_places AS own
    WHERE user_id = :user AND guild_id = :guild AND {MAY_HAVE_A_MEDAL}
    AND NOT EXISTS (
        SELECT 1 FROM season_places WHERE guild_id = own.guild_id AND season = own.season
        AND variant_id = own.variant_id AND place < own.place
    )"""


@dataclass(frozen=True)
class Leaders:
    """To lead a board is to be first on its table, with a medal."""

    _db: Database
    _seasons: Seasons
    _titles: Titles

    async def holders(self, guild_id: int) -> set[int]:
        """A season's winners keep the title until somebody leads the next."""
        read = self._db.read
        leaders = await self._firsts(guild_id, None)
        if not leaders and (last := await present_season(read, guild_id) - 1):
            leaders = await self._firsts(guild_id, last)
        left_out = await sanctioned(read, guild_id)
        return {who for who in leaders.values() if who and digest(guild_id, who) not in left_out}

    async def boards_led(self, guild_id: int, user_id: int) -> list[AnyVariant]:
        leaders = await self._firsts(guild_id, None)
        return [variant for variant, leader in leaders.items() if leader == user_id]

    async def seasons_won(self, guild_id: int, user_id: int) -> int:
        """On any board."""
        return int((await self._db.read(_SEASONS_WON, user=user_id, guild=guild_id))[0][0])

    async def before_erasing(self, execute: Execute, user_id: int) -> None:
        rows = [
            *await RATINGS.select(execute, "guild_id", user_id=user_id),
            *await SEASON_PLACES.select(execute, "guild_id", user_id=user_id),
        ]
        for guild_id in sorted({guild_id for (guild_id,) in rows}):
            await self._titles.may_have_moved(execute, guild_id)

    async def _firsts(self, guild_id: int, closed: int | None) -> dict[AnyVariant, int | None]:
        return {
            variant: leader.user_id
            for variant, medals in (await self._seasons.podiums(guild_id, closed)).items()
            for place, leader in medals
            if place == 1
        }

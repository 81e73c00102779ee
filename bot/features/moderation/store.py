"""What admins can do to a member, who it holds against, and the record of it."""

from enum import StrEnum
from functools import partial
from typing import NamedTuple, Self

from bot.concurrency.batch import Batch
from bot.db.database import Database, Execute, Rows
from bot.db.salvage import check_rows
from bot.db.tables import Table, digest, query_page
from bot.errors import Refusal
from bot.features.ratings import seasons
from bot.features.ratings import store as ratings
from bot.games.access import Person, Request
from bot.games.bars import BARS
from bot.games.titles import Titles
from bot.paging import Page


class Act(StrEnum):
    """Posted buttons know an act by its place here, so this may grow but never change."""

    BAR = "bar"
    UNRANK = "unrank"
    READMIT = "readmit"
    STRIKE = "strike"
    """Takes them off one closed season."""


class Sanctions(NamedTuple):
    """What holds against one member in one server."""

    barred: bool = False
    """They cannot start or join anything."""
    unranked: bool = False
    """Their duels are not rated, for either side."""

    def after(self, act: Act) -> Self:
        if act is Act.READMIT:
            return self._replace(barred=False, unranked=False)
        return self._replace(
            barred=self.barred or act is Act.BAR, unranked=self.unranked or act is Act.UNRANK
        )


class RecordedAct(NamedTuple):
    """Either person is None once they have erased their record."""

    id: int
    guild_id: int
    admin_id: int | None
    user_id: int | None
    act: Act
    at: int
    refunded: int = 0
    """This many opponents got points back."""
    season: int = 0
    """The closed season that they were taken off."""


ADMIN_ACTS = Table("admin_acts", ("id",), per_server=True, mentions=("user_id", "admin_id"))

_ACTS = "admin_acts WHERE guild_id = :guild AND (user_id = :user OR :everyone = 1)"


class ModerationTables:
    def __init__(self, db: Database, titles: Titles) -> None:
        self._db = db
        self._titles = titles
        self._is_barred = Batch(partial(_are_barred, db.read))

    async def check_not_barred(self, request: Request, person: Person) -> None:
        if await self._is_barred((request.guild_id, person.id)):
            raise Refusal("barred" if person.id == request.user_id else "guest_barred")

    async def check(self, mend: bool) -> list[str]:
        return await check_rows(self._db, ADMIN_ACTS, lambda row: Act(row["act"]), mend)

    async def sanctions(self, guild_id: int, user_id: int) -> Sanctions:
        return await _sanctions(self._db.read, guild_id, user_id)

    async def seasons(self, guild_id: int, user_id: int) -> list[int]:
        return await seasons.seasons_of(self._db.read, guild_id, user_id)

    async def carry_out(self, act: RecordedAct) -> None:
        """An act that would change nothing, as after a double click, is not recorded."""
        guild_id, user_id = act.guild_id, act.user_id
        assert user_id is not None
        bar = {"guild_id": guild_id, "member": digest(guild_id, user_id)}
        async with self._db.transaction(ratings.lock(guild_id)) as execute:
            before = await _sanctions(execute, guild_id, user_id)
            if act.act is Act.STRIKE:
                if act.season not in await seasons.seasons_of(execute, guild_id, user_id):
                    return
                await seasons.take_off_season(execute, guild_id, user_id, act.season)
            elif before.after(act.act) == before:
                return
            elif act.act is Act.BAR:
                await BARS.insert(execute, **bar)
            elif act.act is Act.UNRANK:
                act = act._replace(refunded=await ratings.unrank(execute, guild_id, user_id))
            else:
                await BARS.delete(execute, **bar)
                await ratings.rank_again(execute, guild_id, user_id)
            await ADMIN_ACTS.upsert(execute, RecordedAct._fields, [act])
            await self._titles.may_have_moved(execute, guild_id)

    async def acts(self, guild_id: int, user_id: int | None, page: int) -> Page[RecordedAct]:
        """Newest first. With no `user_id`, those about every member."""
        whose = {"guild": guild_id, "user": user_id, "everyone": user_id is None}
        rows = await query_page(self._db.read, "*", _ACTS, "id DESC", page, **whose)
        return rows.of(RecordedAct(*row)._replace(act=Act(row["act"])) for row in rows.items)


async def _sanctions(execute: Execute, guild_id: int, user_id: int) -> Sanctions:
    (barred,) = await _are_barred(execute, [(guild_id, user_id)])
    return Sanctions(barred, await ratings.is_unranked(execute, guild_id, user_id))


async def _are_barred(execute: Execute, members: list[tuple[int, int]]) -> list[bool]:
    """Each member is a server's ID and a person's."""
    keys = [(guild_id, digest(guild_id, user_id)) for guild_id, user_id in members]
    rows = await execute(
        "SELECT guild_id, member FROM :keys JOIN bars USING (guild_id, member)",
        keys=Rows("bars", BARS.key, keys),
    )
    found = set(map(tuple, rows))
    return [key in found for key in keys]

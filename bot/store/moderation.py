"""Who is barred or off the rankings, and the record of how they came to be."""

from functools import partial

from bot.concurrency.batch import Batch
from bot.domain.moderation import Act, RecordedAct, Sanctions
from bot.store import ratings
from bot.store.database import Database, Execute, Rows, upsert

_KEY = ("guild_id", "member")
_ACTS = "FROM admin_acts WHERE guild_id = :guild AND (user_id = :user OR :everyone = 1)"


class ModerationTables:
    """A `user_id` of None asks about every member."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._gets = Batch(partial(sanctions_of, db.read))

    async def sanctions(self, guild_id: int, user_id: int) -> Sanctions:
        return await self._gets((guild_id, user_id))

    async def carry_out(self, act: RecordedAct) -> RecordedAct | None:
        """Gives the act as it was recorded, or None if it would change nothing."""
        assert act.user_id is not None
        async with self._db.transaction(ratings.lock(act.guild_id)) as execute:
            (before,) = await sanctions_of(execute, [(act.guild_id, act.user_id)])
            if (after := before.after(act.act)) == before:
                return None
            row = (act.guild_id, ratings.digest(act.guild_id, act.user_id), *after)
            await upsert(execute, Rows("sanctions", (*_KEY, *Sanctions._fields), [row]), _KEY)
            if act.act is Act.UNRANK:
                refunded = await ratings.take_off(execute, act.guild_id, act.user_id)
                act = act._replace(refunded=refunded)
            await upsert(execute, Rows("admin_acts", RecordedAct._fields, [act]), ["id"])
        return act

    async def count_acts(self, guild_id: int, user_id: int | None) -> int:
        ((count,),) = await self._db.read(f"SELECT count(*) {_ACTS}", **_whose(guild_id, user_id))
        return int(count)

    async def acts(
        self, guild_id: int, user_id: int | None, skip: int, limit: int
    ) -> list[RecordedAct]:
        """Newest first."""
        rows = await self._db.read(
            f"SELECT * {_ACTS} ORDER BY id DESC LIMIT :limit OFFSET :skip",
            limit=limit,
            skip=skip,
            **_whose(guild_id, user_id),
        )
        return [RecordedAct(*row)._replace(act=Act(row["act"])) for row in rows]


async def sanctions_of(execute: Execute, members: list[tuple[int, int]]) -> list[Sanctions]:
    """Each member is a server's ID and a person's."""
    keys = [(guild_id, ratings.digest(guild_id, user_id)) for guild_id, user_id in members]
    rows = await execute(
        "SELECT guild_id, member, barred, unranked FROM :keys"
        " JOIN sanctions USING (guild_id, member)",
        keys=Rows("sanctions", _KEY, keys),
    )
    found = {(guild_id, member): Sanctions(*map(bool, flags)) for guild_id, member, *flags in rows}
    return [found.get(key, Sanctions()) for key in keys]


def _whose(guild_id: int, user_id: int | None) -> dict[str, object]:
    return {"guild": guild_id, "user": user_id, "everyone": user_id is None}

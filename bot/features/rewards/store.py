"""The role that each server has named for each title, and who has been given it."""

from dataclasses import dataclass

from bot.clock import Clock
from bot.db.database import Database, Execute
from bot.db.tables import Table
from bot.features.rewards.rules import ERASED_KEPT_FOR, Award, Trouble
from bot.games.outbox import Outbox
from bot.games.post import RETRY_IN
from bot.games.retention import MEMBERSHIPS, scrub_soon

QUEUE = Table("rewards", ("guild_id",), per_server=True)
ROLES = Table("reward_roles", ("guild_id", "title"), per_server=True)
AWARDS = Table("awards", ("guild_id", "role_id", "user_id"), per_server=True, personal=True)
ERASED = Table("erased_awards", ("guild_id", "role_id", "member_id"), per_server=True)


@dataclass(frozen=True)
class Rewards:
    """What the admins have chosen, and each server's place in the outbox."""

    _db: Database
    _outbox: Outbox
    _clock: Clock

    async def roles(self, guild_id: int) -> dict[str, int]:
        """By the title's key."""
        rows = await ROLES.select(self._db.read, "title, role_id", guild_id=guild_id)
        return {row["title"]: row["role_id"] for row in rows}

    async def choose(self, guild_id: int, title: str, role_id: int | None) -> None:
        async with self._db.transaction() as execute:
            await QUEUE.insert(execute, guild_id=guild_id)
            await self._outbox.add(execute, QUEUE.name, "guild_id = :guild", guild=guild_id)
            if role_id:
                await ROLES.upsert(execute, (*ROLES.key, "role_id"), [(guild_id, title, role_id)])
            else:
                await ROLES.delete(execute, guild_id=guild_id, title=title)
        self._outbox.wake()

    async def on_titles(self, execute: Execute, guild_id: int) -> None:
        has_roles = "EXISTS (SELECT 1 FROM reward_roles WHERE guild_id = :guild)"
        condition = f"guild_id = :guild AND {has_roles}"
        await self._outbox.add(execute, QUEUE.name, condition, guild=guild_id)

    async def try_again(self, guild_id: int) -> None:
        """An admin may have cleared the way."""
        async with self._db.transaction() as execute:
            await self._outbox.add(execute, QUEUE.name, "guild_id = :guild", guild=guild_id)
            await execute(
                "UPDATE awards SET check_at = 0 WHERE guild_id = :guild AND trouble IS NOT NULL",
                guild=guild_id,
            )
        self._outbox.wake()

    async def claim(self, guild_id: int) -> int | None:
        """Gives its revision, if it is due. Unless `put_off` follows, it is soon due again."""
        now = self._clock.now()
        rows = await self._db.write(
            "UPDATE rewards SET send_at = :retry_at WHERE guild_id = :guild AND send_at <= :now"
            " RETURNING revision",
            guild=guild_id,
            now=now,
            retry_at=now + RETRY_IN,
        )
        return rows[0]["revision"] if rows else None

    async def put_off(self, guild_id: int, revision: int, until: int | None) -> None:
        """Unless something has changed since it was claimed."""
        await self._db.write(
            "UPDATE rewards SET send_at = :until WHERE guild_id = :guild AND revision = :revision",
            guild=guild_id,
            revision=revision,
            until=until,
        )

    async def queue(self, guild_id: int) -> None:
        await self._outbox.add(self._db.write, QUEUE.name, "guild_id = :guild", guild=guild_id)

    async def was_removed_from(self, guild_id: int) -> bool:
        rows = await MEMBERSHIPS.select(self._db.read, "left_at", guild_id=guild_id)
        return any(left_at for (left_at,) in rows)


@dataclass(frozen=True)
class Awards:
    _db: Database
    _outbox: Outbox
    _clock: Clock

    async def of(self, guild_id: int) -> list[Award]:
        rows = await AWARDS.select(self._db.read, ", ".join(Award._fields), guild_id=guild_id)
        return [Award(*row) for row in rows]

    async def note(
        self,
        guild_id: int,
        award: Award,
        check_at: int,
        trouble: Trouble | None = None,
        *,
        given: bool | None = None,
    ) -> None:
        """Without `given`, that stays as it is stored: another process may have just set it."""
        row = {"guild_id": guild_id, "role_id": award.role_id, "user_id": award.user_id}
        changes = {"check_at": check_at, "trouble": trouble and trouble.value}
        changes |= {} if given is None else {"given": int(given)}
        await AWARDS.upsert(self._db.write, (*row, *changes), [(*row.values(), *changes.values())])

    async def forget(self, guild_id: int, award: Award) -> None:
        await AWARDS.delete(
            self._db.write, guild_id=guild_id, role_id=award.role_id, user_id=award.user_id
        )

    async def before_erasing(self, execute: Execute, user_id: int) -> None:
        """Discord cannot be asked to take a role without the ID, so that is kept until it has."""
        theirs = "guild_id IN (SELECT guild_id FROM awards WHERE user_id = :user)"
        await self._outbox.add(execute, QUEUE.name, theirs, user=user_id)
        for guild_id, role_id in await AWARDS.select(
            execute, "guild_id, role_id", user_id=user_id, given=1
        ):
            row = {"guild_id": guild_id, "role_id": role_id, "member_id": user_id}
            await ERASED.insert(execute, **row, erased_at=self._clock.now())

    async def of_the_erased(self, guild_id: int) -> list[Award]:
        rows = await ERASED.select(self._db.read, "role_id, member_id", guild_id=guild_id)
        return [Award(*row) for row in rows]

    async def forget_erased(self, guild_id: int, award: Award) -> None:
        await ERASED.delete(
            self._db.write, guild_id=guild_id, role_id=award.role_id, member_id=award.user_id
        )
        await scrub_soon(self._db.write)

    async def forget_overdue(self) -> None:
        cutoff = self._clock.now() - ERASED_KEPT_FOR
        if await ERASED.purge(self._db, "erased_at <= :cutoff", cutoff=cutoff):
            await scrub_soon(self._db.write)

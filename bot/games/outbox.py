"""The outbox: every post that is due an edit or a send, whatever it shows."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple

from bot.clock import Clock
from bot.db.database import Database, Execute
from bot.metrics import QUEUED_EDITS
from bot.shards.uptime import ON_MY_SHARDS

MOST_PLACES = 1000
_PLACE = "iif(guild_id = 0, channel_id, guild_id)"


class Posts(NamedTuple):
    """A table whose rows each have an `id`, a `guild_id` and a `Post`."""

    table: str
    deliver: Callable[[int], Awaitable[None]]
    """Brings one row's post up to date, and saves whether and when it is due again."""
    condition: str = "true"
    """Rows that do not meet this are left out."""
    can_wait: bool = False
    """Many may fall due at once, so they go after the posts that cannot."""

    @property
    def queued(self) -> str:
        return _queued(self.table, self.condition)


class Chores(NamedTuple):
    """A table with one row for each server, which has a `guild_id` and a `send_at`.

    Nobody is watching for these, so they go after every post.
    """

    table: str
    deliver: Callable[[int], Awaitable[None]]
    """Gets a server's ID. It makes two requests at most, and saves when it is due again."""

    @property
    def queued(self) -> str:
        return _queued(self.table, "true")


Due = dict[int, list[tuple[Posts | Chores, int]]]
"""For each server or DM, the ID of one row of each kind, so that no kind starves another."""


class Outbox:
    """Reads this process's part of it. A post joins and leaves it by being saved."""

    def __init__(
        self,
        db: Database,
        process_id: int,
        clock: Clock,
        kinds: Sequence[Posts],
        chores: Sequence[Chores],
    ) -> None:
        self.wake: Callable[[], None] = lambda: None
        """Call this after saving a post that is due. Whoever sends them sets it."""
        self._read = partial(db.read_slowly, me=process_id)
        self._db = db
        self._now = clock.now
        self._kinds = kinds
        self._chores = chores

    async def due(self) -> Due:
        """The posts that cannot wait. The newest come first, so a backlog delays nothing new."""
        due: Due = defaultdict(list)
        for posts in (each for each in self._kinds if not each.can_wait):
            for place, row_id in await self._read(
                f"SELECT place, id FROM (SELECT {_PLACE} AS place, id, send_at,"
                f" row_number() OVER (PARTITION BY {_PLACE} ORDER BY send_at DESC) AS turn"
                f" {posts.queued} AND send_at <= :now"
                f") AS due WHERE turn = 1 ORDER BY send_at DESC LIMIT {MOST_PLACES}",
                now=self._now(),
            ):
                due[place].append((posts, row_id))
        return due

    async def due_when_free(self) -> Due:
        """The other posts, and then the chores. The oldest come first, so each wait is bounded."""
        due: Due = defaultdict(list)
        kinds: list[tuple[Posts | Chores, str]] = [(p, "id") for p in self._kinds if p.can_wait]
        for kind, key in kinds + [(chores, "guild_id") for chores in self._chores]:
            rows = await self._read(
                f"SELECT guild_id, {key} {kind.queued} AND send_at <= :now"
                f" ORDER BY send_at LIMIT {MOST_PLACES}",
                now=self._now(),
            )
            oldest: dict[int, int] = {}
            for guild_id, row_id in rows:
                oldest.setdefault(guild_id, row_id)
            for guild_id, row_id in oldest.items():
                due[guild_id].append((kind, row_id))
        return due

    async def next_due(self, after: int) -> int | None:
        times = await self._ask_each(
            "SELECT send_at {} AND send_at > :now ORDER BY send_at LIMIT 1", after
        )
        return min(times, default=None)

    async def channels(self, condition: str) -> set[tuple[int, int]]:
        """The servers and channels of the posts that await an edit, as at a deadline."""
        return {
            (guild_id, channel_id)
            for posts in self._kinds
            for guild_id, channel_id in await self._db.read_slowly(
                f"SELECT DISTINCT guild_id, channel_id FROM {posts.table}"
                f" WHERE send_at IS NOT NULL AND editable = 1 AND guild_id != 0 AND {condition}"
            )
        }

    async def measure(self) -> None:
        QUEUED_EDITS.set(
            sum(await self._ask_each("SELECT count(*) {} AND send_at <= :now", self._now()))
        )

    async def add(self, execute: Execute, table: str, condition: str, **values: object) -> None:
        """Say that some rows have changed, as part of a transaction that has not loaded them."""
        await execute(
            f"UPDATE {table} SET send_at = :now, revision = revision + 1 WHERE {condition}",
            now=self._now(),
            **values,
        )

    async def drop(self, table: str, row_id: int, revision: int) -> None:
        """Take out a row that is too damaged to be saved, unless it has changed meanwhile."""
        sql = f"UPDATE {table} SET send_at = NULL WHERE id = :id AND revision = :revision"
        await self._db.write(sql, id=row_id, revision=revision)

    async def _ask_each(self, sql: str, now: int) -> list[int]:
        queues = [each.queued for each in self._kinds] + [each.queued for each in self._chores]
        answers = [await self._read(sql.format(queued), now=now) for queued in queues]
        return [number for rows in answers for (number,) in rows if isinstance(number, int)]


def _queued(table: str, condition: str) -> str:
    return (
        f"FROM {table} INDEXED BY {table}_outbox"
        f" WHERE send_at IS NOT NULL AND {condition} AND {ON_MY_SHARDS}"
    )

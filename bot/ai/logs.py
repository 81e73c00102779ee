"""The log that each variant plays from: stored, and kept in memory with what it taught."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from typing import NamedTuple

from bot.clock import Clock
from bot.db.database import Database, Row
from bot.errors import DamagedLogError, Refusal
from bot.i18n import Texts
from bot.settings import Settings
from engine import EngineError, SelfPlayLog
from engine.learning.log import Results
from engine.play import model_of
from engine.variants import WITH_LOG, AnyLogVariant, AnyVariant

logger = logging.getLogger(__name__)

PART_BYTES = 1 << 20
"""The largest log has 30 such parts, and writing them as one would stop moves for 0.5 s."""

_INFO = "id, variant_id, stored_at, x_wins, o_wins, draws"
_REPLACED = ("id", "stored_at", "x_wins", "o_wins", "draws", "moves", "upload")


class LogInfo(NamedTuple):
    """The label on a stored log. Its replacement gets a new `id`, which is how a bot notices."""

    id: int
    variant_id: int
    stored_at: int
    results: Results


class LogTable:
    """Holds one packed log for each variant."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def info(self, variant_id: int) -> LogInfo | None:
        rows = await self._db.read(
            f"SELECT {_INFO} FROM logs WHERE variant_id = :id", id=variant_id
        )
        return _info(rows[0]) if rows else None

    async def load(self, variant_id: int) -> tuple[LogInfo, bytes]:
        rows = await self._db.read_slowly(
            f"SELECT {_INFO}, 0 AS number, CAST(moves AS BLOB) AS bytes FROM logs"
            f" WHERE variant_id = :id UNION ALL SELECT {_INFO}, number, CAST(bytes AS BLOB)"
            " FROM logs JOIN log_parts USING (variant_id, upload) WHERE variant_id = :id",
            id=variant_id,
        )
        parts = sorted(rows, key=lambda row: row["number"])
        return _info(parts[0]), b"".join(row["bytes"] for row in parts)

    async def save(
        self, log: SelfPlayLog, packed: bytes, now: int, *, replace: bool
    ) -> LogInfo | None:
        """None if the old log was kept. To `replace` it, the caller must hold the retrain lock.

        One statement puts the new log in use, so a kill leaves either the old one or the new.
        """
        key = {"variant_id": log.variant_id, "upload": secrets.randbits(63)}
        starts = range(PART_BYTES, len(packed), PART_BYTES)
        for number, start in enumerate(starts, 1):
            await self._db.write(
                "INSERT INTO log_parts VALUES (:variant_id, :upload, :number, :part)",
                number=number,
                part=packed[start : start + PART_BYTES],
                **key,
            )
        overwrite = "UPDATE SET " + ", ".join(f"{name} = excluded.{name}" for name in _REPLACED)
        async with self._db.transaction("logs") as execute:
            rows = await execute(
                f"INSERT INTO logs ({_INFO}, moves, upload)"
                " SELECT (SELECT coalesce(max(id), 0) + 1 FROM logs),"
                " :variant_id, :now, :x_wins, :o_wins, :draws, :first, :upload"
                # Whoever took over the lock, while this process was frozen, may have deleted some.
                " WHERE :parts = (SELECT count(*) FROM log_parts WHERE upload = :upload)"
                f" ON CONFLICT (variant_id) DO {overwrite if replace else 'NOTHING'}"
                f" RETURNING {_INFO}",
                now=now,
                first=packed[:PART_BYTES],
                parts=len(starts),
                **log.results._asdict(),
                **key,
            )
        if replace and not rows:
            raise Refusal("retrain_elsewhere")
        if replace:
            await self._delete_unused_parts(log.variant_id)
        return _info(rows[0]) if rows else None

    async def _delete_unused_parts(self, variant_id: int) -> None:
        """These belong to the old log, or to one whose writing was cut short."""
        unused = "FROM log_parts WHERE variant_id = :id AND upload NOT IN (SELECT upload FROM logs)"
        for part in await self._db.read(f"SELECT upload, number {unused}", id=variant_id):
            async with self._db.transaction("logs") as execute:
                await execute(
                    f"DELETE {unused} AND upload = :upload AND number = :number",
                    id=variant_id,
                    **part,
                )


def describe_log(t: Texts, variant: AnyVariant, results: Results) -> str:
    games = sum(results)
    x, o, draw = (t.percent(count / games) for count in results)
    shares = t("log.results", **results._asdict(), x_share=x, o_share=o, draw_share=draw)
    return f"{t('log.games', board=variant.name, count=games)}\n{shares}"


def _info(row: Row) -> LogInfo:
    results = Results(row["x_wins"], row["o_wins"], row["draws"])
    return LogInfo(row["id"], row["variant_id"], row["stored_at"], results)


WAIT_FOR_FIRST_LOG = 0.2


class Models:
    """A cache of the stored logs. A log is learned from before it is handed out."""

    def __init__(self, settings: Settings, db: Database, clock: Clock) -> None:
        self.first_games = settings.self_play_games
        self._db = db
        self._table = LogTable(db)
        self._now = clock.now
        self._loaded: dict[AnyLogVariant, tuple[SelfPlayLog, LogInfo]] = {}
        self._loading = {variant: asyncio.Lock() for variant in WITH_LOG.values()}

    async def log(
        self, variant: AnyLogVariant, progress: Callable[[int], None] = lambda played: None
    ) -> SelfPlayLog:
        """The log in use. It is loaded when first needed, and played first if there is none."""
        if variant not in self._loaded:
            async with self._loading[variant]:
                while not await self.is_stored(variant):
                    await self._play_first_log(variant, progress)
                await self._load(variant)
        return self._loaded[variant][0]

    async def is_stored(self, variant: AnyLogVariant) -> bool:
        return await self._table.info(variant.id) is not None

    async def stored(self) -> list[LogInfo]:
        return [
            info for variant in WITH_LOG.values() if (info := await self._table.info(variant.id))
        ]

    async def refresh(self) -> None:
        """Pick up any log that another process has stored."""
        for variant in list(self._loaded):
            async with self._loading[variant]:
                await self._load(variant)

    async def publish(self, log: SelfPlayLog) -> None:
        """Store `log` and swap it in. Moves under way finish on the log they started with."""
        async with self._loading[WITH_LOG[log.variant_id]]:
            await self._save(log, replace=True)

    async def _play_first_log(
        self, variant: AnyLogVariant, progress: Callable[[int], None]
    ) -> None:
        """Of several processes that start together one plays it, and the others wait a little."""
        async with self._db.if_free(f"first-log-{variant.key}") as free:
            if not free:
                await asyncio.sleep(WAIT_FOR_FIRST_LOG)
            elif not await self.is_stored(variant):
                logger.info("Playing random games for the first %s log", variant.name)
                log = await asyncio.to_thread(
                    SelfPlayLog.generate,
                    self.first_games,
                    size=variant.start.size,
                    progress=progress,
                )
                await self._save(log, replace=False)

    async def _save(self, log: SelfPlayLog, *, replace: bool) -> None:
        await asyncio.to_thread(model_of, log)
        packed = await asyncio.to_thread(log.pack)
        if info := await self._table.save(log, packed, self._now(), replace=replace):
            self._loaded[WITH_LOG[log.variant_id]] = log, info

    async def _load(self, variant: AnyLogVariant) -> None:
        _, loaded = self._loaded.get(variant, (None, None))
        if loaded and loaded == await self._table.info(variant.id):
            return
        info, packed = await self._table.load(variant.id)
        try:
            log = await asyncio.to_thread(SelfPlayLog.unpack, packed, variant.start.size)
        except EngineError:
            raise DamagedLogError(
                f"The stored {variant.name} log is damaged. "
                f"Replace it with: tictactoe train --board {variant.key}"
            ) from None
        await asyncio.to_thread(model_of, log)
        self._loaded[variant] = log, info
        logger.info("Loaded the %s log. Games in it: %d", variant.name, len(log))

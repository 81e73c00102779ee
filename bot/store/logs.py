"""The stored self-play logs."""

import secrets

from bot.domain.logs import LogInfo
from bot.errors import Refusal
from bot.store.database import Database, Row
from engine.learning.log import Results, SelfPlayLog

PART_BYTES = 1 << 20
"""The largest log has 30 such parts, and writing them as one would stop moves for 0.5 s."""

_INFO = "id, size, stored_at, x_wins, o_wins, draws"
_REPLACED = ("id", "stored_at", "x_wins", "o_wins", "draws", "moves", "upload")


class LogTable:
    """Holds one packed log for each variant."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def info(self, variant_id: int) -> LogInfo | None:
        rows = await self._db.read(f"SELECT {_INFO} FROM logs WHERE size = :id", id=variant_id)
        return _info(rows[0]) if rows else None

    async def load(self, variant_id: int) -> tuple[LogInfo, bytes]:
        rows = await self._db.read_slowly(
            f"SELECT {_INFO}, 0 AS number, CAST(moves AS BLOB) AS bytes FROM logs WHERE size = :id"
            f" UNION ALL SELECT {_INFO}, number, CAST(bytes AS BLOB)"
            " FROM logs JOIN log_parts USING (size, upload) WHERE size = :id",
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
        key = {"size": log.variant_id, "upload": secrets.randbits(63)}
        starts = range(PART_BYTES, len(packed), PART_BYTES)
        for number, start in enumerate(starts, 1):
            await self._db.write(
                "INSERT INTO log_parts VALUES (:size, :upload, :number, :part)",
                number=number,
                part=packed[start : start + PART_BYTES],
                **key,
            )
        overwrite = "UPDATE SET " + ", ".join(f"{name} = excluded.{name}" for name in _REPLACED)
        async with self._db.transaction("logs") as execute:
            rows = await execute(
                f"INSERT INTO logs ({_INFO}, moves, upload)"
                " SELECT (SELECT coalesce(max(id), 0) + 1 FROM logs),"
                " :size, :now, :x_wins, :o_wins, :draws, :first, :upload"
                # Whoever took over the lock, while this process was frozen, may have deleted some.
                " WHERE :parts = (SELECT count(*) FROM log_parts WHERE upload = :upload)"
                f" ON CONFLICT (size) DO {overwrite if replace else 'NOTHING'} RETURNING {_INFO}",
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
        unused = "FROM log_parts WHERE size = :size AND upload NOT IN (SELECT upload FROM logs)"
        for part in await self._db.read(f"SELECT upload, number {unused}", size=variant_id):
            async with self._db.transaction("logs") as execute:
                await execute(
                    f"DELETE {unused} AND upload = :upload AND number = :number",
                    size=variant_id,
                    **part,
                )


def _info(row: Row) -> LogInfo:
    results = Results(row["x_wins"], row["o_wins"], row["draws"])
    return LogInfo(row["id"], row["size"], row["stored_at"], results)

"""The stored self-play logs."""

import secrets
import sqlite3

from bot.domain.logs import LogInfo
from bot.store.database import Database
from engine.learning.log import Results, SelfPlayLog

PART_BYTES = 1 << 20
"""The largest log has 30 such parts, and writing them as one would stop moves for 0.5 s."""

_INFO = "id, size, stored_at, x_wins, o_wins, draws"


class LogTable:
    """Holds one packed log for each variant."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def info(self, variant_id: int) -> LogInfo | None:
        rows = await self._db.read(f"SELECT {_INFO} FROM logs WHERE size = ?", [variant_id])
        return _info(rows[0]) if rows else None

    async def load(self, variant_id: int) -> tuple[LogInfo, bytes]:
        rows = await self._db.read_slowly(
            f"SELECT {_INFO}, 0 AS number, CAST(moves AS BLOB) AS bytes FROM logs WHERE size = :id"
            f" UNION ALL SELECT {_INFO}, number, CAST(bytes AS BLOB)"
            " FROM logs JOIN log_parts USING (size, upload) WHERE size = :id",
            {"id": variant_id},
        )
        rows.sort(key=lambda row: row["number"])
        return _info(rows[0]), b"".join(row["bytes"] for row in rows)

    async def save(
        self, log: SelfPlayLog, packed: bytes, now: int, *, replace: bool
    ) -> LogInfo | None:
        """None if the old log was kept. To `replace` it, the caller must hold the retrain lock.

        One statement puts the new log in use, so a kill leaves either the old one or the new.
        """
        upload = secrets.randbits(63)
        for number, start in enumerate(range(PART_BYTES, len(packed), PART_BYTES), 1):
            await self._db.write(
                "INSERT INTO log_parts VALUES (?, ?, ?, ?)",
                [log.variant_id, upload, number, packed[start : start + PART_BYTES]],
            )
        rows = await self._db.write(
            f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO logs"
            " (size, stored_at, x_wins, o_wins, draws, moves, upload) VALUES (?, ?, ?, ?, ?, ?, ?)"
            f" RETURNING {_INFO}",
            [log.variant_id, now, *log.results, packed[:PART_BYTES], upload],
        )
        if replace:
            await self._delete_other_parts(log.variant_id, upload)
        return _info(rows[0]) if rows else None

    async def _delete_other_parts(self, variant_id: int, upload: int) -> None:
        """These belong to the old log, or to one whose writing was cut short."""
        others = "SELECT rowid FROM log_parts WHERE size = ? AND upload != ?"
        for (part,) in await self._db.read(others, [variant_id, upload]):
            await self._db.write("DELETE FROM log_parts WHERE rowid = ?", [part])


def _info(row: sqlite3.Row) -> LogInfo:
    results = Results(row["x_wins"], row["o_wins"], row["draws"])
    return LogInfo(row["id"], row["size"], row["stored_at"], results)

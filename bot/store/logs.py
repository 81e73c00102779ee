"""The stored self-play logs."""

import sqlite3

from bot.domain.logs import LogInfo
from bot.store.database import Database
from engine.learning.log import Results, SelfPlayLog

_INFO = "id, size, stored_at, x_wins, o_wins, draws"


class LogTable:
    """Holds one packed log for each variant."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def info(self, variant_id: int) -> LogInfo | None:
        rows = await self._db.read(f"SELECT {_INFO} FROM logs WHERE size = ?", [variant_id])
        return _info(rows[0]) if rows else None

    async def load(self, variant_id: int) -> tuple[LogInfo, bytes]:
        (row,) = await self._db.read_slowly(
            f"SELECT {_INFO}, moves FROM logs WHERE size = ?", [variant_id]
        )
        return _info(row), row["moves"]

    async def save(
        self, log: SelfPlayLog, packed: bytes, now: int, *, replace: bool
    ) -> LogInfo | None:
        """One statement, so a kill leaves the old log or the new. None if the old one was kept."""
        rows = await self._db.write(
            f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO logs"
            f" (size, stored_at, x_wins, o_wins, draws, moves) VALUES (?, ?, ?, ?, ?, ?)"
            f" RETURNING {_INFO}",
            [log.variant_id, now, *log.results, packed],
        )
        return _info(rows[0]) if rows else None


def _info(row: sqlite3.Row) -> LogInfo:
    results = Results(row["x_wins"], row["o_wins"], row["draws"])
    return LogInfo(row["id"], row["size"], row["stored_at"], results)

"""All SQL lives in this package. The columns called `size` hold a variant's ID."""

import asyncio
from pathlib import Path

from bot.store import schema
from bot.store.database import Database
from bot.store.games import GameTable
from bot.store.guild_settings import GuildSettingsTable
from bot.store.heartbeats import HeartbeatTable
from bot.store.logs import LogTable
from bot.store.pings import PingTable
from bot.store.records import RecordTables
from bot.store.redraws import RedrawQueue
from bot.store.repairs import Repairs
from bot.store.retention import RetentionTables
from bot.store.timestamps import TimestampTable

FILE_NAME = "tictactoe.sqlite3"


class Store:
    """The database, with an attribute for each kind of thing in it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._db = Database(self.path)
        self.games = GameTable(self._db)
        self.guild_settings = GuildSettingsTable(self._db)
        self.redraws = RedrawQueue(self._db)
        self.heartbeats = HeartbeatTable(self._db)
        self.retention = RetentionTables(self._db)
        self.repairs = Repairs(self._db, self.games, self.guild_settings)
        self.logs = LogTable(self._db)
        self.timestamps = TimestampTable(self._db)
        self.pings = PingTable(self._db)
        self.records = RecordTables(self._db)

    async def open(self, *, verify: bool = False) -> None:
        """Create or migrate the file. `verify` first reads all of it, looking for damage."""
        if self._db.is_open:
            return
        await asyncio.to_thread(schema.prepare, self.path, verify=verify)
        await self._db.open()

    async def close(self) -> None:
        await self._db.close()

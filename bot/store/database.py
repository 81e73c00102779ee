"""The aiosqlite connections: two that read, and one that writes.

Only one writes because SQLite before 3.51.3 can corrupt a file when one connection writes while
another checkpoints (its "WAL-reset bug").
"""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence, Sized
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import aiosqlite

from bot.store.failures import explained, is_locked
from bot.store.salvage import text_or_bytes

Values = Sequence[object] | Mapping[str, object]
Execute = Callable[[str, Values], Awaitable[list[sqlite3.Row]]]

LOCK_TIMEOUT = 4.0
"""A statement is retried for this many seconds while another connection holds the lock."""
BUSY_TIMEOUT = 0.02
"""SQLite's own wait is short, because every queued statement sits through it in turn."""
WAL_BYTES_KEPT = 16 << 20
"""After a large write, such as a new log, the write-ahead file shrinks back to this."""


class Database:
    """Runs statements and transactions for many tasks at once.

    aiosqlite queues statements, not transactions, so one task could commit another's
    half-finished work. A transaction therefore shuts out other writes, and reads have
    connections of their own. Single statements queue freely, which keeps the thread busy.
    """

    _reader: aiosqlite.Connection
    _slow_reader: aiosqlite.Connection
    _writer: aiosqlite.Connection

    def __init__(self, path: Path) -> None:
        self._path = path
        self._in_transaction = asyncio.Lock()
        self._connections: list[aiosqlite.Connection] = []

    @property
    def is_open(self) -> bool:
        return bool(self._connections)

    async def open(self) -> None:
        self._reader = await self._connect()
        self._slow_reader = await self._connect()
        self._writer = await self._connect()

    async def close(self) -> None:
        while self._connections:
            await self._connections.pop().close()

    async def read(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        return await self._retry_while_locked(lambda: _execute(self._reader, sql, values))

    async def read_slowly(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        """For a long scan or a large value, which clicks must not queue behind."""
        return await self._retry_while_locked(lambda: _execute(self._slow_reader, sql, values))

    async def write(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        """Run one statement as its own transaction."""

        async def attempt() -> list[sqlite3.Row]:
            async with self._in_transaction:
                pass  # Nothing yields from here until the statement is in the queue.
            return await _execute(self._writer, sql, values)

        return await self._retry_while_locked(attempt)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Execute]:
        await self._retry_while_locked(self._begin)
        try:
            with explained(self._path):
                yield partial(_execute, self._writer)
                await self._writer.commit()
        except BaseException:
            await self._abandon()
            raise
        self._in_transaction.release()

    async def _begin(self) -> list[sqlite3.Row]:
        await self._in_transaction.acquire()
        try:
            return await _execute(self._writer, "BEGIN IMMEDIATE", ())
        except BaseException:
            await self._abandon()  # Cancelling a task does not withdraw its statement.
            raise

    async def _abandon(self) -> None:
        try:
            await self._writer.rollback()
        finally:
            self._in_transaction.release()

    async def _retry_while_locked(
        self, attempt: Callable[[], Awaitable[list[sqlite3.Row]]]
    ) -> list[sqlite3.Row]:
        give_up = time.perf_counter() + LOCK_TIMEOUT
        with explained(self._path):
            while True:
                try:
                    return await attempt()
                except sqlite3.OperationalError as error:
                    if not is_locked(error) or time.perf_counter() > give_up:
                        raise

    async def _connect(self) -> aiosqlite.Connection:
        with explained(self._path):
            connection = await aiosqlite.connect(
                self._path, isolation_level=None, timeout=BUSY_TIMEOUT
            )
        self._connections.append(connection)
        connection.row_factory = sqlite3.Row
        connection.text_factory = text_or_bytes
        # In WAL mode, NORMAL survives any crash of the process without an fsync for each click.
        for pragma in ("synchronous = NORMAL", f"journal_size_limit = {WAL_BYTES_KEPT}"):
            await self._retry_while_locked(partial(_execute, connection, f"PRAGMA {pragma}", ()))
        return connection


async def _execute(connection: aiosqlite.Connection, sql: str, values: Values) -> list[sqlite3.Row]:
    return list(await connection.execute_fetchall(sql, values))


def placeholders(rows: Sequence[Sized]) -> str:
    """The SQL for these rows, such as "(?, ?), (?, ?)". Their values are bound separately."""
    return ", ".join([f"({', '.join('?' * len(rows[0]))})"] * len(rows))


def flatten(rows: Sequence[Sequence[object]]) -> list[object]:
    return [value for row in rows for value in row]

"""Two aiosqlite connections: one reads, and one writes under a lock."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import aiosqlite

from bot.store import schema
from bot.store.failures import explained, locked

Values = Sequence[object] | Mapping[str, object]
Execute = Callable[[str, Values], Awaitable[list[sqlite3.Row]]]

PATIENCE = 4.0
"""Seconds that a write waits for its turn, and again for another process's lock."""


class Database:
    """aiosqlite queues statements, not transactions: without the lock, one task would commit
    another's half-finished work. Reads have their own connection so that they never see it."""

    _reader: aiosqlite.Connection
    _writer: aiosqlite.Connection

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = asyncio.Lock()
        self._connections: list[aiosqlite.Connection] = []

    async def open(self, *, verify: bool) -> None:
        await asyncio.to_thread(schema.prepare, self._path, verify=verify)
        self._reader = await self._connect()
        self._writer = await self._connect()

    async def close(self) -> None:
        while self._connections:
            await self._connections.pop().close()

    async def read(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        return await self._execute(self._reader, sql, values)

    async def write(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        """Run one statement as its own transaction."""
        async with self._turn() as execute:
            return await execute(sql, values)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Execute]:
        async with self._turn() as execute:
            try:
                await execute("BEGIN IMMEDIATE", ())
                yield execute
                await execute("COMMIT", ())
            except BaseException:
                # Cancelling a task does not withdraw its statement, so even BEGIN needs undoing.
                await self._writer.rollback()
                raise

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[Execute]:
        try:
            async with asyncio.timeout(PATIENCE):
                await self._lock.acquire()
        except TimeoutError:
            raise locked(self._path) from None
        try:
            yield partial(self._execute, self._writer)
        finally:
            self._lock.release()

    async def _execute(
        self, connection: aiosqlite.Connection, sql: str, values: Values
    ) -> list[sqlite3.Row]:
        with explained(self._path):
            return list(await connection.execute_fetchall(sql, values))

    async def _connect(self) -> aiosqlite.Connection:
        with explained(self._path):
            connection = await aiosqlite.connect(self._path, isolation_level=None, timeout=PATIENCE)
        self._connections.append(connection)
        connection.row_factory = sqlite3.Row
        # In WAL mode this survives any crash of the process, without an fsync for each click.
        await self._execute(connection, "PRAGMA synchronous = NORMAL", ())
        await self._execute(connection, f"PRAGMA journal_size_limit = {16 << 20}", ())
        return connection

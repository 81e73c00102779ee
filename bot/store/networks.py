"""The stored networks of the variants that teach themselves."""

from bot.store.database import Database


class NetworkTable:
    """Holds at most one packed network for each variant."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def version(self, variant_id: int) -> int | None:
        rows = await self._db.read("SELECT id FROM networks WHERE size = :size", size=variant_id)
        return rows[0]["id"] if rows else None

    async def load(self, variant_id: int) -> bytes:
        (row,) = await self._db.read_slowly(
            "SELECT CAST(weights AS BLOB) AS packed FROM networks WHERE size = :size",
            size=variant_id,
        )
        return bytes(row["packed"])

    async def save(self, variant_id: int, packed: bytes, now: int) -> None:
        await self._db.write(
            "INSERT INTO networks VALUES (:size, 1, :now, :packed) ON CONFLICT (size) DO UPDATE"
            " SET id = networks.id + 1, stored_at = excluded.stored_at, weights = excluded.weights",
            size=variant_id,
            now=now,
            packed=packed,
        )

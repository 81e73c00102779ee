"""The network that each self-taught variant plays from, kept in memory."""

import asyncio
import logging
from collections.abc import Callable

from bot.store import Store
from engine import EngineError
from engine.learning.taught import TaughtNetwork
from engine.variants import SELF_TAUGHT, AnySelfTaught, AnyVariant

logger = logging.getLogger(__name__)


class Networks:
    """A cache of the stored networks. Where none is stored, the shipped one plays."""

    def __init__(self, store: Store, now: Callable[[], int]) -> None:
        self._table = store.networks
        self._now = now
        self._loaded: dict[AnySelfTaught, tuple[int | None, TaughtNetwork]] = {}

    async def network(self, variant: AnySelfTaught) -> TaughtNetwork:
        """The one in use, which another process may have replaced a moment ago."""
        version = await self._table.version(variant.id)
        if variant not in self._loaded or self._loaded[variant][0] != version:
            packed = None if version is None else await self._table.load(variant.id)
            self._loaded[variant] = version, await asyncio.to_thread(_unpack, variant, packed)
        return self._loaded[variant][1]

    async def in_use(self) -> dict[AnyVariant, TaughtNetwork]:
        return {variant: await self.network(variant) for variant in SELF_TAUGHT.values()}

    async def publish(self, variant: AnySelfTaught, packed: bytes) -> None:
        """Moves under way finish on the network that they started with."""
        await self._table.save(variant.id, packed, self._now())


def _unpack(variant: AnySelfTaught, packed: bytes | None) -> TaughtNetwork:
    try:
        return variant.shipped() if packed is None else variant.unpack(packed)
    except EngineError:
        logger.error(
            "The stored %s network is damaged, so the shipped one plays. "
            "The next round that a challenger wins replaces it.",
            variant.name,
        )
        return variant.shipped()

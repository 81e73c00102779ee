"""Each server's apprentice: its log in play, its lessons, and its report."""

import logging
from functools import lru_cache, partial

from bot.concurrency.pool import Asker, Pool
from bot.domain.apprentice import Report, Teaching, checked_name
from bot.domain.game import AI, Game
from bot.store import Store
from engine import EngineError, SelfPlayLog
from engine.learning.network import Backend
from engine.variants.three.apprentice.lessons import study
from engine.variants.three.apprentice.model import Knowledge
from engine.variants.three.apprentice.strength import Strength, measure
from engine.variants.three.index import SIZE

logger = logging.getLogger(__name__)

MOST_CACHED = 500


@lru_cache(maxsize=MOST_CACHED)
def unpacked(log: bytes) -> SelfPlayLog:
    """A model lasts as long as its log, so this bounds the models too.

    The key is the stored log itself, so no entry can be out of date, whichever process taught it.
    """
    try:
        return SelfPlayLog.unpack(log, SIZE) if log else SelfPlayLog.from_games([])
    except EngineError:
        logger.warning("An apprentice's log is damaged, so it learns again from nothing")
        return SelfPlayLog.from_games([])


class Apprentices:
    """A place is a server, or the channel of a DM."""

    def __init__(self, store: Store, pool: Pool, backend: Backend) -> None:
        self._tables = store.apprentices
        self._pool = pool
        self._backend = backend

    async def name(self, place: int) -> str | None:
        return (await self._tables.get(place)).name

    async def packed_log(self, place: int) -> bytes:
        return (await self._tables.get(place)).log

    async def learn_from(self, game: Game) -> tuple[Game, Teaching]:
        """The game with its lesson, and what saving it must do to the log. Nothing is saved yet."""
        job = partial(self._study, game, await self.packed_log(game.place))
        return await self._pool.run(job, Asker(game.place, game.opponent_of(AI)))

    async def report(self, place: int, user_id: int) -> Report:
        apprentice = await self._tables.get(place)
        at_birth = await self._pool.run(partial(_at_birth, self._backend), Asker(place, user_id))
        history = [(0, at_birth), *await self._tables.history(place)]
        return Report(apprentice.name, apprentice.age, history, await self._tables.teachers(place))

    async def rename(self, place: int, guild_id: int, typed: str) -> None:
        await self._tables.rename(place, guild_id, checked_name(typed))

    async def reset(self, place: int) -> None:
        await self._tables.reset(place)

    def _study(self, game: Game, packed: bytes) -> tuple[Game, Teaching]:
        log, lesson = study(unpacked(packed), list(game.moves), game.mark_of(AI))
        taught = game._replace(lesson=lesson.kind, lesson_number=lesson.number)
        if lesson.kind == "nothing":
            return taught, Teaching(packed, packed, None)
        return taught, Teaching(packed, log.pack(), measure(Knowledge(log), self._backend))


@lru_cache
def _at_birth(backend: Backend) -> Strength:
    return measure(Knowledge(unpacked(b"")), backend)

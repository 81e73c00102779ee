"""Running the AI in threads, so that the event loop never computes."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TypeVar

from bot.concurrency.batch import Batch
from bot.concurrency.pool import Asker, Pool
from bot.domain.game import Game
from bot.metrics import AI_QUEUE, AI_TIME
from bot.services.apprentices import Apprentices, unpacked
from bot.services.backend import backend_for
from bot.services.compiler import Compiler
from bot.services.models import Models
from bot.services.networks import Networks
from bot.settings import Settings
from bot.store import Store
from engine import Decision, SelfPlayLog, choose_move
from engine.evaluation.review import Review
from engine.position import Mark
from engine.variant import APPRENTICE
from engine.variants import SELF_TAUGHT, VARIANTS, WITH_LOG, AnyVariant

T = TypeVar("T")


def asker(game: Game, user_id: int | None = None) -> Asker:
    """Work on a game counts against its server or DM, and by default against its human player."""
    return Asker(game.place, user_id or game.x_id or game.o_id)


class MoveService:
    """Schedules the AI's work, so that nobody's requests can hold up anyone else's quick move.

    Quick moves have threads of their own. Slower work has a pool with a lane for each variant.
    """

    def __init__(
        self,
        settings: Settings,
        store: Store,
        models: Models,
        networks: Networks,
        compiler: Compiler,
    ) -> None:
        self.backend = backend_for(settings)
        self._models = models
        self._networks = networks
        self._compiler = compiler
        # The apprentices' lessons have a lane too.
        self._slow_pool = Pool("ai", settings.workers, lanes=len(VARIANTS) + 1)
        self._quick_pool = Pool("ai-quick", settings.workers)
        self._quick_moves = Batch(self._run_together)
        self.apprentices = Apprentices(store, self._slow_pool, self.backend)

    async def decide(self, game: Game, level: str) -> Decision:
        """What `level` would play in the game's position."""
        choose = partial(choose_move, game.board, level=level, seed=game.seed, network=self.backend)
        if level == APPRENTICE:
            packed = await self.apprentices.packed_log(game.place)
            job = partial(_on_packed_log, choose, packed)
        elif game.variant_id in SELF_TAUGHT:
            job = partial(choose, await self._networks.network(SELF_TAUGHT[game.variant_id]))
        else:
            job = partial(choose, await self._models.log(WITH_LOG[game.variant_id]))
        with AI_TIME.labels(game.variant.key, level).time():
            if level not in game.variant.quick_levels:
                return await self.run(game.variant, job, asker(game))
            with AI_QUEUE.track_inprogress():
                return await self._quick_moves(job)

    async def review(self, game: Game, user_id: int) -> Review:
        job = partial(_review, game.variant, game.moves)
        return await self.run(game.variant, job, asker(game, user_id))

    async def forced_winner(self, game: Game) -> Mark | None:
        job = partial(game.variant.forced_winner, game.board)
        return await self.run(game.variant, job, asker(game))

    def close(self) -> None:
        self._quick_pool.close()
        self._slow_pool.close()

    async def run(self, variant: AnyVariant, job: Callable[[], T], asker: Asker) -> T:
        """Any slow work that needs this variant's kernels."""
        with AI_QUEUE.track_inprogress():
            await self._compiler.ready(variant)
            return await self._slow_pool.run(job, asker, lane=variant.id)

    async def _run_together(self, jobs: list[Callable[[], Decision]]) -> list[Decision]:
        everyone = Asker(object(), object())  # A batch is nobody's in particular.
        return await self._quick_pool.run(lambda: [job() for job in jobs], everyone)


def _on_packed_log(choose: Callable[[SelfPlayLog], Decision], packed: bytes) -> Decision:
    return choose(unpacked(packed))


@lru_cache(maxsize=256)  # People step through a review, and each step asks for it again.
def _review(variant: AnyVariant, moves: bytes) -> Review:
    return variant.review(moves)

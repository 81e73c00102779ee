"""Running the AI in threads, so that the event loop never computes."""

from collections.abc import Callable
from functools import partial

from bot.concurrency.batch import Batch
from bot.concurrency.pool import Pool
from bot.domain.game import Game
from bot.services.backend import backend_for
from bot.services.models import Models
from bot.settings import Settings
from engine import Decision, choose_move
from engine.evaluation.review import Mistake
from engine.variants import VARIANTS

Job = Callable[[], Decision]

# A queue holds a few seconds of work at most.
MOST_QUICK_WAITING = 400
MOST_SLOW_WAITING = 60


class MoveService:
    """Schedules the AI's work. Each variant has a pool, so a slow one never holds up another."""

    def __init__(self, settings: Settings, models: Models) -> None:
        self.backend = backend_for(settings)
        self._models = models
        self._pools = {
            variant: Pool(
                f"ai-{variant.key}",
                settings.workers,
                MOST_QUICK_WAITING if variant.quick_levels else MOST_SLOW_WAITING,
            )
            for variant in VARIANTS
        }
        self._batches = {
            variant: Batch(partial(_run_together, pool)) for variant, pool in self._pools.items()
        }

    async def decide(self, game: Game, level: str) -> Decision:
        """What `level` would play in the game's position."""
        log = await self._models.log(game.variant)
        job = partial(choose_move, game.board, log, level, game.seed, network=self.backend)
        if level not in game.variant.quick_levels:
            return await self._pools[game.variant].run(job)
        outcome = await self._batches[game.variant](job)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def review(self, game: Game) -> list[Mistake]:
        return await self._pools[game.variant].run(partial(game.variant.review, game.moves))

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()


async def _run_together(pool: Pool, jobs: list[Job]) -> list[Decision | Exception]:
    return await pool.run(lambda: [_attempt(job) for job in jobs])


def _attempt(job: Job) -> Decision | Exception:
    """One move's failure must not fail the others in its batch."""
    try:
        return job()
    except Exception as error:
        return error

"""The logs that levels play from in an arena. They are seeded, and never the bot's own."""

from functools import cache

from engine.dial import Level
from engine.learning.log import SelfPlayLog
from engine.variant import APPRENTICE
from engine.variants import WITH_LOG

GAMES, SEED = 50_000, 1


def log_for(variant_id: int, level: Level, seed: int = SEED) -> SelfPlayLog | None:
    """The apprentice starts with nothing, and a board with a network has no log."""
    if variant_id not in WITH_LOG:
        return None
    size = WITH_LOG[variant_id].start.size
    return SelfPlayLog.from_games([], size) if level == APPRENTICE else _generated(size, seed)


@cache
def _generated(size: int, seed: int) -> SelfPlayLog:
    return SelfPlayLog.generate(GAMES, seed, size)

"""What to offer someone whose game against the AI has just ended."""

from typing import NamedTuple

from bot.domain.game import AI, Game
from engine.variant import APPRENTICE
from engine.variants import DEFAULT_LEVEL, VARIANTS, AnyVariant

LADDER = ("easy", "medium", "hard", DEFAULT_LEVEL)
LEVEL_CODES = (*LADDER, "classic", APPRENTICE)
"""Posted buttons know a level by its place here, so this may grow but never change."""


class Step(NamedTuple):
    """A game that one click starts."""

    variant: AnyVariant
    level: str


def is_best_possible(game: Game) -> bool:
    """Whether the player has drawn with the top level, on a board where best play always draws."""
    drawn = game.has_result and game.winner is None
    return drawn and game.level == DEFAULT_LEVEL and game.variant.solved


def next_steps(game: Game) -> list[Step]:
    """Another level on this board, and then the next board."""
    if game.level is None or not game.has_result:
        return []
    variant = VARIANTS[(VARIANTS.index(game.variant) + 1) % len(VARIANTS)]
    there = Step(variant, game.level if game.level in variant.levels else LADDER[0])
    return [Step(game.variant, _another_level(game)), there]


def _another_level(game: Game) -> str:
    """One rung down after a loss, and otherwise one up. Past either end is the apprentice."""
    lost = game.winner is not None and game.player(game.winner) == AI
    if game.level not in LADDER:
        return "easy" if lost else "hard"
    rung, step = LADDER.index(game.level), -1 if lost else 1
    if rung + step in range(len(LADDER)):
        return LADDER[rung + step]
    return APPRENTICE if APPRENTICE in game.variant.levels else LADDER[rung - step]

"""Tic-tac-toe, and an AI that learns it from a log of random games.

The names exported here are the public API, which docs/python.md describes. The modules below
are internal.
"""

from typing import TYPE_CHECKING

from engine.board import Board
from engine.decision import Candidate, Decision
from engine.errors import EngineError
from engine.learning.log import SelfPlayLog
from engine.play import choose_move, load_network
from engine.variants.ultimate.board import UltimateBoard

if TYPE_CHECKING:
    from engine.arena.matches import match

__all__ = [
    "Board",
    "Candidate",
    "Decision",
    "EngineError",
    "SelfPlayLog",
    "UltimateBoard",
    "choose_move",
    "load_network",
    "match",
]


def __getattr__(name: str) -> object:
    """`match` is imported when it is first wanted, so that the bot does not carry it."""
    if name != "match":
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    from engine.arena.matches import match

    return match

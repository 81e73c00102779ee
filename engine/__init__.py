"""Tic-tac-toe, and an AI that learns it from a log of random games.

The names exported here are the public API, which docs/python.md describes. The modules below
are internal.
"""

from engine.board import Board
from engine.decision import Candidate, Decision
from engine.errors import EngineError
from engine.learning.log import SelfPlayLog
from engine.play import choose_move
from engine.variants.ultimate.board import UltimateBoard

__all__ = [
    "Board",
    "Candidate",
    "Decision",
    "EngineError",
    "SelfPlayLog",
    "UltimateBoard",
    "choose_move",
]

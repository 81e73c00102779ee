"""Tic-tac-toe, and an AI that learns it from a log of random games.

The names exported here are the public API; the modules below are internal.
"""

from engine.board import Board
from engine.log import SelfPlayLog
from engine.players import choose_move

__all__ = ["Board", "SelfPlayLog", "choose_move"]

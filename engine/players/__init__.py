"""The levels. Each one filters the log, trains a fresh network and takes its best output."""

import numpy as np

from engine.board import Board
from engine.decision import Decision
from engine.errors import EngineError
from engine.five.instinct import Instinct
from engine.log import SelfPlayLog
from engine.network import Backend, Trainer
from engine.players import classic, generaliser, learner

LEVELS = ("easy", "medium", "hard", "master", "classic")
DEFAULT_LEVEL = "master"


def choose_move(
    board: Board,
    log: SelfPlayLog,
    level: str = DEFAULT_LEVEL,
    seed: int = 0,
    *,
    network: Backend = "auto",
) -> Decision:
    """Choose a move for the side to move. The same arguments give the same decision."""
    check_level(level, board.size)
    if board.size != log.size:
        raise EngineError(
            f"The board is {board.size}×{board.size} but the log is {log.size}×{log.size}: "
            f"use SelfPlayLog.generate(size={board.size})."
        )
    if board.is_over:
        raise EngineError("The game is over, so there is no move to choose.")
    trainer = Trainer(network, np.random.default_rng([seed % 2**64, board.x, board.o]))
    if isinstance(log.lessons, Instinct):
        return generaliser.choose(board, log.lessons, level, trainer)
    if level == "classic":
        return classic.choose(board, log.lessons.index, trainer)
    return learner.choose(board, log.lessons, level, trainer)


def plays(level: str, size: int) -> bool:
    return level != "classic" or size == 3


def check_level(level: str, size: int) -> None:
    if level not in LEVELS:
        raise EngineError(f"There is no level {level!r}: use {', '.join(LEVELS)}.")
    if not plays(level, size):
        raise EngineError("The classic level plays 3×3 only: choose another level.")

"""Choosing a move, in any variant and at any level."""

from functools import cache
from os import PathLike
from pathlib import Path
from weakref import WeakKeyDictionary

from engine.decision import Decision
from engine.dial import Level
from engine.errors import EngineError, whole_number
from engine.evaluation.audit import Player
from engine.learning.log import SelfPlayLog
from engine.learning.network import Backend, Trainer
from engine.learning.taught import MOST_BYTES, TaughtNetwork
from engine.position import Position
from engine.variant import SelfTaughtVariant
from engine.variants import BY_ID, DEFAULT_LEVEL, SELF_TAUGHT, WITH_LOG, AnyVariant, check_level

Learned = SelfPlayLog | TaughtNetwork | None
"""A variant plays from a log, or else from a network. None stands for the one that is shipped."""

(TAUGHT,) = SELF_TAUGHT.values()
"""The variant that a network's file is for. The file does not say, because there is only one."""

_models: WeakKeyDictionary[SelfPlayLog, dict[object, object]] = WeakKeyDictionary()


def choose_move(
    board: Position,
    log: Learned = None,
    level: Level = DEFAULT_LEVEL,
    seed: int = 0,
    *,
    network: Backend = "auto",
) -> Decision:
    """Choose a move for the side to move. The same arguments give the same decision.

    `level` is a name, or a whole number for a rating: random play is 400.
    """
    if not hasattr(board, "variant_id") or isinstance(board, SelfPlayLog):
        raise EngineError(f"`board` is a {type(board).__name__}: make a Board with Board.parse.")
    seed = whole_number(seed, "The seed")
    variant = BY_ID[board.variant_id]
    level = check_level(level, variant)
    if board.is_over:
        raise EngineError("The game is over, so there is no move to choose.")
    model = _model(variant, log, level)
    return variant.choose(board, model, level, Trainer.seeded(network, seed, board))


def load_network(path: str | PathLike[str]) -> TaughtNetwork:
    """Read a file that `train --afresh` wrote, for `choose_move` to take in place of a log."""
    if not isinstance(path, str | PathLike):
        raise EngineError(f"A network is named by its file, not by a {type(path).__name__}.")
    try:
        with Path(path).open("rb") as file:
            packed = file.read(MOST_BYTES + 1)
        return TAUGHT.unpack(packed)
    except (OSError, ValueError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        raise EngineError(
            f"Cannot load {path}: {cause} "
            f"Give a file from `tictactoe train --board {TAUGHT.key} --afresh FILE.npz`."
        ) from None


def _model(variant: AnyVariant, log: Learned, level: Level) -> object:
    if isinstance(variant, SelfTaughtVariant):
        if not isinstance(log, TaughtNetwork | None):
            raise EngineError(
                f"{variant.name} plays from a network: leave out `log`, or use load_network."
            )
        return log or variant.shipped()
    if isinstance(log, TaughtNetwork):
        raise EngineError(f"That network plays {TAUGHT.name}, and {variant.name} needs a log.")
    if not isinstance(log, SelfPlayLog):
        raise EngineError(f"`log` is a {type(log).__name__}: make one with SelfPlayLog.generate.")
    if log.variant_id != variant.id:
        raise EngineError(
            f"The board is {variant.name} but the log is {BY_ID[log.variant_id].name}: "
            f"use SelfPlayLog.generate(size={variant.start.size})."
        )
    return model_of(log, level)


def model_of(log: SelfPlayLog, level: Level = DEFAULT_LEVEL) -> object:
    """What a level learns from a log. That is done once, and kept as long as the log is."""
    learn, models = WITH_LOG[log.variant_id].learner(level), _models.setdefault(log, {})
    if learn not in models:
        models[learn] = learn(log)
    return models[learn]


def player(
    log: Learned, level: Level, seed: int = 0, network: Backend = "auto"
) -> Player[Position]:
    """One level as a function from a position to its move, for an audit to call many times."""
    return cache(lambda board: choose_move(board, log, level, seed, network=network).move)

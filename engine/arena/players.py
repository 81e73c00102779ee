"""The ways to name a player, and the project's own players."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from os import PathLike, fspath
from pathlib import Path
from random import Random

from engine.arena import functions
from engine.arena.game import Chooser, Game, Player
from engine.arena.outside import PREFIX, Program
from engine.dial import Level
from engine.errors import EngineError
from engine.learning.log import SelfPlayLog
from engine.learning.network import Backend
from engine.learning.taught import TaughtNetwork
from engine.play import Learned, choose_move, model_of
from engine.rating import RANDOM
from engine.variant import APPRENTICE
from engine.variants import (
    BY_ID,
    DEFAULT_LEVEL,
    LEVELS,
    SELF_TAUGHT,
    WITH_LOG,
    AnyVariant,
    check_level,
)

Named = Level | PathLike[str] | functions.Move | Player
LOG_GAMES, LOG_SEED = 50_000, 1

AT_RANDOM = Player("random", lambda seed: partial(_any_move, Random(seed)))


def _any_move(rng: Random, game: Game) -> int:
    return rng.choice(game.position.legal_moves)


def is_for_ultimate(named: Named) -> bool:
    """Whether it is a network or an outside engine, either of which implies the board."""
    text = fspath(named) if isinstance(named, str | PathLike) else ""
    return text.startswith(PREFIX) or text.lower().endswith(".npz")


def player_named(named: Named, variant: AnyVariant, network: Backend = "auto") -> Player | Program:
    if isinstance(named, Player):
        return named
    if callable(named):
        return functions.from_function(named)
    if not isinstance(named, str | PathLike):
        return ours(variant, named, network=network)
    text = fspath(named)
    if text.startswith(PREFIX):
        return Program(text)
    if text.lower().endswith((".py", ".npz")):
        return _in_file(Path(text).expanduser(), variant)
    if (word := text.strip().lower()) == AT_RANDOM.name:
        return AT_RANDOM
    level: Level = word
    with suppress(ValueError):
        level = int(word)
    if isinstance(level, str) and level not in LEVELS:
        raise EngineError(
            f"There is no player {text!r}: use {', '.join(variant.levels)}, a rating from "
            f"{RANDOM}, random, FILE.py, FILE.npz or cmd:COMMAND."
        )
    return ours(variant, level, network=network)


def _in_file(path: Path, variant: AnyVariant) -> Player:
    if not path.is_file():
        raise EngineError(f"There is no file {path}. Check the path.")
    if path.suffix.lower() == ".py":
        return functions.from_file(path)
    if variant.id not in SELF_TAUGHT:
        raise EngineError(f"{path} is a network, and so plays Ultimate only, not {variant.name}.")
    try:
        taught: TaughtNetwork = SELF_TAUGHT[variant.id].unpack(path.read_bytes())
    except EngineError:
        raise EngineError(
            f"{path} is not a network. `tictactoe train --board ultimate --afresh` writes one."
        ) from None
    return Player(str(path), ours(variant, DEFAULT_LEVEL, lambda seed: taught).make)


def ours(
    variant: AnyVariant,
    level: Level,
    source: Callable[[int], Learned] | None = None,
    network: Backend = "auto",
) -> Player:
    """A level or a rating. `source` gives the log or the network for a game's seed."""
    level, variant_id = check_level(level, variant), variant.id

    def make(seed: int) -> Chooser:
        learned = source(seed) if source else usual_source(variant_id, level)
        _warm(variant_id)
        if isinstance(learned, SelfPlayLog):
            model_of(learned, level)
        return lambda game: choose_move(game.position, learned, level, seed, network=network).move

    return Player(str(level), make)


def usual_source(variant_id: int, level: Level) -> Learned:
    """It is the same everywhere, and never the bot's own. The apprentice starts with nothing."""
    if variant_id not in WITH_LOG:
        return None
    return seeded_log(variant_id, LOG_SEED, 0 if level == APPRENTICE else LOG_GAMES)


@cache
def seeded_log(variant_id: int, seed: int, games: int = LOG_GAMES) -> SelfPlayLog:
    size = BY_ID[variant_id].start.size
    return SelfPlayLog.generate(games, seed, size) if games else SelfPlayLog.from_games([], size)


@cache
def _warm(variant_id: int) -> None:
    BY_ID[variant_id].warm()

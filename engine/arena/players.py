"""The ways to name a player, and the project's own players."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from os import PathLike, fspath
from pathlib import Path
from random import Random

from engine.arena import functions
from engine.arena.game import Chooser, Game, Player
from engine.arena.logs import log_for
from engine.arena.outside import PREFIX, Program
from engine.dial import Level
from engine.errors import EngineError
from engine.learning.log import SelfPlayLog
from engine.learning.network import Backend
from engine.learning.taught import TaughtNetwork
from engine.play import TAUGHT, Learned, choose_move, load_network, model_of
from engine.rating import RANDOM
from engine.variants import BY_ID, DEFAULT_LEVEL, LEVELS, AnyVariant, check_level

Named = Level | PathLike[str] | functions.Move | TaughtNetwork | Player

AT_RANDOM = Player("random", lambda seed: partial(_any_move, Random(seed)))


def _any_move(rng: Random, game: Game) -> int:
    return rng.choice(game.position.legal_moves)


def is_for_ultimate(named: Named) -> bool:
    """Whether it is a network or an outside engine, either of which implies the board."""
    text = fspath(named) if isinstance(named, str | PathLike) else ""
    is_network = isinstance(named, TaughtNetwork) or text.lower().endswith(".npz")
    return is_network or text.startswith(PREFIX)


def player_named(named: Named, variant: AnyVariant, network: Backend = "auto") -> Player | Program:
    if isinstance(named, Player):
        return named
    if isinstance(named, TaughtNetwork):
        return _as_master(f"the network of round {named.rounds}", named, variant)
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
    return _as_master(str(path), load_network(path), variant)


def _as_master(name: str, taught: TaughtNetwork, variant: AnyVariant) -> Player:
    if variant is not TAUGHT:
        raise EngineError(
            f"A network plays {TAUGHT.name} only, so {name} cannot play {variant.name}."
        )
    return Player(name, ours(variant, DEFAULT_LEVEL, lambda seed: taught).make)


def ours(
    variant: AnyVariant,
    level: Level,
    source: Callable[[int], Learned] | None = None,
    network: Backend = "auto",
) -> Player:
    """A level or a rating. `source` gives the log or the network for a game's seed."""
    level, variant_id = check_level(level, variant), variant.id

    def make(seed: int) -> Chooser:
        learned = source(seed) if source else log_for(variant_id, level)
        _warm(variant_id)
        if isinstance(learned, SelfPlayLog):
            model_of(learned, level)
        return lambda game: choose_move(game.position, learned, level, seed, network=network).move

    return Player(str(level), make)


@cache
def _warm(variant_id: int) -> None:
    BY_ID[variant_id].warm()

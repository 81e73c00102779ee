"""`match`: many games between two players."""

import os
from collections.abc import Callable
from numbers import Real

from engine.arena.fixtures import fixtures
from engine.arena.game import Game
from engine.arena.players import Named, is_for_ultimate, player_named
from engine.arena.result import Result
from engine.arena.tables import play_all
from engine.errors import EngineError, whole_number
from engine.learning.network import Backend, resolve
from engine.play import TAUGHT
from engine.variants import BY_KEY, DEFAULT_VARIANT, AnyVariant

MOST_GAMES = 100_000


def match(
    a: Named,
    b: Named,
    board: str | None = None,
    games: int = 100,
    seed: int = 0,
    *,
    opening: int = 0,
    move_time: float = 10,
    cores: int | None = None,
    network: Backend = "auto",
    progress: Callable[[Game], object] = lambda game: None,
) -> Result:
    """Play `a` against `b` on alternate sides. The result is `a`'s, and a seed repeats it.

    A player is a level, a rating, "random", "FILE.py", "FILE.npz", "cmd:COMMAND", or a function
    from a position to one of its `legal_moves`. It loses any game in which it crashes, moves
    illegally, or takes over `move_time` seconds for a move. With an `opening`, each two games
    start from the same that many random moves. `progress` hears of each game as it ends.
    """
    variant = variant_for(board, a, b)
    games, seed = whole_number(games, "The number of games"), whole_number(seed, "The seed")
    opening = whole_number(opening, "The opening's length")
    cores = _all_cores() if cores is None else whole_number(cores, "The number of cores")
    _check(variant, games, opening, move_time, cores)
    resolve(network)
    first, second = (player_named(named, variant, network) for named in (a, b))
    played: list[Game] = []

    def report(game: Game) -> None:
        played.append(game)
        progress(game)

    planned = list(fixtures(variant.start, games, seed, opening))
    play_all(variant.start, (first, second), planned, cores, move_time, report)
    played.sort(key=lambda game: game.number)
    return Result((first.name, second.name), variant.key, seed, opening, tuple(played))


def variant_for(board: str | None, *players: Named) -> AnyVariant:
    if board is None:
        return TAUGHT if any(map(is_for_ultimate, players)) else DEFAULT_VARIANT
    name = str(board).lower().replace("×", "x")
    if variant := BY_KEY.get(name) or BY_KEY.get(f"{name}x{name}"):
        return variant
    raise EngineError(f"There is no board {board!r}: use {', '.join(BY_KEY)}.")


def _check(variant: AnyVariant, games: int, opening: int, move_time: object, cores: int) -> None:
    if not 1 <= games <= MOST_GAMES:
        raise EngineError(f"A match has from 1 to {MOST_GAMES:,} games, not {games:,}.")
    if not 0 <= opening <= (longest := variant.start.size**2 // 2):
        raise EngineError(f"An opening on {variant.name} has from 0 to {longest} moves.")
    if opening and games % 2:
        raise EngineError("Each opening is played from both sides: give an even number of games.")
    if not (isinstance(move_time, Real) and float(move_time) > 0):
        raise EngineError(f"The time for a move is a number of seconds above 0, not {move_time!r}.")
    if cores < 1:
        raise EngineError(f"A match needs at least one core, not {cores}.")


def _all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

"""Someone's own Python function as a player, whether it is passed in or read from a file.

It is loaded afresh for each game. So no game depends on which others its process has played.
"""

import io
import pickle
import random
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from inspect import getmodule, isfunction
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle
import numpy as np

from engine.arena.game import Chooser, Foul, Player
from engine.errors import EngineError

Move = Callable[[Any], object]
CACHED = type(lru_cache(print))


def from_function(move: Move) -> Player:
    name = getattr(move, "__name__", type(move).__name__)
    try:
        packed = _pack(move)
    except Exception as error:
        raise EngineError(
            f"{name} cannot be copied to another process ({error}). "
            "Have it make that object itself, or put it in a FILE.py."
        ) from None
    return Player(name, partial(_make, partial(pickle.loads, packed)), trusted=False)


def from_file(path: Path) -> Player:
    return Player(str(path), partial(_make, partial(_run, path.resolve())), trusted=False)


def _pack(move: Move) -> bytes:
    """With its globals as they are now, if possible. Importing its module would reset them."""
    module = getmodule(move)
    if isfunction(move) and module:
        with suppress(Exception):
            cloudpickle.register_pickle_by_value(module)
            try:
                return _dumps(move)
            finally:
                cloudpickle.unregister_pickle_by_value(module)
    return _dumps(move)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle sends a function under `@cache` by name, which fails for a script's own."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CACHED) and value.__module__ == "__main__":
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _cached(function: Move, parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


def _dumps(move: Move) -> bytes:
    _Pickler(packed := io.BytesIO()).dump(move)
    return packed.getvalue()


def _run(path: Path) -> Move:
    """As Python runs a script, with its neighbours importable, but not as `__main__`."""
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    module = sys.modules["__player__"] = ModuleType("__player__")
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    move: Move | None = getattr(module, "move", None)
    if not callable(move):
        raise Foul("crash", "has no function move(position)")
    return move


def _make(load: Callable[[], Move], seed: int) -> Chooser:
    random.seed(seed)
    np.random.seed(seed)
    move = _guarded(load)
    return lambda game: _guarded(move, game.position)


def _guarded(function: Callable[..., Any], *arguments: object) -> Any:
    try:
        return function(*arguments)
    except Foul:
        raise
    except BaseException as error:  # sys.exit() is a crash too.
        said = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}".removesuffix(": ")
        raise Foul("crash", f"raised {said}{_where(error)}") from None


def _where(error: BaseException) -> str:
    """The last line that ran in the player's own file. A library's line would tell less."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    if not own:
        return ""
    file = Path(own[-1].filename).name
    return f" ({file if file.endswith('.py') else own[-1].name}, line {own[-1].lineno})"

"""Keeping a Python object in a process of its own, and calling its methods there.

This is not `multiprocessing`, which cannot send a lambda, and would run an unguarded script again.
"""

import math
import os
import pickle
import signal
import sys
import traceback
from queue import SimpleQueue
from threading import Event, Thread
from typing import IO, Any

import cloudpickle

from engine.arena.child import Child
from engine.arena.game import Foul
from engine.errors import EngineError

SERVE = "import sys; sys.path[:] = sys.argv[1:]; from engine.arena.remote import serve; serve()"
DEFAULTS = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
"""Each game has one core, and a set of strings has the same order in every process."""


class Remote:
    """The process starts at the first call, and again after a call has ended it."""

    def __init__(self, held: object, stop: Event) -> None:
        self._packed, self._stop = cloudpickle.dumps(held), stop
        self._child: Child[Any] | None = None

    def call(self, method: str, *arguments: object, limit: float = math.inf) -> Any:
        question = pickle.dumps((method, arguments))
        if not self._child or self._child.is_killed:
            command = [sys.executable, "-u", "-c", SERVE, *map(str, sys.path)]
            self._child = Child(command, _read, self._stop, env=DEFAULTS | dict(os.environ))
            question = pickle.dumps(self._packed) + question
        result, error = self._child.ask(question, limit)
        if error:
            raise error
        return result

    def close(self) -> None:
        if self._child:
            self._child.kill()


def _read(pipe: IO[bytes]) -> Any:
    try:
        return pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return None


def serve() -> None:
    """The other end. What a player prints goes to standard error, and it has nothing to read."""
    pipe, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    del sys.argv[1:]
    questions: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_take_questions, args=[pipe, questions], daemon=True).start()
    held = pickle.loads(questions.get())
    while True:
        method, arguments = questions.get()
        answer: tuple[object, Exception | None]
        try:
            answer = getattr(held, method)(*arguments), None
        except (Foul, EngineError) as error:
            answer = None, error
        except Exception:
            answer = None, RuntimeError(traceback.format_exc())
        answers.write(pickle.dumps(answer))
        answers.flush()


def _take_questions(pipe: IO[bytes], questions: SimpleQueue[Any]) -> None:
    """If the match's own process is killed, this one goes too, even in the middle of a move."""
    try:
        while (question := _read(pipe)) is not None:
            questions.put(question)
    finally:
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

"""A process that answers questions, and that can always be got rid of."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import IO, Generic, TypeVar

import psutil

from engine.arena.game import Foul

Answer = TypeVar("Answer")

GLANCE = 0.1
"""A wait looks this often at whether the process has died, or the match has been stopped."""
LAST_WORDS = 2_000


class Stopped(Exception):
    """The match is being abandoned."""


class Child(Generic[Answer]):
    """`read` takes one answer from the process's output, and gives None at the end of it."""

    def __init__(
        self,
        command: Sequence[str] | str,
        read: Callable[[IO[bytes]], Answer | None],
        stop: Event,
        *,
        quiet: bool = False,
        env: Mapping[str, str] | None = None,
    ) -> None:
        # In a session of its own it does not hear Ctrl+C, and dies with all that it has started.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if quiet else None,
            env=env,
            start_new_session=True,
        )
        self._stop, self._said, self.is_killed = stop, b"", False
        self._questions: SimpleQueue[bytes | None] = SimpleQueue()
        self._answers: SimpleQueue[Answer | None] = SimpleQueue()
        # Only a thread can wait on a pipe with a time limit on every platform.
        Thread(target=self._converse, args=[read], daemon=True).start()
        self._listener = Thread(target=self._listen, daemon=True)
        self._listener.start()

    def ask(self, question: bytes, limit: float) -> Answer:
        """If no answer comes within `limit` seconds, the process is killed, and it is a foul."""
        self._questions.put(question)
        deadline, is_dead = time.monotonic() + limit, False
        while (left := deadline - time.monotonic()) > 0:
            if self._stop.is_set():
                raise Stopped
            try:
                if (answer := self._answers.get(timeout=min(left, GLANCE))) is not None:
                    return answer
            except Empty:
                if not is_dead:  # One that has just died may have answered first.
                    is_dead = self._process.poll() is not None
                    continue
            raise Foul("crash", self._post_mortem())
        self.kill()
        raise Foul("timeout", f"gave no answer in {limit:g} s")

    def family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self._process.returncode is None:
                head = psutil.Process(self._process.pid)
                return [head, *head.children(recursive=True)]
        return []

    def kill(self) -> None:
        if self.is_killed:
            return
        for member in self.family():  # This reaches those that have left its group.
            with suppress(psutil.Error):
                member.kill()
        if sys.platform != "win32":  # This reaches those whose parent has died.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._questions.put(None)
        self.is_killed = True

    def _post_mortem(self) -> str:
        try:
            code = self._process.wait(1)
            how = f"exited with code {code}" if code >= 0 else f"died: {signal.strsignal(-code)}"
        except subprocess.TimeoutExpired:
            how = "closed its output"
        self.kill()
        self._listener.join(1)
        lines = self._said.decode(errors="replace").strip().splitlines()
        return f"{how}, after writing {lines[-1][-200:]!r}" if lines else how

    def _converse(self, read: Callable[[IO[bytes]], Answer | None]) -> None:
        questions, answers = self._process.stdin, self._process.stdout
        assert questions and answers
        with suppress(OSError), questions, answers:
            while (question := self._questions.get()) is not None:
                with suppress(OSError):  # Whether it has gone shows in the answer.
                    questions.write(question)
                    questions.flush()
                self._answers.put(read(answers))

    def _listen(self) -> None:
        """Keep only the end of its standard error, so that no amount of it can block or fill."""
        if self._process.stderr:
            with self._process.stderr as errors:
                while more := os.read(errors.fileno(), 1 << 16):
                    self._said = (self._said + more)[-LAST_WORDS:]

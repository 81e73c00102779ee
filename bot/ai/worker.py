"""Running the engine's long jobs in other processes, where they cannot slow a click."""

import asyncio
import json
import os
import subprocess
import sys
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import IO, Any

from bot.errors import Refusal, SetupError
from engine.worker import RESULT

NICENESS = 10
"""On a busy machine, clicks get the CPU first."""
_SECRETS = ("DISCORD_TOKEN", "TTT_PROXY", "TTT_DATABASE_URL")


class Worker:
    """Starts a process of `engine.worker` for each job, and kills them when the bot stops."""

    def __init__(self) -> None:
        self._children: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    async def results(
        self, job: str, *arguments: object, given: bytes = b"", urgent: bool = False
    ) -> AsyncGenerator[Any]:
        """Each result of the job, as it comes. Closing this early kills the job."""
        self.check_not_stopped()
        last_words = "it was killed"
        niceness = 0 if urgent else NICENESS
        with start_python("-m", "engine.worker", niceness, job, *arguments) as child:
            assert child.stdin is not None and child.stdout is not None
            self._children.add(child)
            try:
                await asyncio.to_thread(_send, child.stdin, given)
                while line := await asyncio.to_thread(child.stdout.readline):
                    text = line.decode(errors="replace").strip()
                    if text.startswith(RESULT) and line.endswith(b"\n"):
                        yield json.loads(text.removeprefix(RESULT))
                    elif text:
                        last_words = text[:200]
                await asyncio.to_thread(child.wait)
            finally:
                child.kill()
                self._children.discard(child)
        self.check_not_stopped()
        if child.returncode:
            raise SetupError(f"The job `{job}` failed ({last_words}). Check the free memory.")

    def stop(self) -> None:
        self._stopped = True
        for child in self._children:
            child.kill()

    def check_not_stopped(self) -> None:
        if self._stopped:
            raise Refusal("restarting")


def start_python(*arguments: object) -> subprocess.Popen[bytes]:
    """Another process, with this one's libraries but none of its secrets."""
    inherited = {name: value for name, value in os.environ.items() if name not in _SECRETS}
    return subprocess.Popen(
        [sys.executable, "-P", *map(str, arguments)],
        env=inherited | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def _send(pipe: IO[bytes], given: bytes) -> None:
    with suppress(OSError), pipe:  # If the job has died, its output says why.
        pipe.write(given)

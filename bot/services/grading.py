"""Grading a log in another process, where it cannot slow a click."""

import asyncio
import json
import os
import subprocess
import sys
from weakref import WeakKeyDictionary

from bot.errors import Refusal, SetupError
from engine import SelfPlayLog
from engine.evaluation.grade import Grade
from engine.learning.network import Backend
from engine.variants import BY_ID

NICENESS = 10
"""On a busy machine, clicks get the CPU first."""
_SECRETS = ("DISCORD_TOKEN", "TTT_PROXY", "TTT_DATABASE_URL")


class Grader:
    """Runs `engine.grader` on a log, and remembers the grade for as long as the log is in use."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self._grades: WeakKeyDictionary[SelfPlayLog, Grade] = WeakKeyDictionary()
        self._child: subprocess.Popen[bytes] | None = None
        self._stopped = False

    async def grade(self, log: SelfPlayLog) -> Grade:
        if log not in self._grades:
            self._grades[log] = await asyncio.to_thread(self._run, log)
        return self._grades[log]

    def stop(self) -> None:
        self._stopped = True
        if self._child:
            self._child.kill()

    def _run(self, log: SelfPlayLog) -> Grade:
        command = [sys.executable, "-P", "-m", "engine.grader", str(NICENESS)]
        inherited = {name: value for name, value in os.environ.items() if name not in _SECRETS}
        with subprocess.Popen(
            [*command, BY_ID[log.variant_id].key, self.backend],
            env=inherited | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as self._child:
            if self._stopped:
                self._child.kill()
            output, errors = self._child.communicate(log.pack())
        if self._stopped:
            raise Refusal("restarting")
        if self._child.returncode:
            cause = errors.decode(errors="replace").strip().rpartition("\n")[2] or "it was killed"
            raise SetupError(f"Could not grade the log ({cause}). Check the free memory.")
        mistakes, positions, margin, wins = json.loads(output)
        return Grade(mistakes, positions, margin, tuple(wins))

"""The bot as a child of a process that has already imported it, which saves most of its start."""

import multiprocessing
import os
import sys
from unittest.mock import patch

from tests.standin import launch
from tests.standin.process import ROOT, BotProcess, until


class ForkedBot(BotProcess):
    """Any other module than the bot's own may patch it first, so that gets a new interpreter."""

    async def spawn(self, environment):
        if self.module != "bot":
            return await super().spawn(environment)
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["tests.standin.preloaded"])
        process = context.Process(target=_run, args=(self.discord.port, self.folder, environment))
        with patch.dict(os.environ, PYTHONPATH=str(ROOT)):  # The first start begins the server.
            process.start()
        return Child(process)


class Child:
    """As much of asyncio's `Process` as the tests use."""

    def __init__(self, process):
        self.process, self.pid = process, process.pid

    @property
    def returncode(self):
        return self.process.exitcode

    def send_signal(self, number):
        if self.returncode is not None:
            raise ProcessLookupError
        os.kill(self.pid, number)

    async def wait(self):
        await until(lambda: self.returncode is not None, within=None)
        return self.returncode


def _run(port, folder, environment):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with (folder / "output.txt").open("a") as output:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(output.fileno(), stream.fileno())
    launch.run(port, "bot", "run")

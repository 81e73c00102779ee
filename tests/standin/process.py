"""The bot as a child process, connected to the stand-in."""

import asyncio
import os
import signal
import sys
from pathlib import Path

from tests.sql import sql
from tests.standin.server import TOKEN

ROOT = Path(__file__).parents[2]


async def until(condition, within=20, every=0.01):
    async with asyncio.timeout(within):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(every)


class BotProcess:
    def __init__(self, discord, folder, module="bot", **settings):
        self.discord = discord
        self.folder = Path(folder)
        self.database = settings.get("TTT_DATABASE_URL") or self.folder / "data/tictactoe.sqlite3"
        self.module = module
        self.settings = {"DISCORD_TOKEN": TOKEN} | settings
        self.child = None

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        if self.child and self.child.returncode is None:
            await self.stop(signal.SIGKILL)

    @property
    def output(self):
        return (self.folder / "output.txt").read_text()

    async def launch(self):
        self.folder.mkdir(exist_ok=True)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("TTT_", "PORT"))}
        (self.folder / "output.txt").touch()
        self.child = await self.spawn(inherited | {"PYTHONPATH": str(ROOT)} | self.settings)

    async def spawn(self, environment):
        launcher = Path(__file__).with_name("launch.py")
        with (self.folder / "output.txt").open("a") as output:
            return await asyncio.create_subprocess_exec(
                *(sys.executable, launcher, str(self.discord.port), self.module, "run"),
                env=environment,
                cwd=self.folder,
                stdout=output,
                stderr=output,
            )

    async def start(self):
        await self.discord.gateway.drop()
        await self.launch()
        await until(
            lambda: (
                len(self.discord.gateway.connected) == self.discord.gateway.shards
                or self.child.returncode is not None
            ),
            within=60,
        )
        assert self.child.returncode is None, self.output

    async def stop(self, how=signal.SIGTERM):
        self.child.send_signal(how)
        return await self.exit_code()

    async def exit_code(self):
        async with asyncio.timeout(20):
            return await self.child.wait()

    def sql(self, query, *values):
        return sql(self.database, query, *values)

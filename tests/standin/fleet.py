"""Several bot processes on one PostgreSQL database, and the ways in which they can fail."""

import asyncio
import itertools
import math
import signal
import time
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path

import psutil

from tests.sql import sql
from tests.standin.process import BotProcess, until


class Fleet:
    """`bots` holds the processes that are running."""

    def __init__(self, discord, folder, url, **settings):
        self.discord, self.url = discord, url
        self.bots, self.all_bots = [], []
        self._folder, self._settings = Path(folder), settings | {"TTT_DATABASE_URL": url}
        self._deaf = []  # Each entry is the ports of a frozen process, or None for all, and when.
        self._stack = AsyncExitStack()
        discord.gateway.guilds = [(shard + 1) << 22 for shard in range(discord.gateway.shards)]

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    @property
    def output(self):
        return "".join(bot.output for bot in self.all_bots)

    async def add(self, module="bot", **settings):
        folder = self._folder / f"bot{len(self.all_bots)}"
        bot = BotProcess(self.discord, folder, module, **self._settings | settings)
        self.bots.append(await self._stack.enter_async_context(bot))
        self.all_bots.append(bot)
        await bot.launch()
        return bot

    async def start(self, count):
        for _ in range(count):
            await self.add()
        await self.until_even()

    async def stop(self, bot, how=signal.SIGTERM):
        self.bots.remove(bot)
        bot.child.send_signal(how)
        async with asyncio.timeout(120):
            return await bot.child.wait()

    def shards_of(self, bot):
        ports = self._ports(bot)
        return {s.shard for s in self.discord.gateway.open_sessions if s.port in ports}

    async def until_even(self):
        """Wait until every process has its share, and no shard is on the move."""
        gateway = self.discord.gateway

        def is_even():
            assert all(bot.child.returncode is None for bot in self.bots), self.output
            if not len(gateway.open_sessions) == len(gateway.connected) == gateway.shards:
                return False
            alive = [process for (process,) in sql(self.url, "SELECT id FROM processes")]
            leases = sql(self.url, "SELECT owner, heir FROM heartbeats")
            load = Counter(owner for owner, heir in leases if heir is None)
            loads = [load[process] for process in alive]
            whole = len(alive) == len(self.bots) and sum(loads) == gateway.shards
            return whole and max(loads) - min(loads) <= 1

        await until(is_even, within=120, every=0.1)

    async def until_replaced(self, shards, since):
        """Gives the seconds until each of these shards had a new session."""
        sessions = self.discord.gateway.sessions
        await until(lambda: shards <= {s.shard for s in sessions if s.began > since}, within=60)
        return time.perf_counter() - since

    def freeze(self, bot):
        """Gives a function that wakes it."""
        ports = self._ports(bot)
        bot.child.send_signal(signal.SIGSTOP)
        hears_again = self.deafen(ports)

        def wake():
            hears_again()
            bot.child.send_signal(signal.SIGCONT)

        return wake

    def deafen(self, ports=None):
        """Note that clicks cannot work from now on. Gives a function to note when they can."""
        entry = [ports, time.perf_counter(), math.inf]
        self._deaf.append(entry)
        return lambda: entry.__setitem__(2, time.perf_counter())

    def heard_on(self, shard):
        """The spans of time in which a click on this shard reached a process that could act."""
        sessions = [s for s in self.discord.gateway.sessions if s.shard == shard]
        edges = {at for s in sessions for at in (s.began, s.ended)}
        edges |= {at for _, *span in self._deaf for at in span}

        def hears(session, at):
            return session.began <= at < session.ended and not any(
                start <= at < end and (ports is None or session.port in ports)
                for ports, start, end in self._deaf
            )

        spans = itertools.pairwise(sorted(edges))
        return [span for span in spans if any(hears(session, span[0]) for session in sessions)]

    def check_logins(self):
        """Discord allows one login every five seconds in each bucket."""
        last = {}
        for shard, at in self.discord.gateway.logins:
            bucket = shard % self.discord.logins_at_once
            assert at - last.get(bucket, -math.inf) >= 5, self.discord.gateway.logins
            last[bucket] = at

    def _ports(self, bot):
        """Its connections to PostgreSQL may have the same port as another process's session."""
        links = psutil.Process(bot.child.pid).net_connections()
        return {link.laddr.port for link in links if self.discord.port in link.raddr}

"""Discord's gateway: the sessions that a bot opens, and the events sent down them."""

import itertools
import json
import math
import time
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import web

from tests.standin import payloads

RECEIVERS = {
    "all": lambda sessions: sessions,
    "newest": lambda sessions: sessions[-1:],
    "oldest": lambda sessions: sessions[:1],
}
"""Discord does not say which of two sessions on one shard gets an event."""


@dataclass(eq=False)
class Session:
    shard: int
    socket: web.WebSocketResponse
    port: int
    """This is the port at the bot's end, which tells whose session it is."""
    began: float = field(default_factory=time.perf_counter)
    ended: float = math.inf


class Gateway:
    def __init__(self, shards, guilds):
        self.shards = shards
        self.guilds = guilds
        self.receivers = "all"
        self.down_shards = set()
        self.sessions = []
        self.logins = []
        """Each entry is a shard, and when it logged in. A resumed session is no login."""
        self.resumes = 0
        self._sequence = itertools.count(1)

    @property
    def open_sessions(self):
        return [session for session in self.sessions if session.ended == math.inf]

    @property
    def connected(self):
        return {session.shard for session in self.open_sessions}

    def shard_of(self, guild):
        return (guild >> 22) % self.shards

    async def send(self, guild, name, data):
        """With nobody connected, the event is just lost."""
        listening = [s for s in self.open_sessions if s.shard == self.shard_of(guild)]
        for session in RECEIVERS[self.receivers](listening):
            with suppress(ConnectionError):
                await self._event(session.socket, name, data)

    async def drop(self, only=None):
        for session in self.open_sessions:
            if only in (None, session.shard):
                session.ended = min(session.ended, time.perf_counter())
                await session.socket.close(code=4000)

    async def serve(self, request):
        socket, session = web.WebSocketResponse(compress=False, timeout=0.2), None
        port = request.transport.get_extra_info("peername")[1]
        await socket.prepare(request)
        with suppress(ConnectionError):
            await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41_250}})
            async for frame in socket:
                match json.loads(frame.data):
                    case {"op": 1}:
                        await socket.send_json({"op": 11})
                    case {"op": 6, "d": {"session_id": None}}:  # Its first login was cut off.
                        await socket.send_json({"op": 9, "d": False})
                    case {"op": 2 | 6, "d": asked} if _shard_in(asked) in self.down_shards:
                        await socket.close(code=4000)
                    case {"op": 2, "d": identity}:
                        self.logins.append((_shard_in(identity), time.perf_counter()))
                        await self._greet(socket, _shard_in(identity), str(request.url.origin()))
                        self.sessions.append(session := Session(_shard_in(identity), socket, port))
                    case {"op": 6, "d": resume}:
                        await self._event(socket, "RESUMED", {})
                        self.sessions.append(session := Session(_shard_in(resume), socket, port))
                        self.resumes += 1
        if session:
            session.ended = min(session.ended, time.perf_counter())
        return socket

    async def _greet(self, socket, shard, origin):
        guilds = [guild for guild in self.guilds if self.shard_of(guild) == shard]
        ready = {
            "user": payloads.user(payloads.APPLICATION),
            "guilds": [{"id": str(guild), "unavailable": True} for guild in guilds],
            "session_id": str(shard),
            "shard": [shard, self.shards],
            "resume_gateway_url": origin.replace("http", "ws") + "/gateway",
            "application": {"id": str(payloads.APPLICATION), "flags": 0},
        }
        await self._event(socket, "READY", ready)
        for guild in guilds:
            await self._event(socket, "GUILD_CREATE", payloads.guild(guild))

    async def _event(self, socket, name, data):
        await socket.send_json({"op": 0, "t": name, "s": next(self._sequence), "d": data})


def _shard_in(login):
    return int(login["session_id"]) if "session_id" in login else login.get("shard", [0])[0]

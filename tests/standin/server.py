"""Discord's gateway and REST API, as far as this bot uses them."""

import asyncio
import itertools
import json
import math
import time
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import web

from tests.standin import payloads

TOKEN = "stand-in.bot-token.0123456789"
GUILD = 1 << 23
EPHEMERAL = 1 << 6


def answer(body, status=200, **headers):
    headers["Content-Type"] = "application/json"  # discord.py rejects a charset.
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def error(status, code):
    return answer({"code": code, "message": "stand-in error"}, status)


@dataclass(eq=False)
class Message:
    id: int
    guild: int
    history: list = field(default_factory=list)
    """Each entry is a time, and what the message showed from then on."""
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def components(self):
        return self.history[-1][1]

    @components.setter
    def components(self, shown):
        self.history.append((time.perf_counter(), shown))
        self.changed.set()

    def payload(self):
        return payloads.message(self.id, self.guild, self.components)


@dataclass(eq=False)
class Exchange:
    """One interaction, and what the bot has sent for it."""

    id: int
    guild: int
    message: Message | None
    sent: float = field(default_factory=time.perf_counter)
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    posted: list = field(default_factory=list)
    notices: list = field(default_factory=list)

    async def done(self, within=10):
        async with asyncio.timeout(within):
            await self.answered.wait()
        return self


class StandIn:
    """`fault`, if set, is called with each REST request and its handler, and may do as it likes."""

    def __init__(self, shards=1):
        self.shards = shards
        self.fault = None
        self.commands = []
        self.messages = {}
        self.exchanges = {}
        self.sockets = {}
        self.resumes = 0
        self.guilds = [GUILD]
        self.down_shards = set()
        self.logins_left, self.logins_back_in = 1000, 0
        self.pings = []
        self.connections = []
        """Each entry is a shard, when it connected, and when it lost the connection."""
        self._ids = itertools.count(time.time_ns() // 1000)
        self._sequence = itertools.count(1)

    async def __aenter__(self):
        api, hook = "/api/v10", "/api/v10/webhooks/{app}/secret{id}"
        app = web.Application(middlewares=[self._faults], client_max_size=1 << 23)
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get(api + "/users/@me", self._login),
                web.get(api + "/oauth2/applications/@me", self._application),
                web.get(api + "/gateway/bot", self._gateway_address),
                web.put(api + "/applications/{app}/commands", self._sync),
                web.post(api + "/interactions/{id}/{token}/callback", self._callback),
                web.post(hook, self._followup),
                web.route("*", hook + "/messages/{message}", self._message),
                web.post(api + "/channels/{channel}/messages", self._send),
                web.patch(api + "/channels/{channel}/messages/{message}", self._message),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self._address = f"ws://127.0.0.1:{self.port}/gateway"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def command(self, user, name="tictactoe", guild=GUILD, **options):
        return await self._dispatch(2, user, guild, payloads.command(name, options), None)

    async def click(self, user, message, custom_id):
        data = {"custom_id": custom_id, "component_type": 2}
        return await self._dispatch(3, user, message.guild, data, message)

    async def drop_gateway(self, only=None):
        for shard in list(self.sockets) if only is None else [only]:
            if socket := self._lost(shard):
                await socket.close(code=4000)

    async def _dispatch(self, kind, user, guild, data, message):
        exchange = Exchange(next(self._ids), guild, message)
        self.exchanges[exchange.id] = exchange
        payload = payloads.interaction(exchange.id, kind, user, guild, data)
        if message:
            payload["message"] = message.payload()
        with suppress(KeyError, ConnectionError):  # With nobody connected, the click just fails.
            socket = self.sockets[(guild >> 22) % self.shards]
            await self._event(socket, "INTERACTION_CREATE", payload)
        return exchange

    async def _event(self, socket, name, data):
        await socket.send_json({"op": 0, "t": name, "s": next(self._sequence), "d": data})

    async def _gateway(self, request):
        socket, shard = web.WebSocketResponse(compress=False, timeout=0.2), None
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
                        shard = _shard_in(identity)
                        await self._event(socket, "READY", self._ready(shard))
                        for guild in self._guilds_on(shard):
                            await self._event(socket, "GUILD_CREATE", payloads.guild(guild))
                        self._connected(shard, socket)
                    case {"op": 6, "d": resume}:
                        shard = _shard_in(resume)
                        await self._event(socket, "RESUMED", {})
                        self._connected(shard, socket)
                        self.resumes += 1
        if self.sockets.get(shard) is socket:
            self._lost(shard)
        return socket

    def _connected(self, shard, socket):
        self.sockets[shard] = socket
        self.connections.append([shard, time.perf_counter(), math.inf])

    def _lost(self, shard):
        for connection in self.connections:
            if connection[0] == shard:
                connection[2] = min(connection[2], time.perf_counter())
        return self.sockets.pop(shard, None)

    def _guilds_on(self, shard):
        return [guild for guild in self.guilds if (guild >> 22) % self.shards == shard]

    def _ready(self, shard):
        return {
            "user": payloads.user(payloads.APPLICATION),
            "guilds": [{"id": str(g), "unavailable": True} for g in self._guilds_on(shard)],
            "session_id": str(shard),
            "shard": [shard, self.shards],
            "resume_gateway_url": self._address,
            "application": {"id": str(payloads.APPLICATION), "flags": 0},
        }

    @web.middleware
    async def _faults(self, request, handler):
        try:
            if self.fault and request.path != "/gateway":
                return await self.fault(request, handler)
            return await handler(request)
        except ConnectionError:  # The bot was killed in mid-request.
            return error(400, 0)

    async def _login(self, request):
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return error(401, 0)
        return answer(payloads.user(payloads.APPLICATION))

    async def _application(self, request):
        return answer(payloads.application())

    async def _gateway_address(self, request):
        limit = {
            "total": 1000,
            "remaining": self.logins_left,
            "reset_after": 1000 * self.logins_back_in,
            "max_concurrency": 1,
        }
        return answer({"url": self._address, "shards": self.shards, "session_start_limit": limit})

    async def _sync(self, request):
        self.commands = await request.json()
        return answer([])

    async def _callback(self, request):
        body = await _body(request)
        exchange = self.exchanges.get(int(request.match_info["id"]))
        if exchange and exchange.answered.is_set():
            return error(400, 40060)
        if not exchange or time.perf_counter() - exchange.sent > 3:
            return error(404, 10062)
        kind, data = body["type"], body.get("data", {})
        if kind in (4, 5):
            exchange.message = self._post(exchange, data)
        elif kind == 7:
            exchange.message.components = data["components"]
        exchange.answered.set()
        if request.query.get("with_response") != "1":
            return web.Response(status=204)
        about = {"id": str(exchange.id), "response_message_id": str(exchange.message.id)}
        result = {"interaction": about}
        if kind in (4, 7):
            result["resource"] = {"type": kind, "message": exchange.message.payload()}
        return answer(result)

    async def _followup(self, request):
        exchange = self.exchanges.get(int(request.match_info["id"]))
        if not exchange:
            return error(401, 50027)
        return answer(self._post(exchange, await _body(request)).payload())

    async def _message(self, request):
        path = request.match_info
        if "id" in path and int(path["id"]) not in self.exchanges:
            return error(401, 50027)
        if path["message"] == "@original":
            message = self.exchanges[int(path["id"])].message
        elif not (message := self.messages.get(int(path["message"]))):
            return error(404, 10008)
        if request.method == "PATCH":
            message.components = (await _body(request))["components"]
        return answer(message.payload())

    async def _send(self, request):
        guild = int(request.match_info["channel"])
        return answer(self._new_message(guild, await _body(request)).payload())

    def _new_message(self, guild, data):
        message = Message(next(self._ids), guild)
        message.components = data.get("components", [])
        self.messages[message.id] = message
        self.pings += map(int, data.get("allowed_mentions", {}).get("users", []))
        return message

    def _post(self, exchange, data):
        message = self._new_message(exchange.guild, data)
        (exchange.notices if data.get("flags", 0) & EPHEMERAL else exchange.posted).append(message)
        return message


def _shard_in(login):
    return int(login["session_id"]) if "session_id" in login else login.get("shard", [0])[0]


async def _body(request):
    if request.content_type == "application/json":
        return await request.json()
    return json.loads((await request.post())["payload_json"])

"""The real bot in simcord, with a server, a channel and a few people."""

import asyncio
import re
import time
from contextlib import asynccontextmanager, contextmanager
from itertools import cycle
from unittest.mock import patch

import discord
import simcord
from simcord.backend.serializers import guild_create_payload
from simcord.builders import ChannelHandle
from simcord.results import ResponseMessage

from bot import Settings, create_bot
from bot.features.club.rules import Plan
from bot.features.club.store import Schedules
from bot.games.occasion import Period
from engine import Board
from engine.decision import Basis, Decision
from engine.variants.three import solver
from tests.messages import button_id, buttons, free_cells, position, text
from tests.sql import columns, sql

LOG_GAMES = 32_000
YEAR = 365 * 24 * 3600


class World:
    def __init__(self, env, settings, account_age=YEAR):
        self.account_age = account_age
        self.env = env
        self.settings = settings
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("general")
        self.alice, self.bob, self.carol = (self.member(n) for n in ("alice", "bob", "carol"))
        self.admin = self.member("admin", admin=True)

    @property
    def app(self):
        return self.env.bot.app

    @property
    def database(self):
        url = self.settings.postgres
        return url.secret if url else self.settings.data_dir / "tictactoe.sqlite3"

    def member(self, name, *, admin=False, guild=None, roles=(), bot=False, age=None):
        """`age` is their account's, in seconds. simcord would make it this instant."""
        guild = guild or self.guild
        if admin:
            roles = [
                guild.create_role("admins", permissions=discord.Permissions(manage_guild=True))
            ]
        earlier = (self.account_age if age is None else age) * 1000 << 22
        user_id = self.env.backend.snowflake() - earlier
        with patch.object(self.env.backend, "snowflake", return_value=user_id):
            user = self.env.create_user(name, bot=bot)
        return guild.add_member(user, roles=roles)

    async def slash(self, who, command, where=None, **options):
        result = await who.slash(where or self.channel, command, **options)
        assert result.acknowledged
        return result

    async def start(self, who=None, where=None, **options):
        """The public message that `/tictactoe` posts."""
        result = await self.slash(who or self.alice, "tictactoe", where, **options)
        assert not result.response.ephemeral, text(result.response)
        return result.response

    async def click(self, who, message, which):
        result = await who.click(message, custom_id=button_id(message, which))
        assert result.acknowledged
        return result

    async def press(self, who, message, custom_id):
        """A click on a button that is no longer, or never was, on the message."""
        with self.rewriting(lambda payload: payload["data"].update(custom_id=custom_id)):
            live = next(b for b in buttons(message) if not b.get("disabled"))
            result = await who.click(message, custom_id=live["custom_id"])
        assert result.acknowledged
        return result

    async def resign(self, who, board):
        question = (await self.click(who, board, "Resign")).response
        return await self.click(who, question, "Resign")

    async def play_out(self, who, message):
        while free := free_cells(message):
            await self.click(who, message, free[0])

    async def restart(self, *, down_for=0, **changes):
        self.settings = self.settings.model_copy(update=changes)
        await self.env.bot.close()
        self.env.backend.advance_clock(down_for)
        await self.env.restart_bot(create_bot(self.settings))

    async def wait(self, seconds):
        """Let time pass with the bot up, and its maintenance run after it."""
        self.env.backend.advance_clock(seconds)
        await self.env.settle()

    async def duel(self, host=None, guest=None, **options):
        guest = guest or self.bob
        message = await self.start(host, opponent=guest, **options)
        await self.click(guest, message, "Accept")
        return message

    async def duel_under_way(self, host=None, guest=None, **options):
        """Both have moved, so the clock now counts. It is the host's turn."""
        board = await self.duel(host, guest, **options)
        await self.click(host or self.alice, board, 4)
        await self.click(guest or self.bob, board, 0)
        return board

    async def pass_time(self, seconds):
        """Let time pass step by step, so that everything in the background gets its turns."""
        await self.env.advance_time(seconds)

    def mute_channel(self, **more):
        """One in which the bot has only the permission that its invite link asks for."""
        bot = discord.PermissionOverwrite(send_messages=False, attach_files=False, **more)
        return self.guild.create_text_channel("mute", overwrites={self.guild.me: bot})

    def thread(self):
        created = self.env.backend.create_thread(self.channel.id, "side", self.alice.id)
        return ChannelHandle(self.env, self.guild, created)

    async def set_thread(self, thread, **state):
        with self.env.time_context():
            await (await self.env.bot.fetch_channel(thread.id)).edit(**state)
        await self.env.settle()

    async def set_available(self, available):
        backend = self.env.backend
        if available:
            whole = guild_create_payload(backend, backend.get_guild(self.guild.id))
            backend.emit("GUILD_CREATE", whole | {"unavailable": False})
        else:
            backend.emit("GUILD_DELETE", {"id": str(self.guild.id), "unavailable": True})
        await self.env.settle()

    def check_buttons(self):
        """Every button that the bot has shown has a handler."""
        shown = re.findall(r"ttt:1:(\w+):", str([each.json for each in self.env.http_requests]))
        assert set(shown) <= {button.action for button in self.app.declared.buttons}

    def attachment(self, message):
        (file,) = message.attachments
        return self.env.backend.cdn.get(file.url)

    async def erase(self, who):
        stats = (await self.slash(who, "ttt stats")).response
        for button in ("Erase my record", "Erase for good"):
            await self.click(who, stats, button)
        for table in dict(columns(self.database)):
            assert all(who.id not in row for row in self.sql(f"SELECT * FROM {table}")), table

    async def act_on(self, member, act):
        card = (await self.slash(self.admin, "ttt-admin member", member=member)).response
        for _ in ("ask", "confirm"):
            await self.click(self.admin, card, act)
        return card

    def endings(self):
        return [ending for (ending,) in self.sql("SELECT ending FROM games ORDER BY id")]

    def losers(self):
        return [user for (user,) in self.sql("SELECT user_id FROM tallies WHERE losses > 0")]

    def requests(self, method, part="/channels/"):
        return [r for r in self.env.http_requests if r.method == method and part in r.path]

    def pinged(self):
        """Whom each of the bot's messages and edits was allowed to notify."""
        bodies = [r.json or {} for r in self.env.http_requests if r.method != "PUT"]
        rules = [b.get("data", b).get("allowed_mentions") for b in bodies if "components" in str(b)]
        assert rules
        assert all(rule["parse"] == [] for rule in rules)
        return [int(user) for rule in rules for user in rule.get("users", [])]

    def newest_message(self, channel=None):
        channel = channel or self.channel
        return self.live(channel.last_message)

    def live(self, message):
        """A message from a channel's history, as one that can be clicked and shows each edit."""
        stored = self.env.backend.get_message(message.channel.id, message.id)
        return ResponseMessage(self.env, stored)

    def now(self):
        return int(self.env.now().timestamp())

    async def beat(self, winner, loser, **options):
        board = await self.duel(winner, loser, **options)
        await self.play(board, winner, loser, [0, 3, 1, 4, 2])
        return board

    async def play(self, board, x, o, cells):
        for who, cell in zip(cycle([x, o]), cells):
            await self.click(who, board, cell)

    async def configure(self, **options):
        return private(await self.slash(self.admin, "ttt-admin settings", **options))

    async def schedule(self, *periods, **choices):
        """Start these parts of a schedule, or all, without going through its screen."""
        plan = Plan(self.channel.id, is_running=True, periods=frozenset(periods or Period))
        plan = plan._replace(**choices)
        return await self.as_bot(
            self.app.part(Schedules).configure(self.guild.id, plan, lambda _: plan)
        )

    async def as_bot(self, work):
        """Await a call into the bot on simcord's clock, which only the bot's own tasks see."""
        with self.env._bot_scope():
            task = asyncio.create_task(work)
        await self.env.settle()
        return await task

    async def wait_until(self, moment):
        await self.wait(moment - self.now())

    async def ask(self, who, command, where=None, **options):
        return private(await self.slash(who, command, where, **options))

    def sql(self, query, *values):
        return sql(self.database, query, *values)

    def linger(self, until, step=0.05):
        """For a worker thread: let simcord's clock run on until something has happened."""
        for _ in range(500):
            if until():
                return
            self.env.backend.advance_clock(step)
            time.sleep(0.01)
        raise AssertionError("It never happened")

    def last_dm(self, member):
        return self.newest_message(member.user.dm_channel)

    def script_ai(self, *moves):
        """Make the AI play these cells, to reach an ending that a good player never allows."""
        script = iter(moves)

        async def decide(*_):
            return Decision(next(script), (), Basis.FALLBACK)

        self.app.ai.moves.decide = decide

    def stop_scripting(self):
        del self.app.ai.moves.decide

    @contextmanager
    def rewriting(self, change):
        """Alter interactions on their way to the bot, for what simcord cannot express."""
        emit = self.env.backend.emit

        def altered(event, payload):
            if event == "INTERACTION_CREATE":
                change(payload)
            emit(event, payload)

        with self._emitting(altered):
            yield

    @asynccontextmanager
    async def together(self):
        """The interactions made inside reach the bot at the same instant."""
        held = []
        with self._emitting(lambda *event: held.append(event)):
            yield
        for event in held:
            self.env.backend.emit(*event)
        await self.env.settle()

    @contextmanager
    def _emitting(self, replacement):
        original, self.env.backend.emit = self.env.backend.emit, replacement
        try:
            yield
        finally:
            self.env.backend.emit = original


@asynccontextmanager
async def open_world(folder, account_age=YEAR, **settings):
    usual = {"shards": 1, "self_play_games": LOG_GAMES, "commands_per_minute": 1000}
    settings = Settings(data_dir=folder, **usual | settings)
    env = simcord.Env(create_bot(settings), settle_timeout=90)
    try:
        await env.start()
        world = World(env, settings, account_age)
        await env.settle()
        yield world
    finally:
        await env.shutdown()
        await env.bot.close()
    env.raise_errors()


def private(result):
    """The text of the one private message that answered an interaction."""
    assert result.acknowledged
    (message,) = (m for m in [result.response, *result.followups] if m and m.ephemeral)
    return text(message)


def as_user_install(payload):
    payload["authorizing_integration_owners"] = {"1": payload["member"]["user"]["id"]}
    payload["member"]["permissions"] = str(1 << 50)  # This is Use External Apps.


async def play_perfectly(world, who, message, rng):
    while free_cells(message):
        best = solver.best_moves(Board.parse(position(message)))
        await world.click(who, message, rng.choice(best))

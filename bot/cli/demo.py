"""`tictactoe demo`: the real bot in simcord's imitation of Discord, on this machine only."""

import asyncio
import tempfile
import threading
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from bot import create_bot
from bot.ai.compiler import Compiler
from bot.cli.common import out, stored_log
from bot.cli.running import run_until_signal
from bot.errors import SetupError
from bot.extras import missing_extra
from bot.settings import Settings, load_settings
from engine.variants import DEFAULT_VARIANT

BOT_NAME = "Tic-tac-toe"
PEOPLE = ("you", "ada", "ben", "cleo")
WELCOME = """\
**Welcome to the demo.** Type a command below, press Enter, then click the send arrow.
- `/tictactoe` plays the AI. Click a cell to move.
- `/tictactoe` with `opponent` challenges ada, ben or cleo. Answer as them under Viewing as.
- `/ttt puzzle` is today's puzzle, and `/ttt practice` has more.
- `/ttt-admin tournament` posts a contest for the four of you.
- `/ttt-admin schedule` starts a club. Skip ahead to watch it run.
- `/ttt help` explains the rest."""


def demo(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Serve on this port, not any free one.")
    ] = None,
) -> None:
    """Try the bot in your browser, with no token, on scratch data."""
    if find_spec("simcord") is None:
        raise missing_extra("The demo", "demo")
    with tempfile.TemporaryDirectory(prefix="tictactoe-demo-") as scratch:
        changes = {
            "data_dir": Path(scratch),
            "database_url": None,
            "shards": 1,
            "retrain_cooldown": 0,
        }
        run_until_signal(_serve(load_settings().model_copy(update=changes), port))


async def _serve(settings: Settings, port: int | None) -> None:
    import simcord

    from bot.cli.demo_clock import DemoClock
    from bot.cli.demo_relay import relayed  # Other commands start faster without aiohttp.

    await stored_log(settings, DEFAULT_VARIANT)
    bot = create_bot(settings)
    env = simcord.Env(bot, settle_timeout=60)
    env.backend.bot_user.name = BOT_NAME
    # simcord's calendar starts in the past. The accounts date from then, and play is today.
    users = [env.create_user(name) for name in PEOPLE]
    env.backend.advance_clock(max(0, time.time() - env.now().timestamp()))
    turn = asyncio.Lock()
    try:
        await env.start()
        guild = env.create_guild("Tic-tac-toe demo", owner=users[0])
        channel = guild.create_text_channel("play")
        people = [guild.add_member(user) for user in users]
        await env.settle()
        _compile_in_the_background(Compiler(bot.app.ai.worker, settings.data_dir))
        await bot.get_partial_messageable(channel.id).send(WELCOME)
        clock = DemoClock(env, bot, channel)
        await clock.post_buttons()
        async with (
            env.preview(channel, viewers=people, layout="channel") as page,
            relayed(page.url, port, turn) as url,
        ):
            out.print(f"Open {url}")
            out.print("The page says what to type. Ctrl+C stops the demo and discards its games.")
            await clock.run(page, turn)
    except simcord.SetupError as error:
        raise SetupError(f"The demo could not start: {error}") from None
    finally:
        await env.shutdown()
        await bot.close()


def _compile_in_the_background(compiler: Compiler) -> None:
    """This gets a loop of its own, because simcord would hold up each click until it was done."""

    async def wait() -> None:
        await compiler.start()

    threading.Thread(target=asyncio.run, args=[wait()], daemon=True).start()

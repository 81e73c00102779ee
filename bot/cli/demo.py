"""`tictactoe demo`: the real bot in simcord's imitation of Discord, on this machine only."""

import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from bot import create_bot
from bot.cli.common import out, run_until_signal, stored_log
from bot.errors import SetupError
from bot.settings import Settings, load_settings
from engine.variants import DEFAULT_VARIANT


def demo(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Serve on this port, not any free one.")
    ] = None,
) -> None:
    """Try the bot in your browser, with no token, on scratch data."""
    if find_spec("simcord") is None:
        raise SetupError('The demo needs its extra. In the checkout, run: pip install ".[demo]"')
    with tempfile.TemporaryDirectory(prefix="tictactoe-demo-") as scratch:
        # simcord's clock stands still, so no waiting time would ever run out.
        changes = {
            "data_dir": Path(scratch),
            "shards": 1,
            "retrain_cooldown": 0,
            "commands_per_minute": 1_000_000,
        }
        run_until_signal(_serve(load_settings().model_copy(update=changes), port))


async def _serve(settings: Settings, port: int | None) -> None:
    import simcord

    await stored_log(settings, DEFAULT_VARIANT)
    bot = create_bot(settings)
    try:
        async with simcord.run(bot, settle_timeout=60) as env:
            you = env.create_user("you")
            guild = env.create_guild("Tic-tac-toe demo", owner=you)
            channel = guild.create_text_channel("play")
            people = [guild.add_member(user) for user in (you, env.create_user("friend"))]
            await env.settle()
            async with env.preview(channel, viewers=people, layout="channel", port=port) as page:
                out.print(f"Open {page.url}")
                out.print("Type /tictactoe or /ttt-admin retrain, press Enter, then click the")
                out.print("send arrow. Ctrl+C stops the demo and discards its games.")
                await page.wait_closed()
    except simcord.SetupError as error:
        raise SetupError(f"The demo could not start: {error}") from None
    finally:
        await bot.close()

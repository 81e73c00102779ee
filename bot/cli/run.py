"""`tictactoe run`."""

import ctypes
import logging
import os
import platform
import re
import sys
import threading
from contextlib import nullcontext
from functools import partial

from bot.ai import Ai
from bot.cli.disk import check_disk_lasts
from bot.cli.running import run_until_signal, sole_use
from bot.cli.token_hint import no_token
from bot.db.database import Database
from bot.errors import SetupError, hide_passwords
from bot.interpreter import tune_interpreter
from bot.metrics import serving
from bot.settings import Settings, load_settings
from engine.variants import DEFAULT_VARIANT

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

logger = logging.getLogger("bot")

EXIT_WITHIN = 3
# These are glibc's numbers for two settings of malloc.
M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def run() -> None:
    """Connect to Discord and serve games until stopped."""
    settings = load_settings()
    if settings.discord_token is None:
        raise SetupError(f"{no_token()} Put the bot's token in .env, or try: tictactoe demo")
    check_disk_lasts(settings)
    token = settings.discord_token.get_secret_value()
    _start_logging(settings, token)
    _give_memory_back()
    # Where SciPy happens to be installed, Numba would load it, for routines that no kernel uses.
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]
    with nullcontext() if settings.postgres else sole_use(settings), serving(settings.metrics_port):
        run_until_signal(_serve(settings, token), new_event_loop)
    logger.info("Stopped")
    # Python waits for every thread before it exits. All is saved, so a stalled one need not count.
    last_resort = threading.Timer(EXIT_WITHIN, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()


def run_or_demo() -> None:
    """What a bare ./run does: the bot if there is a token, and otherwise the demo."""
    if load_settings().discord_token:
        run()
        return
    from bot.cli.demo import demo

    print(no_token())
    print("So this is the demo. docs/discord.md shows how to get a token.")
    demo()


async def _serve(settings: Settings, token: str) -> None:
    from bot.process import serve

    await serve(settings, token, _prepare, partial(print, flush=True))


async def _prepare(db: Database, ai: Ai) -> None:
    await db.open(verify=True)
    await ai.models.log(DEFAULT_VARIANT)
    tune_interpreter()
    if _glibc:
        _glibc.malloc_trim(0)  # Learning from the log has left holes in the heap.


def _give_memory_back() -> None:
    """Make the threads share one heap, and keep blocks of 2 MB or more out of it.

    Left alone, each thread holds on to the memory of its own largest search or picture.
    """
    if _glibc:
        _glibc.mallopt(M_ARENA_MAX, 1)
        _glibc.mallopt(M_MMAP_THRESHOLD, 2 << 20)


class _Redacting(logging.Formatter):
    """Hides the bot's token, and any token or password in a URL, tracebacks included."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)-7s %(name)s: %(message)s")
        self._secrets = re.compile(rf"{re.escape(token)}|(/(?:webhooks|interactions)/\d+/)[\w.-]+")

    def format(self, record: logging.LogRecord) -> str:
        return hide_passwords(self._secrets.sub(r"\1[hidden]", super().format(record)))


def _start_logging(settings: Settings, token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logger.setLevel(settings.log_level.upper())

"""Holding the data folder, and working until told to stop."""

import asyncio
import signal
from collections.abc import Callable, Coroutine
from contextlib import AbstractContextManager, suppress
from typing import Any

from filelock import FileLock, Timeout

from bot.db import FILE_NAME
from bot.db.sqlite.schema import check_folder
from bot.errors import SetupError
from bot.settings import Settings
from engine.files import clear_leftovers


def sole_use(settings: Settings) -> AbstractContextManager[object]:
    """Lock the data folder against a second bot, which would answer every click again."""
    check_folder(settings.data_dir)
    try:
        held = FileLock(settings.data_dir / "bot.lock").acquire(blocking=False)
    except Timeout:
        raise SetupError(f"A bot is running on {settings.data_dir}. Stop it first.") from None
    clear_leftovers((settings.data_dir / FILE_NAME).resolve())  # No restore can be under way now.
    return held


def run_until_signal(
    work: Coroutine[Any, Any, None], new_loop: Callable[[], asyncio.AbstractEventLoop] | None = None
) -> None:
    """Run `work`; SIGTERM or Ctrl+C cancels it once, and lets it clean up."""

    async def main() -> None:
        task = asyncio.create_task(work)
        for stop in (signal.SIGTERM, signal.SIGINT):
            with suppress(NotImplementedError):  # On Windows, the runner handles Ctrl+C.
                asyncio.get_running_loop().add_signal_handler(
                    stop, lambda: task.cancelling() or task.cancel()
                )
        with suppress(asyncio.CancelledError):
            await task

    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(main())

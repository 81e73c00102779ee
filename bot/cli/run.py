"""`tictactoe run`."""

import logging
import re
from contextlib import AbstractContextManager

from filelock import FileLock, Timeout

from bot.cli.common import out, run_until_signal, stored_log
from bot.errors import SetupError
from bot.settings import Settings, load_settings
from bot.store.schema import check_folder

logger = logging.getLogger("bot")

NO_TOKEN = "DISCORD_TOKEN is not set. Put the bot's token in .env, or try: tictactoe demo"


def run() -> None:
    """Connect to Discord and serve games until stopped."""
    settings = load_settings()
    if settings.discord_token is None:
        raise SetupError(NO_TOKEN)
    token = settings.discord_token.get_secret_value()
    _start_logging(settings, token)
    with sole_use(settings):
        run_until_signal(_serve(settings, token))
    logger.info("Stopped")


def sole_use(settings: Settings) -> AbstractContextManager[object]:
    """Lock the data folder against a second bot, which would answer every click again."""
    check_folder(settings.data_dir)
    try:
        return FileLock(settings.data_dir / "bot.lock").acquire(blocking=False)
    except Timeout:
        raise SetupError(f"A bot is running on {settings.data_dir}. Stop it first.") from None


async def _serve(settings: Settings, token: str) -> None:
    from bot.chat.process import serve

    await stored_log(settings, 3, verify=True)
    await serve(settings, token, out.print)


class _Redacting(logging.Formatter):
    """Hides the bot's token, and the interaction tokens in URLs, tracebacks included."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)-7s %(name)s: %(message)s")
        self._secrets = re.compile(rf"{re.escape(token)}|(/(?:webhooks|interactions)/\d+/)[\w.-]+")

    def format(self, record: logging.LogRecord) -> str:
        return self._secrets.sub(r"\1[hidden]", super().format(record))


def _start_logging(settings: Settings, token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logger.setLevel(settings.log_level.upper())

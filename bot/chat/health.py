"""An HTTP health check, for platforms that want one. It tells a caller yes or no, and no more."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from http import HTTPStatus

from aiohttp import web

from bot.errors import SetupError
from bot.settings import Settings

logger = logging.getLogger(__name__)

# Anyone who can reach the port can send it nonsense, which must not fill the bot's output.
_QUIET = logging.Logger(__name__, logging.CRITICAL)


@asynccontextmanager
async def health_check(settings: Settings, is_healthy: Callable[[], bool]) -> AsyncIterator[None]:
    """Listen on TTT_HEALTH_PORT or else PORT, for the length of the block. With neither, do not."""

    async def answer(_: web.BaseRequest) -> web.Response:
        status = HTTPStatus.OK if is_healthy() else HTTPStatus.SERVICE_UNAVAILABLE
        return web.Response(status=status, text=status.phrase, headers={"Server": ""})

    runner = web.ServerRunner(
        web.Server(answer, access_log=None, logger=_QUIET), shutdown_timeout=1
    )
    await runner.setup()
    try:
        if port := settings.health_port or settings.port:
            await web.TCPSite(runner, port=int(port)).start()
    except (OSError, ValueError, OverflowError) as error:
        if settings.health_port:
            raise SetupError(
                f"Cannot listen on TTT_HEALTH_PORT ({error}). Choose another."
            ) from None
        logger.warning("There is no health check, because PORT cannot be used (%s)", error)
    try:
        yield
    finally:
        await runner.cleanup()

import logging
from contextlib import AsyncExitStack
from unittest.mock import patch

import pytest

from engine import SelfPlayLog
from tests.chat.world import GAMES, open_world


@pytest.fixture(scope="session")
def first_log():
    """Playing and learning this anew for each test would take a third of their time."""
    return SelfPlayLog.generate(GAMES, seed=1)


@pytest.fixture
async def world(tmp_path, database_url, first_log, caplog, request):
    """The bot answers even when it fails, so a logged error is what gives a bug away."""
    async with AsyncExitStack() as stack:
        with patch.object(SelfPlayLog, "generate", return_value=first_log):
            opening = open_world(tmp_path / "data", database_url=database_url)
            world = await stack.enter_async_context(opening)
        yield world
    errors = [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert bool(errors) == bool(request.node.get_closest_marker("logs_errors")), errors

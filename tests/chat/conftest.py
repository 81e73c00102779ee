import logging

import pytest

from tests.chat.world import open_world


@pytest.fixture
async def world(tmp_path, caplog, request):
    """The bot answers even when it fails, so a logged error is what gives a bug away."""
    async with open_world(tmp_path / "data") as world:
        yield world
    errors = [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert bool(errors) == bool(request.node.get_closest_marker("logs_errors")), errors

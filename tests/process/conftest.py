import pytest

from tests.standin.forked import ForkedBot
from tests.standin.process import BotProcess
from tests.standin.server import StandIn


@pytest.fixture
async def discord():
    async with StandIn() as standin:
        yield standin


@pytest.fixture
async def bot(discord, tmp_path):
    async with ForkedBot(discord, tmp_path) as process:
        yield process


@pytest.fixture
async def cold_bot(discord, tmp_path):
    """It starts in a new interpreter, as an operator's does, which takes a second longer."""
    async with BotProcess(discord, tmp_path) as process:
        yield process

import pytest

from tests.standin.process import BotProcess
from tests.standin.server import StandIn


@pytest.fixture
async def discord():
    async with StandIn() as standin:
        yield standin


@pytest.fixture
async def bot(discord, tmp_path):
    async with BotProcess(discord, tmp_path) as process:
        yield process

import asyncio
import gc
import io
import json
import logging
import os
import random
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

from bot.ai.training import Grader
from bot.cli import main
from bot.client import TicTacToeBot
from bot.db.sqlite import upkeep
from bot.settings import Settings
from engine import SelfPlayLog
from engine.learning import network
from engine.variants.ultimate.levels import EFFORT
from tests.postgres import PostgresServer
from tests.settling import settle_quickly
from tests.world import LOG_GAMES, open_world

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Start PostgreSQL, and test on it.")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Importing the tests makes little garbage, and looking for it takes a quarter of the time."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.enable()


def pytest_generate_tests(metafunc):
    if "database_url" in metafunc.fixturenames and metafunc.config.getoption("--postgres"):
        metafunc.parametrize("database_url", ["sqlite", "postgres"], indirect=True)


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        if "postgres_server" in item.fixturenames:
            return config.getoption("--postgres")
        options = item.callspec.params if hasattr(item, "callspec") else {}
        return options.get("database_url") != "postgres" or not item.get_closest_marker(
            "one_database"
        )

    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
    items[:] = waiting_first(list(filter(is_wanted, items)), workers)


def waiting_first(items, workers):
    """Two workers begin with the tests that mostly wait, while the others use the CPU.

    xdist deals each worker an equal run of the list. The longest tests, which are those with a
    timeout of their own, lead the first two runs, so that none is left to hold up the end.
    """
    waiting = [item for item in items if item.path.parent.name == "process"]
    waiting.sort(key=lambda item: not item.get_closest_marker("timeout"))
    others = [item for item in items if item.path.parent.name != "process"]
    first, second = waiting[::2], waiting[1::2]
    room = max(0, len(items) // workers - len(first))
    return [*first, *others[:room], *second, *others[room:]]


@pytest.fixture(scope="session")
def postgres_server():
    with PostgresServer() as server:
        yield server


@pytest.fixture
def empty_postgres(postgres_server):
    with postgres_server.database() as url:
        yield url


@pytest.fixture
def database_url(request):
    """The setting for each database in turn."""
    if getattr(request, "param", "sqlite") == "sqlite":
        yield None
        return
    with request.getfixturevalue("postgres_server").database(empty=False) as url:
        yield url


@pytest.fixture(scope="session")
def first_log():
    """Playing and learning this anew for each test would take a third of their time."""
    return SelfPlayLog.generate(LOG_GAMES, seed=1)


@pytest.fixture
async def world(tmp_path, database_url, first_log, caplog, monkeypatch, request):
    """The bot answers even when it fails, so a logged error is what gives a bug away."""
    rng, generate = random.Random(1), SelfPlayLog.generate

    def seeded(games, seed=None, *more, **options):
        return generate(games, 2 if seed is None else seed, *more, **options)

    # All chance comes from these: each game's seed, who starts, and a new log.
    monkeypatch.setattr(SelfPlayLog, "generate", staticmethod(seeded))
    monkeypatch.setattr("secrets.randbits", rng.getrandbits)
    monkeypatch.setattr("secrets.randbelow", rng.randrange)
    async with AsyncExitStack() as stack:
        with patch.object(SelfPlayLog, "generate", return_value=first_log):
            opening = open_world(tmp_path / "data", database_url=database_url)
            world = await stack.enter_async_context(opening)
        yield world
        world.check_buttons()
    errors = [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert bool(errors) == bool(request.node.get_closest_marker("logs_errors")), errors


@pytest.fixture
async def both(empty_postgres):
    """Two processes' worth of the bot on one PostgreSQL database, with no Discord."""
    settings = Settings(database_url=empty_postgres, self_play_games=500)
    both = [TicTacToeBot(settings, process_id).app for process_id in (1, 2)]
    await asyncio.gather(*(app.db.open(verify=False) for app in both))  # Each tries to migrate.
    for app in both:
        await app.cluster.join(None, 1, 1)
    yield both
    for app in both:
        await app.close()


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """Keep the developer's own settings, .env and data out of every test."""
    for name in list(os.environ):
        if name.startswith(("TTT_", "DISCORD_")) or name in ("PORT", "TOKEN", "BOT_TOKEN"):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def _each_log_is_graded_once():
    """Many tests start from the same log, and the real grader takes over a second on it."""
    grade, known = Grader.grade, {}

    async def remembering(grader, log):
        key = grader.backend, log.size, log.pack()
        if key not in known:
            known[key] = await grade(grader, log)
        return known[key]

    with patch.object(Grader, "grade", remembering):
        yield


@pytest.fixture(autouse=True)
def _long_jobs_get_their_share(monkeypatch):
    """Other tests keep every core busy, which would starve a job of low priority."""
    monkeypatch.setattr("bot.ai.worker.NICENESS", 0)


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    """Only a power cut could tell the difference. Tests of real processes still wait."""
    monkeypatch.setattr(upkeep, "PRAGMAS", (*upkeep.PRAGMAS, "synchronous = OFF"))


@pytest.fixture(scope="module", autouse=True)
def _what_is_loaded_stays():
    """The collector would spend a tenth of the run on looking through libraries and caches."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _quick_settling(monkeypatch):
    settle_quickly(monkeypatch)


@pytest.fixture
def quick_ultimate(monkeypatch):
    """The same searches and audit, with less work in each."""
    monkeypatch.setitem(EFFORT, "master", EFFORT["master"]._replace(work=3_000))
    monkeypatch.setattr("engine.variants.ultimate.review.WORK", 5_000)
    monkeypatch.setattr("engine.variants.ultimate.audit.POSITIONS", 30)


@pytest.fixture(scope="session")
def log():
    return SelfPlayLog.generate(games=50_000, seed=1)


@pytest.fixture
def fann():
    if network.libfann is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("fann2 is not installed")
    return "fann"


@pytest.fixture(params=["fann", "numpy"])
def backend(request):
    return request.getfixturevalue("fann") if request.param == "fann" else "numpy"


@pytest.fixture(scope="session")
def reference():
    """Output of the article's own program, which is not ours to ship."""
    folder = Path(__file__).parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the article's reference data is not beside this checkout")
    return folder


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run a command. Gives its output, or with `fails`, the one line that it ends on."""

    def run(command, *, typed="", fails=False):
        monkeypatch.setattr(sys, "argv", ["tictactoe", *command.split()])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as ended:
            main()
        code, output = ended.value.code, capsys.readouterr().out
        assert bool(code) == fails, (code, output)
        if isinstance(code, str):
            assert "\n" not in code
            return code
        return json.loads(output) if "--json" in command else output

    return run

import io
import json
import os
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

from bot.cli import main
from bot.services.grading import Grader
from engine import SelfPlayLog
from engine.learning import network
from engine.variants.ultimate.levels import EFFORT
from tests.postgres import PostgresServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Start PostgreSQL, and test on it.")


def pytest_collection_modifyitems(items):
    """Tests that mostly wait go first, so that the others can use the CPU meanwhile."""
    items.sort(key=lambda item: item.path.parent.name != "process")


@pytest.fixture(scope="session")
def postgres_server(request):
    if not request.config.getoption("--postgres"):
        pytest.skip("the PostgreSQL tests run only with: ./run test --postgres")
    with PostgresServer() as server:
        yield server


@pytest.fixture
def empty_postgres(postgres_server):
    with postgres_server.database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """The setting for each database in turn."""
    if request.param == "sqlite":
        yield None
        return
    with request.getfixturevalue("postgres_server").database(empty=False) as url:
        yield url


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
    monkeypatch.setattr("bot.services.worker.NICENESS", 0)


@pytest.fixture
def quick_ultimate(monkeypatch):
    """The same searches and audit, with less work in each."""
    monkeypatch.setitem(EFFORT, "master", EFFORT["master"]._replace(work=3_000, checking=3_000))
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

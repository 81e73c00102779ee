"""Experiments from a shell, none of which touches the bot's data."""

import shlex
import sys
from pathlib import Path

import pytest
from PIL import Image


@pytest.fixture(autouse=True)
def _games(_isolated):
    Path("games.txt").write_text("1,4,2,5,3\n5,1,3,2,7\n")


def test_learn_repeats_itself_gets_stronger_and_saves_a_plot(cli):
    report = cli("learn --games 30 --seed 1 --plot curve.png --json")
    assert report == cli("learn --games 30 --seed 1 --json")
    first, *_, last = report["games"]
    assert (first["result"], last["holds_perfect"] > 0.8) == ("lost", True)
    assert len(Image.open("curve.png").getcolors(10_000)) > 50
    assert "It lost" in cli("learn --against hard --games 2")
    assert not Path("data").exists()


def test_the_network_guesses_unseen_positions_better_than_the_table_alone(cli):
    network, table = (
        cli(f"learn --against random --games 25 --seed 1 --json {flag}")
        for flag in ("", "--no-network")
    )
    assert (network["network"], table["network"]) == (True, False)
    assert {game["error"] for game in table["games"]} == {0}
    last = network["games"][-1]
    assert 0 < last["error"] < last["unseen_error"] < table["games"][-1]["unseen_error"]
    said = cli("learn --against you --no-network --seed 1", typed="\n".join("123456789q"))
    assert all(part in said for part in ("Unseen", "its table alone", "It lost"))


def test_learn_against_you_reports_when_you_quit(cli):
    said = cli("learn --against you --seed 1", typed="\n".join("123456789q"))
    assert all(part in said for part in ("Game 2: the apprentice is X", "abandoned", "It lost"))


def test_play_move_and_audit_take_a_log_of_their_own(cli):
    found = cli("move XX./OO./... --log games.txt --json")
    assert [(c["cell"], c["wins"]) for c in found["candidates"] if c["wins"]] == [(3, 1)]
    assert cli("audit --games 10 --json")["games"] == 10
    assert cli("audit --level apprentice --json")["games"] == 0
    assert cli("audit --level apprentice --log games.txt --json")["games"] == 2
    assert "abandoned" in cli("play --board 5x5 --level easy --games 50", typed="1\nq\n")
    assert not Path("data").exists()


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("play --log games.txt --games 5", "not both"),
        ("play --log games.txt --board 5x5", "holds 3×3 games"),
        ("audit --log missing.txt", "missing.txt"),
        ("audit --curve c.png --games 5", "logs of its own"),
        ("learn --against nobody", "use you, perfect"),
        ("learn --plot nowhere/c.png", "folder that exists"),
        ("learn --plot data/tictactoe.sqlite3", "bot itself needs"),
    ],
)
def test_a_mistake_is_one_line(cli, command, says):
    assert says in cli(command, fails=True)


def test_import_appends_to_the_live_log(cli, monkeypatch):
    monkeypatch.setenv("TTT_SELF_PLAY_GAMES", "40000")
    cli("train --seed 1")
    assert cli("log import games.txt --append --json")["games"] == 40_002
    assert "Turned down" in cli("log import games.txt", fails=True)


@pytest.mark.parametrize("from_source", [True, False])
@pytest.mark.parametrize(
    ("command", "module", "package"),
    [
        ("demo", "simcord", "simcord[preview]=="),
        ("learn --plot c.png", "matplotlib", "matplotlib>="),
        ("audit --curve c.png", "matplotlib", "matplotlib>="),
    ],
)
def test_a_missing_extra_names_a_command_for_any_folder(
    cli, monkeypatch, from_source, command, module, package
):
    monkeypatch.setitem(sys.modules, module, None)
    if from_source:
        monkeypatch.setattr("bot.extras.distributions", lambda name: [])
    *installer, wanted = shlex.split(cli(command, fails=True).partition("Run: ")[2])
    assert installer == [sys.executable, "-m", "pip", "install"]
    assert wanted.startswith(package)

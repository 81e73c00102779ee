import re

import pytest

FLAGS = {
    "run": "",
    "demo": "--port",
    "play": "--level --first --board --seed",
    "move": "--level --seed --json",
    "train": "--games --seed --board --force --json",
    "audit": "--level --board --seed --curve --json",
    "log import": "--force --json",
    "log export": "--json",
    "backup": "--restore --json",
    "doctor": "--live --json",
    "": "--version",
}

GRADE = {"mistakes": int, "positions": int, "margin": int, "wins_against_random": [float]}
RETRAIN = dict.fromkeys(["size", "games", "x_wins", "o_wins", "draws"], int) | {
    "before": GRADE,
    "after": GRADE,
    "live": bool,
}
AUDIT = {"level": str, "seed": int, "size": int, "games": int, "exact": bool, "positions": int}
CANDIDATE = dict.fromkeys(["cell", "wins", "draws", "losses"], int) | {
    "tags": [str],
    "score": float | None,
}


def by_side(kind):
    return dict.fromkeys("XO", dict.fromkeys(["wins", "draws", "losses"], kind))


def assert_shape(found, shape):
    if isinstance(shape, dict):
        for key, inner in shape.items():
            assert_shape(found[key], inner)
    elif isinstance(shape, list):
        for item in found:
            assert_shape(item, shape[0])
    else:
        assert isinstance(found, shape)


@pytest.fixture(autouse=True)
def _small_logs(monkeypatch):
    monkeypatch.setenv("TTT_SELF_PLAY_GAMES", "300")


@pytest.mark.parametrize("command", FLAGS)
def test_every_flag_is_still_offered(cli, command):
    plain = re.sub(r"\x1b\[[\d;]*m", "", cli(f"{command} --help"))
    assert {"--help", *FLAGS[command].split()} <= set(re.findall(r"--[a-z]+", plain))


def test_move(cli):
    report = cli("move X../.O./..X --level hard --seed 2 --json")
    assert_shape(report, {"move": int, "basis": str, "candidates": [CANDIDATE]})
    assert (report["board"], report["player"], report["level"]) == ("X../.O./..X", "O", "hard")
    assert [c["cell"] for c in report["candidates"]] == [2, 3, 4, 6, 7, 8]


def test_play(cli):
    assert "You are O" in cli("play --level easy --first ai --board 5x5 --seed 1", typed="q\n")


def test_train_export_and_import(cli):
    assert cli("train --json")["before"] is None
    assert_shape(cli("train --games 200 --seed 1 --board 3x3 --force --json"), RETRAIN)
    assert cli("log export games.csv --json") == {"file": "games.csv", "games": 200}
    assert_shape(cli("log import games.csv --force --json"), RETRAIN)


def test_the_exact_audit(cli):
    report = cli("audit --level easy --board 3x3 --seed 1 --json")
    exact = {"mistakes": int, "delayed_wins": int, "beaten_by": {"X": [int], "O": [int]}}
    odds = {"against_random": by_side(float), "against_perfect": by_side(float)}
    assert_shape(report, AUDIT | exact | odds)
    assert (report["size"], report["exact"]) == (3, True)


def test_the_sampled_audit(cli, monkeypatch):
    monkeypatch.setattr("engine.variants.five.audit.GAMES", 2)
    monkeypatch.setattr("engine.variants.five.audit.POSITIONS", 60)
    report = cli("audit --level easy --board 5x5 --json")
    kinds = dict.fromkeys(["wins", "blocks", "runs"], int)
    sampled = {"chances": kinds, "missed": kinds, "against_random": by_side(int)}
    assert_shape(report, AUDIT | sampled | {"beaten_by": dict.fromkeys("XO", list | None)})
    assert report["size"] == 5


def test_the_curve(cli, monkeypatch):
    monkeypatch.setattr("bot.cli.curve.SIZES", (10,))
    monkeypatch.setattr("bot.cli.curve.LOGS", 1)
    shares = {"wins_against_random": float, "losses_against_perfect": float}
    report = cli("audit --curve curve.png --json")
    assert_shape(report, {"file": str, "points": [{"level": str, "games": int} | shares]})
    assert len(report["points"]) == 2


def test_backup_and_doctor(cli):
    cli("train")
    for flags, restored in (("", False), ("--restore", True)):
        report = cli(f"backup saved.db {flags} --json")
        assert_shape(report, {"file": str, "bytes": int})
        assert report["restored"] is restored
    checkup, live = cli("doctor --json"), cli("doctor --live --json", fails=True)
    for report in (checkup, live):
        assert_shape(report, {"ok": bool, "checks": [{"check": str, "ok": bool, "detail": str}]})
    assert {"settings", "network", "database", "log"} <= {c["check"] for c in checkup["checks"]}
    assert [c["check"] for c in live["checks"]] == ["bot"]

from pathlib import Path

import pytest

from engine import SelfPlayLog
from engine.learning import network
from tests.sql import sql

DATABASE = Path("data/tictactoe.sqlite3")


def test_version(cli):
    assert cli("--version").startswith("tictactoe 1.")


def test_move_counts_from_one(cli):
    decision = cli("move XX./OO./... --json")
    assert decision["move"] == 3
    assert [c["cell"] for c in decision["candidates"]] == [3, 6, 7, 8, 9]


def test_play_shows_the_lists_and_bars_and_survives_bad_input(cli):
    output = cli("play --level classic", typed="x\n0\n1\n1\n9\n2\n3\n4\n6\n7\n8\n")
    for part in ("Unacceptable moves: 3, 7", "Fork moves:", "Attack moves:", "█", "is taken"):
        assert part in output
    assert output.endswith(("draw.\n", "win!\n", "wins.\n"))


def test_play_ends_quietly_with_its_input(cli):
    assert "abandoned" in cli("play --first ai")


def test_train_export_and_import(cli):
    trained = cli("train --games 300 --seed 1 --json")
    assert trained["x_wins"] == SelfPlayLog.generate(300, 1).results.x_wins
    cli("log export first.csv")
    DATABASE.unlink()
    assert cli("log import first.csv --json")["x_wins"] == trained["x_wins"]
    cli("log export second.csv")
    assert Path("second.csv").read_bytes() == Path("first.csv").read_bytes()


def test_a_bad_import_keeps_the_old_log(cli):
    cli("train --games 300")
    Path("bad.csv").write_text('5,"[1, 2, 3, 4, 5, 6, 7, 8, 9]",0.3,0,X,,5\n')
    assert "line 1" in cli("log import bad.csv", fails=True)
    assert "300 games" in cli("doctor")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run", "DISCORD_TOKEN is not set"),
        ("move XXX", "9 or 25 cells"),
        ("move XXXOO....", "game is over"),
        ("move ......... --level grand", "no level 'grand'"),
        ("log import missing.csv", "missing.csv: No such file"),
        ("log export no/folder.csv", "no/folder.csv: No such file"),
    ],
)
def test_bad_input_is_one_line(cli, command, message):
    assert message in cli(command, fails=True)


def test_an_unusable_data_folder(cli):
    Path("data").write_text("a file")
    assert "TTT_DATA_DIR" in cli("train", fails=True)


@pytest.mark.parametrize("offset", [0, 4096, 3 * 4096])
def test_a_damaged_database(cli, monkeypatch, offset):
    cli("train --games 3000")
    with DATABASE.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 4096)
    monkeypatch.setenv("DISCORD_TOKEN", "never.used")
    monkeypatch.setattr("discord.Client.login", None)
    assert "Restore a backup" in cli("run", fails=True)
    assert not cli("doctor --json", fails=True)["ok"]


def test_a_damaged_log_can_be_replaced(cli):
    cli("train --games 300")
    sql(DATABASE, "UPDATE logs SET moves = x'00'")
    fix = cli("move .........", fails=True).partition("with: tictactoe ")[2]
    cli(fix)
    assert cli("doctor --json")["ok"]


@pytest.mark.parametrize(
    ("pragma", "message"),
    [("user_version = 99", "newer release"), ("application_id = 1", "another program")],
)
def test_a_database_that_is_not_ours_to_open_is_left_untouched(cli, pragma, message):
    cli("train --games 300")
    sql(DATABASE, f"PRAGMA {pragma}")
    sql(DATABASE, "PRAGMA journal_mode = DELETE")
    before = DATABASE.read_bytes()
    assert message in cli("train", fails=True)
    assert DATABASE.read_bytes() == before


def test_without_fann(cli, monkeypatch):
    monkeypatch.setattr(network, "libfann", None)
    assert "NumPy" in cli("doctor")
    assert cli("move XX./OO./... --json")["move"] == 3
    monkeypatch.setenv("TTT_NETWORK", "fann")
    assert "TTT_NETWORK=auto" in cli("move .........", fails=True)


def test_doctor_creates_no_database(cli):
    assert [check["ok"] for check in cli("doctor --json")["checks"]] == [True] * 4
    assert not DATABASE.exists()


def test_a_weaker_log_needs_force(cli):
    SelfPlayLog.generate(30, 1).to_csv("small.csv")
    cli("train --games 20000 --seed 1")
    assert "--force" in cli("log import small.csv", fails=True)
    assert "--force" in cli("train --games 30", fails=True)
    report = cli("log import small.csv --force --json")
    assert report["live"]
    assert report["after"]["mistakes"] > report["before"]["mistakes"] == 0


def test_audit(cli):
    cli("train --games 20000 --seed 1")
    report = cli("audit --json")
    assert (report["mistakes"], report["beaten_by"]) == (0, {"X": None, "O": None})
    assert "As O: beaten by X" in cli("audit --level easy")


def test_the_curve_is_a_picture(cli, monkeypatch):
    monkeypatch.setattr("bot.cli.curve.SIZES", (10, 3000))
    monkeypatch.setattr("bot.cli.curve.LOGS", 1)
    points = cli("audit --curve curve.png --json")["points"]
    small, large = (p["wins_against_random"] for p in points if p["level"] == "master")
    assert small < 0.7 < 0.9 < large
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")


def test_5x5_from_a_shell(cli, monkeypatch):
    assert cli("train --board 5x5 --games 3000 --json")["size"] == 5
    assert cli("move XXX../OOO../...../...../..... --json")["move"] == 4
    moves = "".join(f"{cell}\n" for cell in range(1, 26))
    assert cli("play --board 5×5 --seed 1", typed=moves).endswith("The AI wins.\n")
    assert "3×3 only" in cli("play --board 5x5 --level classic", fails=True)
    monkeypatch.setattr("engine.variants.five.audit.GAMES", 2)
    report = cli("audit --board 5x5 --level medium --json")
    assert (report["exact"], report["missed"]["wins"], report["missed"]["blocks"]) == (False, 0, 0)
    assert report["missed"]["runs"] > 0


def test_a_backup_restores_over_a_damaged_database_and_keeps_that_too(cli):
    cli("train --games 300")
    assert cli("backup saved.db --json")["bytes"] > 0
    DATABASE.write_bytes(b"wreckage" * 999)
    assert "damaged" in cli("backup saved.db", fails=True)
    cli("backup --restore saved.db")
    assert "300 games" in cli("doctor")
    (kept,) = DATABASE.parent.glob("replaced-*.sqlite3")
    assert kept.read_bytes().startswith(b"wreckage")


def test_a_backup_that_cannot_work_is_refused(cli):
    assert "no database" in cli("backup saved.db", fails=True)
    cli("train --games 300")
    Path("notes.txt").write_text("not a database" * 99)
    assert "itself" in cli(f"backup {DATABASE}", fails=True)
    assert "is a folder" in cli("backup data", fails=True)
    assert "no database" in cli("backup --restore missing.db", fails=True)
    assert "notes.txt is damaged" in cli("backup --restore notes.txt", fails=True)
    assert "300 games" in cli("doctor")


def test_the_health_check_needs_a_recent_heartbeat(cli):
    assert "No bot has run" in cli("doctor --live", fails=True)
    cli("train --games 300")
    sql(DATABASE, "INSERT INTO moments VALUES ('alive', strftime('%s') - 60)")
    assert "No heartbeat" in cli("doctor --live", fails=True)

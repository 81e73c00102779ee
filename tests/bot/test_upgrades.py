"""Data that a release has stored opens, whole, in every later one."""

import sqlite3
from pathlib import Path

import pytest

from bot.store import FILE_NAME, migrations
from bot.store.sqlite import schema
from tests.chat.released import FIXTURES, open_released_world
from tests.chat.world import private
from tests.invariants import check_database
from tests.messages import labels, position, text
from tests.sql import load_dump, sql

RELEASED = sorted(FIXTURES.glob("format-*.sql"))
DATABASE = Path(FILE_NAME)


def add_migration(monkeypatch, script):
    monkeypatch.setattr(migrations, "SCRIPTS", [*migrations.SCRIPTS, script])


def test_the_current_format_has_a_fixture():
    assert f"format-{migrations.latest()}.sql" in [file.name for file in RELEASED]


@pytest.mark.parametrize("dump", RELEASED, ids=lambda file: file.stem)
async def test_a_released_database_plays_on(dump, tmp_path):
    async with open_released_world(tmp_path, dump.name) as (world, messages):
        ((game_id,),) = world.sql("SELECT id FROM games WHERE level = 'hard'")
        status = await world.ask(world.admin, "ttt-admin status")
        assert "12 random games" in status
        assert ("network of round 77" in status) == ("networks" in dump.read_text(encoding="utf-8"))
        assert "**People** · 1 won" in await world.ask(world.alice, "ttt stats")
        assert "1,138**\n-# 1 won" in await world.ask(world.bob, "ttt leaderboard")
        assert "**Won**" in await world.ask(world.alice, "ttt history")
        assert "🐱" in await world.configure()
        board = messages[game_id]
        why = await world.press(world.alice, board, f"ttt:1:why:{game_id}:0:0")
        assert "Why the AI played" in private(why)
        await world.press(world.alice, board, f"ttt:1:resign:{game_id}:0:0")
        assert (position(board).count("O"), "resigned" in text(board)) == (1, True)
    assert len(check_database(DATABASE)) == 4


async def test_format_9_keeps_its_seasons_sanctions_and_tournaments(tmp_path):
    async with open_released_world(tmp_path, "format-9.sql") as (world, _):
        assert "🥇 bob · **1,400**" in await world.ask(world.bob, "ttt leaderboard", season=1)
        assert "barred" in await world.ask(world.carol, "tictactoe")
        assert "Tournament · 5×5" in await world.ask(world.bob, "ttt games")
        assert "Switch notices on" in labels((await world.slash(world.bob, "ttt games")).response)


def test_an_upgrade_backs_up_first(monkeypatch):
    schema.prepare(DATABASE, verify=True)
    sql(DATABASE, "INSERT INTO moments VALUES ('alive', 1)")
    version = migrations.latest()
    add_migration(monkeypatch, "UPDATE moments SET at = 2;\n")
    schema.prepare(DATABASE, verify=True)
    backup = Path(f"before-upgrade-format-{version}.sqlite3")
    for path, (expected, at) in {backup: (version, 1), DATABASE: (version + 1, 2)}.items():
        assert sql(path, "SELECT user_version, at FROM pragma_user_version, moments") == [
            (expected, at)
        ]


def test_a_migration_that_fails_changes_nothing(monkeypatch):
    schema.prepare(DATABASE, verify=True)
    add_migration(monkeypatch, "DROP TABLE games;\nSELECT nonsense;\n")
    with pytest.raises(sqlite3.OperationalError):
        schema.prepare(DATABASE, verify=True)
    assert sql(DATABASE, "SELECT count(*) FROM games") == [(0,)]
    assert schema.inspect(DATABASE, verify=True) == migrations.latest() - 1


def test_the_first_format_gains_deadlines_and_records():
    load_dump(
        DATABASE,
        migrations.SCRIPTS[0]
        + f"PRAGMA user_version = 1; PRAGMA application_id = {schema.APPLICATION_ID};"
        "INSERT INTO games VALUES"
        " (1, 5, 6, 7, 3, 'classic', 0, 9, 0, 'en', 0, x'0003010402', 'line', 'X', NULL, 5),"
        " (2, 5, 6, 8, 3, 'classic', 9, 0, 0, 'en', 0, x'0004', NULL, NULL, NULL, 2);",
    )
    schema.prepare(DATABASE, verify=True)
    assert len(check_database(DATABASE)) == 2
    assert sql(DATABASE, "SELECT id FROM games WHERE expires_at > 0 + strftime('%s')") == [(2,)]


def test_format_3_keeps_every_value_and_each_meaning_of_its_deadline():
    offer = "UPDATE games SET rematch_by = x_id WHERE ending IS NOT NULL;"
    load_dump(DATABASE, (FIXTURES / "format-3.sql").read_text(encoding="utf-8") + offer)
    queries = []
    for table in ("games", "logs", "meetings", "pings", "ratings", "servers", "tallies"):
        names = [name for (name,) in sql(DATABASE, "SELECT name FROM pragma_table_info(?)", table)]
        kept = [name for name in names if name not in ("deadline", "redraw_at")]
        queries.append(f"SELECT {', '.join(kept)} FROM {table}")
    before = [sql(DATABASE, query) for query in queries]
    offered, idle, due, invited = (at for (at,) in sql(DATABASE, "SELECT deadline FROM games"))
    schema.prepare(DATABASE, verify=True)
    assert [sql(DATABASE, query) for query in queries] == before
    assert sql(
        DATABASE, "SELECT mode, expires_at, move_due_at, rematch_offer_ends_at FROM games"
    ) == [
        ("duel", None, None, offered),
        ("ai", idle, None, None),
        ("duel", None, due, None),
        ("duel", invited, None, None),
    ]
    assert sql(DATABASE, "SELECT redraw_at FROM games") == [(None,), (None,), (due,), (None,)]

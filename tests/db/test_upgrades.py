"""Data that a release has stored opens, whole, in every later one."""

import json
import re
import sqlite3
from collections import Counter
from pathlib import Path

import pytest

from bot.database_url import DatabaseUrl
from bot.db import FILE_NAME, migrations, postgres_database
from bot.db.sqlite import schema
from bot.errors import StoreError
from tests.features.history.figures import ai_figures
from tests.invariants import check_database
from tests.messages import button_id, labels, position, text
from tests.released import FIXTURES, move_to_postgres, open_released_world
from tests.sql import columns, load_dump, postgres_sql, sql
from tests.world import private

RELEASED = sorted(FIXTURES.glob("format-?.sql"))
DATABASE = Path(FILE_NAME)
IN_PLAY = "format-9-in-play.sql"
POSTED = json.loads((FIXTURES / "format-9-in-play.json").read_text(encoding="utf-8"))
"""The messages that the release had posted when that database was saved."""


@pytest.fixture
def postgres(database_url, request):
    """An empty database, or None for SQLite."""
    return database_url and request.getfixturevalue("empty_postgres")


def add_migration(monkeypatch, script):
    monkeypatch.setitem(migrations.UPGRADES, migrations.latest(), script)


@pytest.mark.parametrize("dump", RELEASED, ids=lambda file: file.stem)
async def test_a_released_database_plays_on(dump, tmp_path, postgres):
    async with open_released_world(tmp_path, dump.name, postgres=postgres) as (world, messages):
        ((game_id,),) = world.sql("SELECT id FROM games WHERE level = 'hard'")
        status = await ai_figures(world)
        assert "12 random games" in status
        assert ("network of round 77" in status) == ("networks" in dump.read_text(encoding="utf-8"))
        assert "**People** · 1 won" in await world.ask(world.alice, "ttt stats")
        assert "1,138**\n-# 1 won" in await world.ask(world.bob, "ttt leaderboard")
        assert "**Won**" in await world.ask(world.alice, "ttt history")
        assert "🐱" in await world.configure()
        board = messages[game_id]
        why = await world.press(world.alice, board, f"ttt:1:why:{game_id}:0:0")
        assert "Why the AI played" in private(why)
        asked = await world.press(world.alice, board, f"ttt:1:resign:{game_id}:0:0")
        await world.click(world.alice, asked.response, "Resign")
        assert (position(board).count("O"), "resigned" in text(board)) == (1, True)
    assert len(check_database(world.database)) == 4


async def test_format_9_keeps_its_seasons_sanctions_and_tournaments(tmp_path, postgres):
    async with open_released_world(tmp_path, "format-9.sql", postgres=postgres) as (world, _):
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


async def test_format_9s_posted_buttons_finish_what_was_under_way(tmp_path, postgres):
    async with open_released_world(tmp_path, IN_PLAY, postgres=postgres) as (world, messages):
        won, taught, _, slow, playing, waiting, cup = map(int, POSTED)
        people = {who.id: who for who in (world.alice, world.bob, world.carol, world.dave)}

        async def press(who, subject, which):
            return await world.press(who, messages[subject], button_id(POSTED[str(subject)], which))

        def players(game):
            (seats,) = world.sql("SELECT x_id, o_id FROM games WHERE id = ?", game)
            return [people[user_id] for user_id in seats]

        for game in (won, taught, slow):  # A click from an earlier turn draws the board afresh.
            await world.press(
                world.bob if game != taught else world.alice,
                messages[game],
                f"ttt:1:cell:{game}:0:0",
            )
            as_then = re.sub(r"offers <@\d+>", "offers", text(messages[game]))
            assert as_then == text(POSTED[str(game)])
            # What a result suggests next may change. The posted suggestion is pressed below.
            assert set(labels(messages[game])) >= set(labels(POSTED[str(game)])) - {"Play Hard"}
        assert "(Hard)" in text((await press(world.carol, taught, "Play Hard")).response)
        assert "already started" in private(await press(world.alice, taught, "Rematch"))
        assert f"{world.bob.mention} to move" in text(
            (await press(world.alice, won, "Rematch")).response
        )
        await press(world.bob, slow, "Accept the draw")
        assert "Draw agreed" in text(messages[slow])

        await press(players(playing)[0], playing, 2)
        x, o = players(waiting)
        await press(o, waiting, "Open my game")
        await world.play(messages[waiting], x, o, [0, 3, 1, 4, 2])
        await world.wait(1)
        assert "The title is shared" in text(messages[cup])
        assert "Readmit" in labels(
            (await world.slash(world.admin, "ttt-admin member", member=world.admin)).response
        )
        assert await world.app.damaged_rows(mend=False) == []


async def test_an_upgrade_of_postgres_waits_until_the_older_release_has_stopped(empty_postgres):
    load_dump(DATABASE, (FIXTURES / IN_PLAY).read_text(encoding="utf-8"))
    await move_to_postgres(DATABASE, empty_postgres)
    postgres_sql(
        empty_postgres, "INSERT INTO processes VALUES (1, extract(epoch FROM now()) + 600, 0)"
    )
    db = postgres_database(DatabaseUrl(empty_postgres))
    with pytest.raises(StoreError, match="older release is still running"):
        await db.open(verify=False)
    assert (await db.version(), ("games", "size") in columns(empty_postgres)) == (9, True)
    postgres_sql(empty_postgres, "UPDATE processes SET seen_at = 0")
    await db.open(verify=False)
    assert await db.version() == migrations.latest()
    await db.close()


@pytest.mark.parametrize("dump", RELEASED, ids=lambda file: file.stem)
def test_an_upgrade_ends_at_the_schema_of_a_new_database(dump):
    def shape(path):
        schema.prepare(path, verify=True)
        indexes = sql(path, "SELECT sql FROM sqlite_master WHERE type = 'index' AND sql NOT NULL")
        described = sql(
            path, "SELECT t.name, c.* FROM sqlite_master t, pragma_table_info(t.name) c"
        )
        return sorted(indexes), sorted(described, key=lambda column: column[:2])

    load_dump(DATABASE, dump.read_text(encoding="utf-8"))
    assert shape(DATABASE) == shape(Path("new.sqlite3"))


@pytest.mark.parametrize("dump", [*RELEASED, FIXTURES / IN_PLAY], ids=lambda file: file.stem)
def test_an_upgrade_keeps_every_value_in_every_column_that_stays(dump):
    old = Path("old.sqlite3")
    for path in (old, DATABASE):
        load_dump(path, dump.read_text(encoding="utf-8"))
    schema.prepare(DATABASE, verify=True)
    for table, name in columns(old):
        renamed = {"size": "variant_id", "reachable": "editable", "tournament_id": "event_id"}
        today = name if (table, name) in columns(DATABASE) else renamed.get(name)
        is_derived = (table, name) == ("ratings", "mu")  # It moves, so that the points need not.
        if today and not is_derived:
            before, after = (
                sql(old, f"SELECT {name} FROM {table}"),
                sql(DATABASE, f"SELECT {today} FROM {table}"),
            )
            assert Counter(before) == Counter(after), (table, name)


def test_format_3_keeps_each_meaning_of_its_deadline():
    offer = "UPDATE games SET rematch_by = x_id WHERE ending IS NOT NULL;"
    load_dump(DATABASE, (FIXTURES / "format-3.sql").read_text(encoding="utf-8") + offer)
    offered, idle, due, invited = (at for (at,) in sql(DATABASE, "SELECT deadline FROM games"))
    schema.prepare(DATABASE, verify=True)
    assert sql(DATABASE, "SELECT mode, due_at, send_at, facts FROM games") == [
        ("duel", None, None, f'{{"rematch_offer": {{"by": "X", "ends_at": {offered}}}}}'),
        ("ai", idle, None, None),
        ("duel", due, due, None),
        ("duel", invited, None, None),
    ]


def test_a_format_that_was_never_released_is_refused_and_left_alone():
    load_dump(
        DATABASE,
        (FIXTURES / "format-3.sql").read_text(encoding="utf-8") + "PRAGMA user_version = 7",
    )
    with pytest.raises(StoreError, match="format 7, which no release wrote"):
        schema.prepare(DATABASE, verify=True)
    assert sql(DATABASE, "PRAGMA user_version") == [(7,)]

"""How long data is kept, and that the privacy policy lists all of it."""

import os
from pathlib import Path

import pytest

from bot.clock import DAY
from bot.db.sqlite import backup
from tests.features.tournaments.test_tournaments import announce, manage
from tests.messages import free_cells, text
from tests.sql import columns

POLICY = Path(__file__).parents[2] / "deploy" / "privacy-policy.md"


def tables_about(world, guild):
    tables = [table for table, column in columns(world.database) if column == "guild_id"]
    return {t for t in tables if world.sql(f"SELECT 1 FROM {t} WHERE guild_id = ?", guild.id)}


async def hold_events(world):
    """Gives the tables that this fills."""
    people = [world.member(f"p{i}") for i in range(3)]
    await manage(world, await announce(world, people), "Start now")
    await world.act_on(people[0], "Bar")
    asked = (await world.slash(world.admin, "ttt-admin season")).response
    await world.click(world.admin, asked, "Close the season")
    await world.beat(world.alice, world.bob)
    await world.act_on(people[1], "Take off the rankings")
    tournament = {"tournaments", "entrants", "pairings", "names"}
    return tournament | {"bars", "unranked", "admin_acts", "seasons", "season_places"}


async def remove_the_bot(world):
    world.env.backend.emit("GUILD_DELETE", {"id": str(world.guild.id)})
    await world.env.settle()


@pytest.mark.parametrize("comes_back", [False, True])
async def test_a_servers_data_goes_30_days_after_the_bot_is_removed(world, comes_back):
    other = world.env.create_guild("other")
    await world.start(world.member("x", guild=other), other.create_text_channel("c"))
    await world.configure(level="easy")
    await world.beat(world.alice, world.bob)
    await world.duel_under_way()
    everything = {"games", "tallies", "ratings", "meetings", "pings", "servers", "memberships"}
    everything |= {"active_weeks", "first_weeks"} | await hold_events(world)
    await remove_the_bot(world)
    await world.wait(30 * DAY - 7200)
    assert tables_about(world, world.guild) == everything
    assert world.losers() == [world.bob.id]  # Alice could not move, so she did not lose on time.
    if comes_back:
        await world.restart()
    await world.wait(7200)
    assert tables_about(world, world.guild) == (everything if comes_back else set())
    assert tables_about(world, other) == {"games", "memberships", "ai_bests"}


async def test_a_removal_while_the_bot_was_down_counts_from_its_return(world):
    world.sql("INSERT INTO memberships VALUES (5, NULL)")
    world.sql("INSERT INTO pings VALUES (1, 5, 0)")
    await world.restart()
    await world.wait(30 * DAY)
    assert world.sql("SELECT * FROM pings") == []


@pytest.mark.parametrize(("keep_days", "kept"), [(None, 3), (2, 2)])
async def test_finished_games_are_pruned_only_if_asked_and_records_stay(world, keep_days, kept):
    await world.restart(keep_days=keep_days)
    await world.beat(world.alice, world.bob)
    await world.wait(2 * DAY - 7200)
    await world.beat(world.alice, world.bob)
    board = await world.start()
    await world.wait(7200)
    assert (len(world.endings()), bool(free_cells(board))) == (kept, True)
    assert "2 won" in await world.ask(world.alice, "ttt stats")


def tables_that_hold(world, value):
    rows = {table: world.sql(f"SELECT * FROM {table}") for table in dict(columns(world.database))}
    return {table for table in rows if any(value in row for row in rows[table])}


def live_files(world):
    return b"".join(path.read_bytes() for path in world.database.parent.glob("tictactoe.*"))


@pytest.mark.one_database
async def test_within_a_minute_of_an_erasure_the_files_hold_neither_id_nor_name(world):
    person = world.member("Rumpelstiltskin")
    await world.beat(person, world.bob)
    await world.play_out(person, await world.start(person))
    traces = (b"Rumpelstiltskin", person.id.to_bytes(8))
    assert all(trace in live_files(world) for trace in traces)
    await world.erase(person)
    await world.pass_time(60)
    assert not any(trace in live_files(world) for trace in (*traces, str(person.id).encode()))
    assert world.sql("SELECT * FROM moments WHERE name LIKE 'erasures%'") == []


@pytest.mark.parametrize("games_are_kept", [True, False])
async def test_an_erasure_takes_a_dms_channel_and_apprentice_and_no_one_elses(
    world, games_are_kept
):
    boards = []
    for person in (world.alice.user, world.bob.user):
        boards.append((await person.slash("tictactoe", level="apprentice")).response)
        await world.play_out(person, boards[-1])
    hers, his = (person.user.dm_channel.id for person in (world.alice, world.bob))
    if not games_are_kept:
        world.sql("DELETE FROM games WHERE channel_id = ?", hers)
    await world.erase(world.alice)
    assert tables_that_hold(world, hers) == set()
    assert tables_that_hold(world, his) >= {
        "games",
        "apprentices",
        "apprentice_strengths",
        "teachers",
    }
    await world.click(world.alice.user, boards[0], "Why?")
    assert "knows only the rules" in text((await world.alice.user.slash("ttt apprentice")).response)
    assert tables_that_hold(world, hers) == set()


async def test_an_erasure_takes_the_channel_of_a_notice_that_came_by_dm(world):
    await world.configure(move_time=DAY)
    board = await world.duel_under_way(where=world.mute_channel())
    await world.resign(world.alice, board)
    await world.pass_time(20)
    assert tables_that_hold(world, world.bob.user.dm_channel.id) == {"games"}
    await world.erase(world.bob)
    assert tables_that_hold(world, world.bob.user.dm_channel.id) == set()


def leave_copies(folder, now):
    """An upgrade 29 days ago, and a restore today over a database that had long been idle."""
    database, own = folder / "idle.sqlite3", folder / "replaced-by-hand.sqlite3"
    backup.copy(folder / "tictactoe.sqlite3", own)
    for path, days in {database: 400, own: 400, backup.before_upgrade(database, 9): 29}.items():
        path.touch()
        os.utime(path, (now - days * DAY,) * 2)
    backup.restore(own, database, replaced := backup.replaced_now(database))
    assert replaced.stat().st_mtime >= database.stat().st_mtime
    os.utime(replaced, (now, now))  # The bot's calendar is simcord's.


@pytest.mark.one_database
async def test_the_bots_own_copies_go_after_30_days_and_nobody_elses(world):
    def copies():
        return len(list(world.database.parent.glob("[br]e*.sqlite3")))

    leave_copies(world.database.parent, world.now())
    for seconds, left in ((7200, 3), (DAY, 2), (28 * DAY, 2), (DAY, 1), (400 * DAY, 1)):
        await world.wait(seconds)
        assert copies() == left


async def test_the_privacy_policy_names_every_table_that_is_about_a_person_or_a_server(world):
    tables = {table for table, name in columns(world.database) if name in ("guild_id", "user_id")}
    assert len(tables) >= 7
    assert all(f"`{table}`" in POLICY.read_text(encoding="utf-8") for table in tables)

"""Finished games: a person's list and its replays, and a server's chart and export."""

import csv
import io
import re

import pytest
from PIL import Image

from bot.clock import DAY
from bot.features.history.export import _as_csv, _as_text
from tests.messages import alt_text, button_id, buttons, labels, text
from tests.world import private


async def test_history_lists_results_newest_first_and_posts_a_replay(world):
    for _ in range(10):
        await world.resign(world.alice, await world.start())
    await world.start()
    await world.wait(5)
    await world.beat(world.alice, world.bob)
    listing = (await world.slash(world.alice, "ttt history")).response
    assert text(listing).splitlines()[1].startswith("🏆 **Won** (+105)")
    assert (text(listing).count("Lost"), "Page 1 of 3" in text(listing)) == (3, True)
    newest = buttons(listing)[0]["custom_id"]
    replay = (await world.press(world.alice, listing, newest)).response
    share = button_id(replay, "Post here")
    posted = (await world.click(world.alice, replay, "Post here")).response
    gif = Image.open(io.BytesIO(world.attachment(posted)))
    assert (replay.ephemeral, posted.ephemeral, gif.format, gif.n_frames) == (True, False, "GIF", 6)
    assert "already" in private(await world.click(world.alice, replay, "Post here"))
    elsewhere = await world.start(world.carol)
    assert "someone else's" in private(await world.press(world.carol, elsewhere, share))
    await world.erase(world.bob)
    assert "No finished games" in await world.ask(world.bob, "ttt history")


async def test_history_names_how_each_game_ended(world):
    await world.beat(world.alice, world.bob)
    await world.play(await world.duel(), world.alice, world.bob, [0, 1, 2, 4, 3, 5, 7, 6, 8])
    await world.resign(world.alice, await world.start())
    await world.duel_under_way(clock=15)
    await world.pass_time(40)
    listing = await world.ask(world.alice, "ttt history")
    named = re.findall(r"-# (.*) · <t:", listing)
    assert named == ["Time ran out", "Resignation", "No line for either side", "Line completed"]


async def test_a_double_tap_on_erase_lands_on_keep(world):
    stats = (await world.slash(world.alice, "ttt stats")).response
    assert labels(stats) == ["Erase my record"]
    await world.click(world.alice, stats, "Erase my record")
    assert labels(stats) == ["Keep it", "Erase for good"]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "name", ["a;=1+1;", "a,=1+1,", "a\t=1+1\t", 'a;"=1+1";', "a; +1", "a;;@b", "a\n-1", " =1"]
)
def test_no_part_of_a_name_is_a_formula_under_any_separator(name, separator):
    file = _as_csv([["x", _as_text(name), "y"]]).decode()
    rows = csv.reader(io.StringIO(file, newline=""), delimiter=separator)
    assert not [cell for row in rows for cell in row if re.match(r'[\s"]*[=+@-]', cell)]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a =1+1", "a '=1+1"),
        ("a|-1+1|", "a|'-1+1|"),
        ("a:@b", "a:'@b"),
        ("Mary-Jane - C++", "Mary-Jane - C++"),
    ],
)
def test_a_rarer_separator_makes_no_formula_either(name, written):
    assert _as_text(name) == written


async def test_status_counts_members_by_week_even_when_their_games_are_deleted(world):
    await world.beat(world.alice, world.bob)
    await world.resign(world.alice, await world.start())
    await world.wait(4 * DAY)  # From Thursday to Monday.
    await world.beat(world.alice, world.carol)
    await world.restart(keep_days=1, down_for=7 * DAY)
    assert world.endings() == []
    await world.resign(world.bob, await world.start(world.bob))
    status = (await world.slash(world.admin, "ttt-admin status")).response
    assert "so far**\n1 active: 0 new, 1 returning" in text(status)
    assert "Last week**\n2 active: 1 new, 1 returning" in text(status)
    assert "; Dec 29, 2025 · 2 active: 2 new, 0 returning; Jan 5" in alt_text(status)
    assert world.attachment(status).startswith(b"\x89PNG")
    await world.click(world.admin, status, "The AI's figures")
    assert ("random games" in text(status), status.attachments) == (True, [])

    await world.wait(42 * DAY)
    assert world.sql("SELECT * FROM active_weeks") == []
    await world.resign(world.alice, await world.start())
    await world.click(world.admin, status, "Back")
    assert "so far**\n1 active: 0 new, 1 returning" in text(status)


@pytest.mark.one_database
async def test_a_replay_is_shared_in_any_channel_by_whoever_may_play(world):
    await world.beat(world.alice, world.bob)
    await world.configure(channel=world.channel)
    lounge = world.guild.create_text_channel("lounge")

    async def share(who):
        listing = (await world.slash(who, "ttt history", lounge)).response
        replay = (await world.click(who, listing, "Replay")).response
        return await world.click(who, replay, "Post here")

    assert not (await share(world.alice)).response.ephemeral
    await world.act_on(world.bob, "Bar")
    assert "barred" in private(await share(world.bob))
    await world.configure(role=world.guild.create_role("players"))
    assert "one of these roles" in private(await share(world.alice))


async def test_the_export_keeps_names_as_text_and_holds_only_this_server(world, monkeypatch):
    monkeypatch.setattr("bot.features.history.store.CHUNK", 1)
    names = ['=HYPERLINK("x","y")', "007", "Zoë, 李", "@SUM(1)"]
    a, b, c, d = map(world.member, names)
    await world.beat(a, b)
    await world.beat(c, d)
    await world.resign(c, await world.start(c))
    other = world.env.create_guild("other")
    stranger = world.member("x", guild=other)
    await world.resign(stranger, await world.start(stranger, other.create_text_channel("c")))
    file = world.attachment((await world.slash(world.admin, "ttt-admin export")).response)
    rows = list(csv.DictReader(io.StringIO(file.decode("utf-8-sig"))))
    assert [(row["x_name"], row["o_name"]) for row in rows] == [
        ("Zoë, 李", ""),
        ("Zoë, 李", "'@SUM(1)"),
        (f"'{names[0]}", "'007"),
    ]
    assert [rows[0][column] for column in ("o_id", "ai_level", "winner")] == ["AI", "auto", "O"]
    assert [rows[2][column] for column in ("moves", "o_rating_change")] == [
        "X1 O4 X2 O5 X3",
        "-105",
    ]
    with world.rewriting(lambda payload: payload.update(attachment_size_limit=len(file) - 1)):
        assert "one file. Games: 2" in await world.ask(world.admin, "ttt-admin export")

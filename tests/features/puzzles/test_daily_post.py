from zoneinfo import ZoneInfo

import pytest

from bot.clock import DAY, HOUR
from bot.features import News
from bot.features.puzzles.daily.store import RANKED, DailyTables
from bot.games.occasion import Period
from engine.puzzle import Puzzle
from tests.features.puzzles.test_puzzle import miss, open_puzzle, solve, store_todays
from tests.messages import cells, game_id, labels, text, walk
from tests.world import private

WIN_IN_2 = Puzzle(5, bytes([1, 23, 2, 3, 10, 17, 5, 18]), 2, 15)
TODAYS = "Today's puzzle"


async def next_post(world, hour=9):
    """The one at the next such hour of UTC."""
    await world.wait((hour * HOUR - world.now() - 1) % DAY + 1)
    return world.newest_message()


def solved(world, user_id, *days_ago, guild_id=None):
    today = world.now() // DAY
    for day in (today - ago for ago in days_ago):
        row = (guild_id or world.guild.id, day, user_id, day * DAY)
        world.sql("INSERT INTO solvers VALUES (?, ?, ?, ?, 1)", *row)


async def test_the_post_names_only_those_who_may_be_and_its_button_never_goes_stale(world):
    await world.schedule(Period.DAILY, zone=ZoneInfo("Pacific/Auckland"))
    first = await next_post(world, hour=20)
    assert "Puzzle of Jan 1, 2026\n**Ultimate: find the win in 4 moves.**" in text(first)
    assert f"Open until <t:{(world.now() // DAY + 2) * DAY}:f>" in text(first)
    assert ("streak" in text(first), world.sql("SELECT * FROM puzzles")) == (False, [])

    store_todays(world, WIN_IN_2)
    loud = world.member("@everyone **")
    for who in (world.bob, world.carol, loud, world.alice):
        await world.wait(1)
        result = await solve(world, who, message=(await world.click(who, first, "Play")).response)
    assert (result.ephemeral, "Others here can see" in text(result)) == (True, True)
    for _ in range(2):
        assert "left out" in private(await world.click(world.bob, first, "Hide my name"))
    await world.act_on(world.carol, "Bar")
    second, listed = await next_post(world, hour=20), "\\@\u200beveryone \\*\\*, alice,\xa0…"
    assert f"so far: **4**\n{listed}\n🔥 This server's streak: **1 day**" in text(second)
    assert (cells(second), "<@" in text(second), world.pinged()) == ([], False, [])

    bobs = (await world.click(world.bob, first, "Play")).response
    assert (f"(4): {listed}" in text(bobs), "Others here" in text(bobs)) == (True, False)
    answer = (await world.click(world.bob, bobs, "Show my name")).response
    assert "(4): bob, " in text((await world.click(world.bob, first, "Play")).response)
    await world.click(world.bob, answer, "Hide my name")
    assert labels(answer) == ["Show my name"]

    assert "so far: **0**\n🔥" in text(await next_post(world, hour=20))
    store_todays(world, WIN_IN_2)
    late = (await world.click(world.alice, first, "Play")).response
    assert ("so here is today's" in text(late), game_id(late)) == (True, world.now() // DAY)
    assert "streak" not in text(await next_post(world, hour=20))


async def test_practice_keeps_the_post_awake_and_it_carries_the_nearest_news(world):
    await world.schedule(Period.DAILY)
    world.sql("INSERT INTO apprentices VALUES (?, ?, 'a.io', 9, ?)", *[world.guild.id] * 2, b"")
    for milestone in ("holds_half", "beats_random"):
        row = (world.guild.id, milestone, world.guild.id, world.now())
        world.sql("INSERT INTO apprentice_milestones VALUES (?, ?, ?, 9, ?)", *row)

    async def two_days_ahead(t, guild_id):
        return News(world.now() + 2 * DAY, "Soon")

    world.app.declared.news.append(two_days_ahead)
    assert "**a\\.io (Apprentice)** · New milestone: Draws half" in text(await next_post(world))
    await world.wait(DAY)
    assert "Soon" in text(await next_post(world))
    world.app.declared.news.remove(two_days_ahead)
    last = await next_post(world)
    assert ("milestone" in text(last), "number 7 of 7" in text(last)) == (False, True)

    await world.wait(7 * DAY + HOUR)
    assert (await next_post(world)).id == last.id
    for _ in range(2):
        await world.slash(world.alice, "ttt practice")
    assert world.sql("SELECT user_id FROM puzzlers") == [(world.alice.id,)]
    assert (await next_post(world)).id != last.id
    await world.erase(world.alice)


async def test_the_servers_streak_and_its_ranking_count_only_what_was_solved_there(world):
    today, guild_id = world.now() // DAY, world.guild.id
    store_todays(world, WIN_IN_2)
    solved(world, world.alice.id, 2, 3, 6, 30)
    solved(world, world.bob.id, 3, 4, 29)
    solved(world, world.bob.id, 1, 5, guild_id=7)

    async def streak():
        return await world.as_bot(world.app.part(DailyTables).streak_in(guild_id, today))

    await miss(world, world.carol, await open_puzzle(world, world.carol))
    assert await streak() == 3
    await miss(world, world.bob, await open_puzzle(world, world.bob), 2)
    for who in (world.alice, world.bob, world.bob):
        await solve(world, who)
    assert await streak() == 1
    solved(world, world.admin.id, 1)
    assert await streak() == 5
    rows = await world.as_bot(world.app.db.read(RANKED, guild=guild_id, now=world.now()))
    expected = {(world.alice.id, 4, 4), (world.bob.id, 4, 6), (world.admin.id, 1, 1)}
    assert set(map(tuple, rows)) == expected


async def test_a_finished_game_points_to_the_puzzle_until_its_players_have_tried_it(world):
    store_todays(world, WIN_IN_2)
    board = await world.start()
    assert TODAYS not in labels(board)
    await world.play_out(world.alice, board)
    await miss(world, world.alice, (await world.click(world.alice, board, TODAYS)).response, 1)
    await world.play_out(world.alice, again := await world.start())
    assert TODAYS not in labels(again)
    assert TODAYS in labels(await world.beat(world.alice, world.bob))
    await miss(world, world.bob, await open_puzzle(world, world.bob), 1)
    assert TODAYS not in labels(await world.beat(world.alice, world.bob))
    await world.wait(3 * DAY)
    store_todays(world, WIN_IN_2)
    assert game_id((await world.click(world.bob, board, TODAYS)).response) == world.now() // DAY


@pytest.mark.one_database
async def test_a_board_with_no_room_for_a_button_names_the_command(world):
    board = await world.start(board="5x5", level="hard")
    await world.click(world.alice, board, 0)
    world.script_ai(*range(20, 25), *range(10, 15))
    for cell in (1, 2, 3):
        await world.click(world.alice, board, cell)
    assert ("`/ttt puzzle`" in text(board), len(list(walk(board)))) == (True, 40)


@pytest.mark.one_database
async def test_a_result_is_shared_outside_the_channels_for_games(world):
    store_todays(world, WIN_IN_2)
    await world.schedule(Period.DAILY)
    await world.configure(channel=world.guild.create_text_channel("games"))
    result = await solve(world, world.alice)
    shared = (await world.click(world.alice, result, "Post here")).response
    theirs = (await world.click(world.bob, shared, "Play today's puzzle")).response
    await solve(world, world.bob, message=theirs)
    await world.configure(role=world.guild.create_role("players"))
    assert "<@&" in private(await world.click(world.bob, theirs, "Post here"))

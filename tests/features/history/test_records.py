import re
from itertools import product

import pytest

from bot.features.history.tallies import Tally
from bot.games.game import DRAW, WIN
from tests.messages import button_id, buttons, labels, text
from tests.sql import refuse_writes
from tests.world import private


async def ranking(world, **options):
    board = await world.ask(world.alice, "ttt leaderboard", **options)
    return re.findall(r"(\w+) · \*\*", board)


async def beat_the_ai(world, *, hint=False):
    board = await world.start(level="easy")
    if hint:
        await world.click(world.alice, board, "Hint")
    world.script_ai(3, 4)
    await world.play_out(world.alice, board)
    world.stop_scripting()


async def test_stats_keep_people_and_levels_apart_with_streaks(world):
    for hint in (False, False, True, False):
        await beat_the_ai(world, hint=hint)
    await world.resign(world.alice, await world.start())
    await world.beat(world.alice, world.bob)
    await world.restart()
    stats = await world.ask(world.bob, "ttt stats", member=world.alice)
    assert "**People** · 1 won, 0 drawn, 0 lost · streak 1 (best 1)" in stats
    assert "(Easy)** · 4 won, 0 drawn, 0 lost · streak 1 (best 2) · 1 game with help" in stats
    assert "(Auto)** · 0 won, 0 drawn, 1 lost" in stats


async def test_farming_does_not_buy_first_place(world):
    for _ in range(3):
        await world.wait(5)
        await beat_the_ai(world)
    assert await ranking(world) == []
    others = [world.member(f"p{i}") for i in range(3)]
    for _ in range(8):
        await world.wait(5)
        await world.beat(world.alice, world.bob)
    for other in others:
        await world.beat(world.carol, other)
    assert (await ranking(world))[0] == "carol"
    points = dict(world.sql("SELECT user_id, points FROM ratings"))
    assert points[world.carol.id] > points[world.alice.id] > 1000 > points[world.bob.id]


async def test_the_leaderboard_is_paged_and_belongs_to_its_server(world):
    for i in range(11):
        loser = world.member(f"p{i}")
        await world.resign(loser, await world.duel(world.bob, loser))
    await world.beat(world.bob, loser)
    page = (await world.slash(world.alice, "ttt leaderboard")).response
    assert (text(page).count(" won"), "Page 1 of 2" in text(page)) == (10, True)
    await world.click(world.alice, page, "Next")
    assert (text(page).count(" won"), "Page 2 of 2" in text(page)) == (2, True)
    other = world.env.create_guild("other")
    there = (world.member("x", guild=other), "ttt leaderboard", other.create_text_channel("c"))
    assert "No rated duels yet" in await world.ask(*there)


@pytest.mark.logs_errors
async def test_an_ending_and_its_result_are_saved_together_or_not_at_all(world):
    board = await world.duel()
    allow_writes = refuse_writes(world.database, "ratings")
    assert "games are safe" in private(await world.resign(world.bob, board))
    assert world.sql("SELECT ending, (SELECT count(*) FROM tallies) FROM games") == [(None, 0)]
    allow_writes()
    await world.resign(world.bob, board)
    assert world.sql("SELECT sum(wins), sum(losses) FROM tallies") == [(1, 1)]


async def test_erasing_a_record_leaves_no_trace_and_harms_nobody_else(world):
    board = await world.duel()
    await world.resign(world.bob, board)
    await world.click(world.alice, board, "Rematch")
    rematch, carrier = button_id(board, "Rematch"), await world.start(world.bob)
    await world.beat(world.bob, world.alice)
    assert labels((await world.slash(world.bob, "ttt stats", member=world.alice)).response) == []
    stats = (await world.slash(world.alice, "ttt stats")).response
    for button in ("Erase my record", "Keep it"):
        await world.click(world.alice, stats, button)
    assert str(world.alice.id) in str(world.sql("SELECT * FROM tallies"))
    await world.erase(world.alice)
    assert "1 won, 0 drawn, 1 lost" in await world.ask(world.bob, "ttt stats")
    assert await ranking(world) == ["bob"]
    assert ("rematch" in text(board), labels(board)) == (False, ["Today's puzzle"])
    assert "can't have a rematch" in private(await world.press(world.bob, carrier, rematch))


@pytest.mark.one_database
async def test_a_long_record_has_pages_and_begins_with_the_streaks(world):
    alice = world.alice
    await world.play_out(alice, await world.start())
    world.sql("DELETE FROM tallies")
    for board, opponent in product((3, 5, 9), ("people", "easy", "medium", "hard")):
        row = alice.id, world.guild.id, board, opponent
        world.sql("INSERT INTO tallies VALUES (?, ?, ?, ?, 12, 3, 4, 0, 2, 5)", *row)
    stats = (await world.slash(world.bob, "ttt stats", member=alice)).response
    pages = [text(stats)]
    while not buttons(stats)[-1]["disabled"]:
        assert not stats.attachments
        await world.click(world.bob, stats, "Next")
        pages.append(text(stats))
    assert (pages[0].count("**People**"), "".join(pages).count("12 won")) == (3, 12)
    assert all(alice.mention in page and len(page) < 600 for page in pages)
    assert len(stats.attachments) == 1


async def test_the_unranked_are_in_order_of_points_and_a_medal_takes_a_win(world):
    for winner in (world.alice, world.carol):
        await world.beat(winner, world.bob)
    assert (await ranking(world))[-1] == "bob"
    await world.beat(world.admin, world.bob)
    board = await world.ask(world.alice, "ttt leaderboard")
    assert ("`1.` bob" in board, "🥇" in board) == (True, False)


def test_a_streak_is_wins_in_a_row_without_hints():
    tally = Tally()
    for score, helped in [(WIN, False), (WIN, False), (WIN, True), (WIN, False), (DRAW, False)]:
        tally = tally.after(score, helped=helped)
    assert tally == Tally(wins=4, draws=1, losses=0, helped=1, streak=0, best_streak=2)

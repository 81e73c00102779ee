import asyncio
import re
from unittest.mock import patch

import pytest

from bot.clock import DAY, HOUR
from bot.concurrency.pool import JOB_TIMEOUT
from bot.features.puzzles.daily.rules import streak_of
from bot.features.puzzles.daily.service import DailyPuzzles
from engine.puzzle import Puzzle, judge
from engine.puzzle.daily import puzzle_for
from tests.games.made import ALICE, IDS, request
from tests.invariants import replay
from tests.messages import alt_text, button_id, cells, face, game_id, labels, text
from tests.world import private

YESTERDAYS = "Play yesterday's puzzle"
THURSDAY = 3
"""1 January 1970 was one."""


async def go_to(world, weekday):
    await world.wait((weekday - THURSDAY - world.now() // DAY) % 7 * DAY)


def store_todays(world, puzzle):
    world.sql("INSERT INTO puzzles VALUES (?, ?, ?, ?, ?)", world.now() // DAY, *puzzle)


async def open_puzzle(world, who=None):
    message = (await world.slash(who or world.alice, "ttt puzzle")).response
    assert message.ephemeral
    return message


def verdicts(world, who, message=None):
    day = game_id(message) if message else world.now() // DAY
    ((size, moves),) = world.sql("SELECT variant_id, moves FROM puzzles WHERE day = ?", day)
    played = world.sql("SELECT moves FROM attempts WHERE day = ? AND user_id = ?", day, who.id)
    board = replay(size, played[0][0] if played else moves)
    return {cell: judge(board, cell) for cell in board.legal_moves}


async def play(world, who, message, cell):
    if "Free choice" in text(message):
        await world.click(who, message, cell // 9)
    await world.click(who, message, cell % len(cells(message)))


async def miss(world, who, message, times=3):
    wrong = [cell for cell, verdict in verdicts(world, who, message).items() if not verdict][:times]
    for cell in wrong:
        if "Pick another board" in labels(message):
            await world.click(who, message, "Pick another board")
        await play(world, who, message, cell)
    return wrong


async def solve(world, who, choose=min, message=None):
    message = message or await open_puzzle(world, who)
    while "Solved" not in text(message):
        right = {cell: v.moves_left for cell, v in verdicts(world, who, message).items() if v}
        await play(world, who, message, choose(right, key=right.get))
    return message


async def test_two_days_make_a_streak_and_the_shared_result_gives_nothing_away(world):
    await go_to(world, 0)
    assert "win in 2 moves" in text(await solve(world, world.alice))
    await world.wait(DAY)
    await solve(world, world.bob)
    message = await solve(world, world.alice)
    assert all(part in text(message) for part in ("streak 2", "(2): ", "bob", "alice"))
    assert "Nine boards" in alt_text(message)
    shared = (await world.click(world.alice, message, "Post here")).response
    assert ("🟩🟩 · streak 2" in text(shared), shared.ephemeral) == (True, False)
    assert "already" in private(await world.click(world.alice, message, "Post here"))
    assert not cells(shared) and not re.search("cell|❌|▫️", text(shared))
    theirs = (await world.click(world.carol, shared, "Play today's puzzle")).response
    assert (theirs.ephemeral, "Tries left: 3" in text(theirs)) == (True, True)
    share = button_id(message, "Post here")
    assert "still going" in private(await world.press(world.carol, theirs, share))
    await world.erase(world.alice)
    assert "(1): bob" in text(await open_puzzle(world, world.bob))
    await world.wait(2 * DAY)
    assert "has closed" in private(await world.click(world.carol, theirs, 0))


async def test_three_misses_end_it_wherever_and_however_it_is_opened(world):
    await go_to(world, 0)
    first = await open_puzzle(world)
    wrong = [cell for cell, verdict in verdicts(world, world.alice).items() if not verdict]
    (answer,) = set(verdicts(world, world.alice)) - set(wrong)
    for cell in (wrong[0], wrong[0], wrong[1]):
        await play(world, world.alice, first, cell)
    await world.restart()
    second = await open_puzzle(world)
    assert "Tries left: 1" in text(second)
    await play(world, world.alice, second, wrong[2])
    await play(world, world.alice, first, answer)
    for message in (first, second):
        assert face(cells(message)[answer]) == "1"
        assert ("🟥🟥🟥 · streak 0" in text(message), "Solvers" in text(message)) == (True, False)


async def test_a_failure_at_move_2_shows_the_whole_line_and_the_tried_cells(world):
    store_todays(world, Puzzle(5, bytes([1, 23, 2, 3, 10, 17, 5, 18]), 2, 15))
    message = await open_puzzle(world)
    assert "Get 4 in a row." in text(message)
    ((first, verdict),) = (each for each in verdicts(world, world.alice).items() if each[1])
    await play(world, world.alice, message, first)
    last = min(c for c, v in verdicts(world, world.alice).items() if v and v.reply is None)
    (tried,) = await miss(world, world.alice, message, 1)
    assert [at for at, cell in enumerate(cells(message)) if face(cell) == "🚫"] == [tried]
    wrong, line = await miss(world, world.alice, message), [first, verdict.reply, last]
    assert [face(cells(message)[cell]) for cell in line + wrong] == [*"112🚫🚫🚫"]
    (written,) = (row for row in text(message).splitlines() if row.startswith("**1.**"))
    assert [int(name) - 1 for name in re.findall(r"\s(\d+)", written)] == line


async def test_ultimate_marks_tried_cells_and_the_line_in_its_grid(world):
    await go_to(world, 1)
    message = (await world.slash(world.alice, "ttt puzzle", world.mute_channel())).response
    assert "Win three small boards in a row." in text(message)
    await miss(world, world.alice, message, 1)
    (grid,) = re.findall(r"(?s)moves\.\*\*\n(.*)\n🚫 That", text(message))
    assert (grid.count("🚫"), [face(cell) for cell in cells(message)].count("🚫")) == (1, 1)
    await miss(world, world.alice, message)
    assert re.findall(r"(\d)\ufe0f\u20e3", text(message)) in (["1", "2"], ["2", "1"])


async def test_erasing_gives_no_try_back_and_keeps_nothing_once_the_puzzle_closes(world):
    await go_to(world, 0)
    for who, misses in ((world.alice, 3), (world.bob, 2), (world.carol, 0)):
        await miss(world, who, await open_puzzle(world, who), misses)
        await world.erase(who)
    assert "Tries left: 1" in text(await open_puzzle(world, world.bob))
    assert "🟥🟥🟩🟩" in text(await solve(world, world.bob))
    assert "🟥🟥🟥 · streak 0" in text(await open_puzzle(world))
    await world.erase(world.alice)
    await world.wait(DAY)
    yesterdays = await world.click(world.alice, await open_puzzle(world), YESTERDAYS)
    assert "No tries left" in text(yesterdays.response)
    assert world.sql("SELECT misses FROM spent_tries ORDER BY misses") == [(2,), (3,)]
    await world.wait(DAY)
    assert world.sql("SELECT * FROM spent_tries") == []


async def test_monday_morning_and_tuesday_evening_in_california_keep_a_streak(world):
    await go_to(world, 0)
    await world.wait(17 * HOUR - world.now() % DAY)
    await solve(world, world.alice)
    await world.wait(33 * HOUR)
    assert "streak 1" in await world.ask(world.alice, "ttt stats")
    wednesdays = await solve(world, world.alice)
    assert "still counts for your streak" in text(wednesdays)
    tuesdays = (await world.click(world.alice, wednesdays, YESTERDAYS)).response
    await solve(world, world.alice, message=tuesdays)
    assert ("streak 3" in text(tuesdays), labels(tuesdays)) == (True, ["Post here", "Hide my name"])
    assert f"<t:{(world.now() // DAY + 1) * DAY}:R>" in text(tuesdays)


async def test_finishing_after_midnight_offers_todays(world):
    await go_to(world, 0)
    message = await open_puzzle(world)
    await world.wait(DAY)
    await solve(world, world.alice, message=message)
    assert ("streak 1" in text(message), "The next puzzle" in text(message)) == (True, False)
    todays = (await world.click(world.alice, message, "Play today's puzzle")).response
    assert (game_id(todays), YESTERDAYS in labels(todays)) == (world.now() // DAY, False)


@pytest.mark.one_database  # The clock's leaps would time out a query that is under way.
async def test_a_puzzle_that_outlasts_the_limit_on_the_ais_jobs_is_kept(world):
    def slowly(day):
        since = world.now()
        world.linger(until=lambda: world.requests("POST", "/interactions/"))  # It is deferred.
        world.linger(until=lambda: world.now() > since + 2 * JOB_TIMEOUT, step=5)
        return puzzle_for(day)

    await go_to(world, 0)
    with patch("bot.features.puzzles.daily.service.puzzle_for", side_effect=slowly) as make:
        await world.slash(world.alice, "ttt puzzle")
        assert "Tries left: 3" in text(await open_puzzle(world, world.bob))
    assert make.call_count == 1


@pytest.mark.parametrize("on_a_click", [False, True])
async def test_marks_that_discord_refuses_are_dropped(world, on_a_click):
    await go_to(world, 0)
    await world.configure(x_mark="🐱")
    message = await open_puzzle(world)
    assert "🐱" in map(face, cells(message))
    world.env.inject_error("POST", "/interactions/*", status=400, code=50035)
    if on_a_click:
        await miss(world, world.alice, message, 1)
    else:
        message = await open_puzzle(world)
    assert f"Tries left: {3 - on_a_click}" in text(message)
    assert "X" in map(face, cells(message))
    assert "❌ 🔵" in await world.configure()


async def test_three_days_of_puzzles_count_in_stats_and_status(world):
    await go_to(world, 0)
    await miss(world, world.alice, await open_puzzle(world))
    for _ in range(2):
        await world.wait(DAY)
        await solve(world, world.alice)
    own = await world.ask(world.alice, "ttt stats")
    assert ("2 solved, 1 failed · streak 2 (best 2)" in own, "No finished" in own) == (True, False)
    seen = await world.ask(world.bob, "ttt stats", member=world.alice)
    assert seen.endswith("2 solved, 1 failed · streak 2 (best 2)")
    assert "so far**\n1 active: 1 new," in await world.ask(world.admin, "ttt-admin status")
    await world.wait(7 * DAY)
    await world.beat(world.alice, world.bob)
    status = await world.ask(world.admin, "ttt-admin status")
    assert "so far**\n2 active: 1 new, 1 returning" in status


async def test_a_stored_puzzle_stands_and_a_slower_win_in_it_is_accepted(world):
    store_todays(world, Puzzle(5, bytes([6, 0, 7, 4, 16, 24]), 2, 8))
    assert "🟨" in text(await solve(world, world.alice, choose=max))


@pytest.mark.parametrize(
    ("solved", "failed", "streak"),
    [
        ({8, 9}, (), (2, 2)),
        ({8, 9}, {10}, (0, 2)),
        ({7, 8}, (), (2, 2)),
        ({7, 8}, {9}, (0, 2)),
        ({6, 7}, (), (0, 2)),
        ({1, 2, 3, 10}, (), (1, 3)),
    ],
)
def test_a_streak_stands_until_a_puzzle_is_failed_or_closes(solved, failed, streak):
    assert streak_of({day: day in solved for day in (*solved, *failed)}, 10) == streak


async def test_a_barred_member_gets_no_puzzle(world):
    await world.act_on(world.alice, "Bar")
    assert "barred" in await world.ask(world.alice, "ttt puzzle")


async def test_two_processes_serve_the_puzzle_that_was_stored_first(both, monkeypatch):
    monkeypatch.setattr(
        "bot.features.puzzles.daily.service.puzzle_for", lambda _: Puzzle(5, b"\0", 2, next(IDS))
    )
    each = [app.part(DailyPuzzles) for app in both]
    cards = await asyncio.gather(*(one.open(request(ALICE), one.today) for one in each))
    assert cards[0].puzzle == cards[1].puzzle


async def test_a_servers_solvers_go_with_the_rest_of_its_data(world):
    world.sql("INSERT INTO memberships VALUES (5, 0)")
    world.sql("INSERT INTO solvers VALUES (5, 1, 1, 1, 1)")
    await world.restart()
    assert world.sql("SELECT * FROM solvers") == []


async def test_doctor_finds_a_puzzle_and_an_attempt_that_cannot_be_played(world):
    world.sql("INSERT INTO puzzles VALUES (1, 5, ?, 2, 9), (2, 5, ?, 2, 9)", b"\1\1", b"\1")
    world.sql(
        "INSERT INTO attempts (user_id, day, moves, moves_left, trail, missed)"
        " VALUES (7, 2, ?, 2, '', ?)",
        *(b"\1\1", b""),
    )
    assert await world.app.damaged_rows(mend=True) == ["puzzles row 1", "attempts row 7/2"]
    assert await world.app.damaged_rows(mend=False) == []
    assert world.sql("SELECT day FROM puzzles") == [(2,)]

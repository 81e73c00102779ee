import asyncio
import random
from itertools import permutations
from unittest.mock import Mock

import pytest

from bot.features.apprentice import queue, service
from engine import Decision, SelfPlayLog
from engine.variants.three.apprentice.model import Knowledge
from engine.variants.three.apprentice.strength import Strength, measure
from tests.messages import button_id, free_cells, labels, position, text
from tests.released import open_released_world
from tests.world import play_perfectly, private


async def beat_it(world, who=None):
    """It loses to the top row, whatever it has learned."""
    who = who or world.alice
    world.script_ai(3, 4)
    board = await world.start(who, level="apprentice")
    for cell in (0, 1, 2):
        await world.click(who, board, cell)
    world.stop_scripting()
    return board


async def card(world, who=None, where=None, **options):
    return (await world.slash(who or world.alice, "ttt apprentice", where, **options)).response


async def test_it_says_what_it_learned_and_keeps_that_through_a_restart(world):
    assert "knows only the rules" in text(await card(world))
    assert "Cell 4 (row 2, column 1) loses at move 2" in text(await beat_it(world))
    await world.restart()
    assert "loses at move 2" in text(await beat_it(world, world.bob))
    shown = text(await card(world))
    assert ("2 games old" in shown, f"<@{world.bob.id}>" in shown) == (True, False)
    assert f"<@{world.alice.id}> · 1 lesson" in shown

    board = await world.start(level="apprentice")
    world.sql("UPDATE games SET moves = x'0003' WHERE ending IS NULL")
    await world.click(world.alice, board, 8)  # The board is out of date, so this only redraws it.
    await world.click(world.alice, board, 1)
    assert position(board)[4] == "."
    why = private(await world.click(world.alice, board, "Why?"))
    assert "🚫 **5** · allows a forced loss" in why


@pytest.mark.one_database
async def test_its_lesson_and_the_review_blame_the_same_move(world):
    world.script_ai(4, 0, 1)
    board = await world.start(level="apprentice")
    for cell in (2, 6, 8, 7):
        await world.click(world.alice, board, cell)
    assert "Cell 1 (row 1, column 1) loses at move 4; I'll try something else" in text(board)
    assert "Move 4" in private(await world.click(world.alice, board, "Review"))


@pytest.mark.one_database
async def test_a_move_that_was_taken_back_is_not_learned(world):
    world.script_ai(8, 3, 4)
    board = await world.start(level="apprentice")
    for press in (5, "Undo", 0, 1, 2):
        await world.click(world.alice, board, press)
    assert "Cell 4 (row 2, column 1) loses at move 2" in text(board)
    assert world.sql("SELECT log FROM apprentices") == [
        (SelfPlayLog.from_games([[0, 3, 1, 4, 2]]).pack(),)
    ]


@pytest.mark.one_database
async def test_why_names_the_line_that_it_keeps_out_of(world):
    await beat_it(world)
    board = await world.start(level="apprentice")
    await world.click(world.alice, board, 8)
    why = private(await world.click(world.alice, board, "Why?"))
    assert "🚫 **6, 8** · leads into a line that has lost" in why


@pytest.mark.one_database
async def test_why_says_when_it_passed_over_the_highest_score(world):
    await beat_it(world)
    trials = []
    for _ in range(5):
        board = await world.start(level="apprentice", first="ai")
        why = private(await world.click(world.alice, board, "Why?"))
        ((stored,),) = world.sql("SELECT reasoning FROM games ORDER BY id DESC LIMIT 1")
        decision = Decision.from_json(stored)
        trials.append(any((c.score or 0) > decision.chosen.score for c in decision.candidates))
        assert ("a lower score" in why, "took the highest" in why) == (trials[-1], not trials[-1])
        await world.resign(world.alice, board)
    assert any(trials)


async def test_each_server_and_each_dm_has_its_own(world):
    other = world.env.create_guild("other")
    await beat_it(world)
    there = (world.member("x", guild=other), other.create_text_channel("c"))
    assert "knows only the rules" in text(await card(world, *there))
    for person in (world.alice, world.bob):
        assert "knows only the rules" in text((await person.user.slash("ttt apprentice")).response)
        await world.play_out(
            person.user, (await person.user.slash("tictactoe", level="apprentice")).response
        )
        shown = text((await person.user.slash("ttt apprentice", name="Mine")).response)
        assert ("Mine (Apprentice)" in shown, "1 game old" in shown) == (True, True)


async def test_a_game_that_is_not_played_out_teaches_nothing(world):
    resigned, idle = [await world.start(level="apprentice") for _ in range(2)]
    for board in (resigned, idle):
        await world.click(world.alice, board, 4)
    await world.resign(world.alice, resigned)
    await world.wait(25 * 3600)
    assert all("learned nothing" in text(board) for board in (resigned, idle))
    assert world.sql("SELECT * FROM apprentices") == []


async def test_two_games_that_end_together_both_teach(world):
    world.script_ai(3, 4, 6, 7)
    boards = {}
    for who in (world.alice, world.bob):
        boards[who] = board = await world.start(who, level="apprentice")
        for cell in (0, 1):
            await world.click(who, board, cell)
    async with world.together():
        for who, board in boards.items():
            await who.click(board, custom_id=button_id(board, 2))
    assert world.sql("SELECT age FROM apprentice_strengths ORDER BY age") == [(1,), (2,)]
    assert all("loses at move 2" in text(board) for board in boards.values())


async def test_a_crowd_that_ends_its_games_together_costs_one_lesson_each(world, monkeypatch):
    monkeypatch.setattr(queue, "LONGEST_WAIT_FOR_SAVE", 60)
    monkeypatch.setattr(service, "study", study := Mock(wraps=service.study))
    boards = {}
    for number, replies in zip(range(30), permutations(range(3, 9), 2), strict=True):
        who = world.member(f"pupil{number}")
        boards[who] = await world.start(who, level="apprentice")
        world.script_ai(*replies)
        for cell in (0, 1):
            await world.click(who, boards[who], cell)
    async with world.together():
        for who, board in boards.items():
            await who.click(board, custom_id=button_id(board, 2))
    assert (study.call_count, world.sql("SELECT age FROM apprentices")) == (30, [(30,)])
    assert world.endings() == ["line"] * 30


async def test_a_lesson_that_fails_or_is_never_saved_lets_the_next_one_start(monkeypatch):
    monkeypatch.setattr(queue, "LONGEST_WAIT_FOR_SAVE", 0)
    lessons = queue.LessonQueue()
    async with asyncio.timeout(30):
        with pytest.raises(ZeroDivisionError):
            async with lessons.turn(1):
                raise ZeroDivisionError
        for _ in range(2):
            async with lessons.turn(1), lessons.turn(2):
                pass


async def test_it_grows_stronger_and_passes_milestones(world):
    rng = random.Random(1)
    for first in ("me", "ai") * 12:
        board = await world.start(level="apprentice", first=first)
        await play_perfectly(world, world.alice, board, rng)
    shown = await card(world)
    assert "✅ Draws half its games with a perfect player · <t:" in text(shown)
    assert len(shown.attachments) == 1


async def test_a_milestone_is_announced_once_and_stays_with_its_date_until_a_reset(
    world, monkeypatch
):
    async def announced(holds):
        monkeypatch.setattr(service, "measure", lambda *_: Strength(0.5, holds, 0.1))
        return text(await beat_it(world)).count("New milestone: Draws half its games")

    assert [await announced(holds) for holds in (0.4, 0.6)] == [0, 1]
    ((at,),) = world.sql("SELECT max(ended_at) FROM games")
    await world.wait(25 * 3600)
    assert [await announced(holds) for holds in (0.7, 0.3, 0.6, 0.3)] == [0] * 4
    shown = await card(world, world.admin)
    assert f"✅ Draws half its games with a perfect player · <t:{at}:d>" in text(shown)
    assert (text(shown).count("✅"), "perfect player: **30%**" in text(shown)) == (1, True)
    for _ in range(2):
        await world.click(world.admin, shown, "Start afresh")
    assert ("✅" in text(shown), await announced(0.6)) == (False, 1)


async def test_one_from_format_9_keeps_all_that_it_had(tmp_path, database_url, request):
    postgres = database_url and request.getfixturevalue("empty_postgres")
    async with open_released_world(tmp_path, "format-9-in-play.sql", postgres=postgres) as (
        world,
        _,
    ):
        shown = text(await card(world))
        assert all(part in shown for part in ("Zoë", "1 game old", "1 lesson"))
        assert "✅ Draws 9 in 10 with a perfect player · game 1\n⬜ Cannot" in shown
        ((log,),) = world.sql("SELECT log FROM apprentices")
        today = measure(Knowledge(SelfPlayLog.unpack(log, 3)), "auto").holds_perfect
        assert f"perfect player: **{100 * today:.0f}" in shown
        assert "New milestone: Draws" not in text(await beat_it(world))
        (then,), _ = world.sql("SELECT holds_perfect FROM apprentice_strengths ORDER BY age")
        assert then == pytest.approx(0.9127, abs=1e-4)


async def test_it_can_be_posted_and_played_from_there_by_anyone(world):
    await beat_it(world)
    own = await card(world, world.admin)
    posted = (await world.click(world.admin, own, "Post here")).response
    assert "already" in private(await world.click(world.admin, own, "Post here"))
    assert (posted.ephemeral, labels(posted), world.pinged()) == (False, ["Play it"], [])
    board = (await world.click(world.bob, posted, "Play it")).response
    assert (f"<@{world.bob.id}>" in text(board), "(Apprentice)" in text(board)) == (True, True)
    await world.configure(channel=world.guild.create_text_channel("games"))
    outside = (await world.click(world.alice, await card(world), "Post here")).response
    assert "games are played in" in private(await world.click(world.bob, outside, "Play it"))
    await world.act_on(world.alice, "Bar")
    assert "barred" in private(await world.click(world.alice, await card(world), "Post here"))


@pytest.mark.one_database
async def test_only_admins_name_it_and_a_name_stays_text(world):
    assert "Manage Server" in text(await card(world, name="Pip"))
    for name in ("@everyone", "[a](https://b.c)", "**Pip**", "discord.gg/x", "...", "a\u202eb"):
        assert "Nothing was changed" in text(await card(world, world.admin, name=name))
    assert "Dr. O'Пип (Apprentice)" in text(await card(world, world.admin, name=" Dr.  O'Пип "))
    board = await beat_it(world)
    assert "Dr. O'Пип (Apprentice)" in text(board)
    assert "Пип" in text((await world.click(world.alice, board, "Rematch")).response)


async def test_only_admins_start_it_afresh_and_they_are_asked_first(world):
    await beat_it(world)
    mine = await card(world)
    assert "Start afresh" not in labels(mine)
    assert "Manage Server" in private(await world.press(world.alice, mine, "ttt:1:reset:0:0:0"))
    shown, under_way = await card(world, world.admin), await world.start(level="apprentice")
    for label in ("Start afresh", "Keep it"):
        await world.click(world.admin, shown, label)
    assert "1 game old" in text(shown)
    for label in ("Start afresh", "Start afresh"):
        await world.click(world.admin, shown, label)
    assert ("knows only the rules" in text(shown), "taught" in text(shown)) == (True, False)
    await world.play_out(world.alice, under_way)
    assert "1 game old" in text(await card(world))


async def test_an_erase_takes_the_teacher_away_and_leaves_the_lesson(world):
    await beat_it(world)
    await world.press(world.alice, await card(world), "ttt:1:erased:0:0:0")
    assert world.sql("SELECT * FROM teachers") == []
    await beat_it(world, world.bob)
    assert world.sql("SELECT * FROM teachers") == []  # It knew that game already.


async def test_an_erase_removes_a_dms_apprentice_even_one_that_was_only_named(world):
    for person in (world.alice, world.bob):
        shown = (await person.user.slash("ttt apprentice", name=person.name)).response
        assert "lesson" not in text(shown)
    await world.press(world.alice, await card(world), "ttt:1:erased:0:0:0")
    assert world.sql("SELECT name FROM apprentices") == [("bob",)]


async def test_a_damaged_log_starts_afresh_and_5x5_has_no_apprentice(world):
    await beat_it(world)
    world.sql("UPDATE apprentices SET log = x'00'")
    assert "loses at move 2" in text(await beat_it(world))
    assert "3×3 only" in await world.ask(world.alice, "tictactoe", level="apprentice", board="5x5")
    await world.configure(level="apprentice")
    assert len(free_cells(await world.start(board="5x5"))) == 25


async def test_doctor_starts_one_afresh_whose_log_cannot_be_read(world):
    await beat_it(world)
    world.sql("UPDATE apprentices SET log = ?", b"nonsense")
    world.sql("INSERT INTO apprentice_milestones VALUES (?, 'holds_half', 1, 1, 1)", world.guild.id)
    assert await world.app.damaged_rows(mend=True) == [f"apprentices row {world.guild.id}"]
    assert await world.app.damaged_rows(mend=False) == []
    for table in ("apprentice_strengths", "apprentice_milestones"):
        assert world.sql(f"SELECT * FROM {table}") == []

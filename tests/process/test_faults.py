import asyncio
import signal
import sqlite3
import sys
from contextlib import closing
from functools import partial

import psutil
import pytest

from bot.chat.limits import MOST_AT_ONCE
from tests.messages import button_id, position, text
from tests.process.actions import ALICE, BOB, click, new_board
from tests.standin import payloads
from tests.standin.chaos import kill_at_random
from tests.standin.faults import failing, failing_after_it_worked, once, rate_limit, reset
from tests.standin.process import until


async def shell(bot, *arguments):
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "bot", *arguments, cwd=bot.folder, stdout=asyncio.subprocess.DEVNULL
    )
    return await child.wait()


async def test_kills_at_random_moments_lose_nothing(discord, bot):
    counts = await kill_at_random(discord, bot, kills=4, seed=1)
    assert counts["finished games"] > 0


async def test_rate_limits_server_errors_and_resets_cost_only_time(discord, bot):
    await bot.start()
    for fault in (rate_limit(0.2), failing(502), failing_after_it_worked, reset):
        once(discord, "callback", fault)
        board = await new_board(discord)
        await until(lambda b=board: bot.sql("SELECT 1 FROM games WHERE message_id = ?", b.id))
        once(discord, "callback", fault)
        clicked = await click(discord, board, 0)
        assert (position(board), clicked.notices) == ("X...O....", [])
    assert await bot.stop() == 0
    assert "ERROR" not in bot.output


async def test_an_answer_that_never_arrives_is_made_good_by_the_queue(discord, bot):
    await bot.start()
    board = await new_board(discord)
    expired = await discord.click(ALICE, board, button_id(board, 0))
    del discord.exchanges[expired.id]  # Its token is worth nothing from here on.
    await until(lambda: position(board) == "X...O....")
    assert not any(word in bot.output for word in ("secret", "Traceback"))


async def test_an_edit_that_is_overtaken_does_not_stay(discord, bot):
    await bot.start()
    board = await new_board(discord, opponent=BOB)
    await click(discord, board, "Accept", BOB)
    held = asyncio.Event()

    async def overtaken(request, handler):
        held.set()
        await until(lambda: "O" in position(board))
        return await handler(request)

    once(discord, "callback", overtaken)
    first = await discord.click(ALICE, board, button_id(board, 0))
    await held.wait()
    await click(discord, board, 4, BOB)  # His board was behind, so this only redraws it.
    await click(discord, board, 4, BOB)
    await first.done()
    await until(lambda: position(board) == "X...O....")


async def test_a_dropped_gateway_resumes(discord, bot):
    await bot.start()
    board = await new_board(discord)
    await discord.gateway.drop()
    await until(lambda: discord.gateway.resumes)
    await click(discord, board, 0)
    assert position(board) == "X...O...."


async def test_a_locked_database_gets_a_message_and_then_recovers(discord, bot):
    await bot.start()
    board = await new_board(discord)
    await until(lambda: bot.sql("SELECT count(message_id) FROM games") == [(1,)])
    with closing(sqlite3.connect(bot.database)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        clicked, started = await asyncio.gather(
            click(discord, board, 0), (await discord.command(BOB)).done()
        )
        await until(lambda: clicked.notices and started.notices)
    assert all("games are safe" in text(each.notices[0]) for each in (clicked, started))
    await click(discord, board, 0)
    assert position(board) == "X...O...."


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux's prlimit")
async def test_a_full_disk_gets_a_message_and_then_recovers(discord, bot):
    await bot.start()
    board = await new_board(discord)
    await until(lambda: bot.sql("SELECT count(message_id) FROM games") == [(1,)])
    process = psutil.Process(bot.child.pid)
    roomy = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (20_000, roomy[1]))  # No file may grow past this.
    assert "games are safe" in text((await click(discord, board, 0)).notices[0])
    retrain = await discord.command(payloads.OWNER, "ttt-admin retrain")
    # Grading runs at low priority, so it waits while other tests use the CPU.
    await until(lambda: retrain.message and "old log stays" in text(retrain.message), within=90)
    process.rlimit(psutil.RLIMIT_FSIZE, roomy)
    await click(discord, board, 0)
    assert position(board) == "X...O...."
    assert bot.sql("PRAGMA integrity_check") == [("ok",)]
    assert "free space" in bot.output


async def test_an_ai_that_raises_or_stalls_holds_up_no_duel_and_recovers(discord, bot):
    bot.module = "tests.standin.faulty_ai"
    await bot.start()
    board = await new_board(discord)
    (bot.folder / "raise").touch()
    clicked = await click(discord, board, 0)
    await until(lambda: clicked.notices)
    assert "Your game is saved" in text(clicked.notices[0])
    assert position(board) == "X........"

    (bot.folder / "raise").replace(bot.folder / "stall")
    await click(discord, board, 0)
    assert "thinking" in text(board)
    duel = await new_board(discord, BOB, opponent=ALICE)
    await click(discord, duel, "Accept")
    assert position(duel) == "." * 9

    (bot.folder / "stall").unlink()
    await until(lambda: position(board) == "X...O....")


async def test_a_flood_slows_its_sender_and_a_stampede_is_told_that_it_is_busy(discord, bot):
    await bot.start()
    asked = [await discord.command(person, "ttt help") for person in [ALICE] * 100 + [BOB]]
    *flood, bobs = [text((await exchange.done()).message) for exchange in asked]
    assert sum("too fast" in answer for answer in flood) >= 60
    assert "Tic-tac-toe" in bobs

    with closing(sqlite3.connect(bot.database)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")  # Nobody can leave, so the places fill up.
        crowd = [await discord.command(100 + n) for n in range(MOST_AT_ONCE + 1)]
        assert "too busy" in text((await crowd[-1].done()).message)
    await until(lambda: bot.sql("SELECT count(*) FROM games") == [(MOST_AT_ONCE,)])
    await until(lambda: bot.sql("SELECT count(message_id) > 9 FROM games") == [(1,)])
    for _ in range(20):  # The crowd gives its places back only as its last saves go through.
        board = await new_board(discord, BOB)
        await until(partial(text, board))  # Behind such a crowd, the answer may have been deferred.
        if "try again" not in text(board):
            break
        await asyncio.sleep(1)
    assert position(board) == "." * 9, text(board)


async def test_a_backup_of_a_running_bot_restores_after_a_kill(discord, bot):
    await bot.start()
    board = await new_board(discord)
    await click(discord, board, 0)
    assert await shell(bot, "doctor", "--live") == 0
    assert await shell(bot, "backup", "saved.db") == 0
    (question,) = (await click(discord, board, "Resign")).notices
    await click(discord, question, "Resign")
    await until(lambda: "resigned" in text(board))
    assert await shell(bot, "backup", "--restore", "saved.db") == 1
    await bot.stop(signal.SIGKILL)
    assert await shell(bot, "backup", "--restore", "saved.db") == 0
    await bot.start()
    await until(lambda: "to move" in text(board))
    await click(discord, board, 8)
    assert position(board).count(".") == 5

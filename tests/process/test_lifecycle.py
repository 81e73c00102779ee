import signal

import psutil

from tests.messages import position, text
from tests.process.actions import click, new_board
from tests.standin import payloads
from tests.standin.process import BotProcess, until
from tests.standin.server import TOKEN


async def test_a_first_launch_sets_itself_up_and_sigterm_stops_it(discord, cold_bot):
    cold_bot.settings["TTT_LOG_LEVEL"] = "debug"
    await cold_bot.start()
    assert {"tictactoe", "ttt-admin"} <= {command["name"] for command in discord.commands}
    await click(discord, await new_board(discord), 4)
    assert await cold_bot.stop() == 0
    assert "Playing random games" in cold_bot.output
    assert f"oauth2/authorize?client_id={payloads.APPLICATION}" in cold_bot.output
    assert not any(word in cold_bot.output for word in (TOKEN, "Traceback", "ERROR"))
    assert not cold_bot.database.with_name(cold_bot.database.name + "-wal").exists()


async def test_a_kill_between_the_two_moves_loses_neither(discord, bot):
    await bot.start()
    board = await new_board(discord)
    await click(discord, board, "Resign", user=8)
    await bot.stop(signal.SIGKILL)
    bot.sql("UPDATE games SET moves = x'08', revision = revision + 1")
    await bot.start()
    await until(lambda: position(board) == "....O...X")  # The AI answers by itself.
    await click(discord, board, 0)
    assert position(board).count(".") == 5
    assert bot.output.count("Playing random games") == 1


async def test_stopping_or_killing_a_retrain_leaves_the_old_log(discord, bot):
    for how, code in ((signal.SIGKILL, -9), (signal.SIGTERM, 0)):
        await bot.start()
        retrain = await discord.command(payloads.OWNER, "ttt-admin retrain", games=2_000_000)
        await retrain.done()
        assert await bot.stop(how) == code
        assert bot.sql("SELECT x_wins + o_wins + draws FROM logs") == [(50_000,)]
    assert "restarting" in text(retrain.message)


async def test_a_rejected_token_is_one_line(bot):
    bot.settings["DISCORD_TOKEN"] = "a.wrong.token"
    await bot.launch()
    assert await bot.exit_code() == 1
    assert bot.output.splitlines()[-1].startswith("Error: Discord rejected DISCORD_TOKEN")
    assert not any(word in bot.output for word in ("a.wrong.token", "Traceback"))


async def test_a_second_bot_on_the_same_data_is_refused(discord, bot, tmp_path):
    await bot.start()
    async with BotProcess(discord, tmp_path) as second:
        await second.launch()
        assert await second.exit_code() == 1
    assert "Stop it first" in bot.output


async def test_ultimate_plays_in_the_real_process_and_only_then_loads_numba(discord, cold_bot):
    def has_numba():
        return any(
            "llvmlite" in part.path for part in psutil.Process(cold_bot.child.pid).memory_maps()
        )

    await cold_bot.start()
    await click(discord, await new_board(discord), 0)
    assert not has_numba()
    board = await new_board(discord, board="ultimate", level="hard", first="ai")
    await until(lambda: "Last move" in text(board), within=90)
    assert has_numba()
    assert await cold_bot.stop() == 0

"""Sixteen people play a whole tournament on the real process, which is killed three times."""

import asyncio
import random
import signal
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import takewhile

import pytest

from tests.messages import button_id, cells, free_cells, labels, text
from tests.standin import payloads
from tests.standin.chaos import check_after_kill
from tests.standin.process import until

PEOPLE = range(100, 116)
PLAYED = "SELECT coalesce(sum(length(moves)), 0) >= ? FROM games"


@cache
def text_of_edit(message, edit):
    """Sixteen people read the whole chat ten times a second, and most of it never changes."""
    return text(message.history[edit][1])


async def play(discord, message, me, rng):
    """They know only what the chat shows them, and press again if nothing happens."""
    while True:
        await asyncio.sleep(0.1)
        chat = reversed(discord.messages.values())
        mine = [m for m in chat if f"<@{me}>" in text_of_edit(m, len(m.history) - 1)]
        board = next((m for m in mine if cells(m)), None)
        if board and free_cells(board):
            is_my_turn = f"<@{me}> to move" in text(board)
            press = is_my_turn and (board, rng.choice(free_cells(board)))
        else:
            since_last_game = takewhile(lambda m: not cells(m), mine)
            is_due = any("Open my game" in labels(m) for m in since_last_game)
            press = is_due and (message, "Open my game")
        if press:
            with suppress(TimeoutError):
                click = await discord.click(me, press[0], button_id(*press))
                await click.done(within=3)
                await asyncio.sleep(0.5 if click.notices else 0)


@pytest.mark.timeout(240)
async def test_sixteen_people_get_a_champion_through_kills(discord, bot):
    rng = random.Random(1)
    await bot.start()
    posted = await discord.command(payloads.OWNER, "ttt-admin tournament", board="3x3", clock=600)
    message = (await posted.done()).message
    await until(lambda: labels(message))
    for join in [await discord.click(me, message, button_id(message, "Join")) for me in PEOPLE]:
        await join.done()
    start = button_id(message, "Manage").replace("manage", "startnow")
    card = await (await discord.click(payloads.OWNER, message, button_id(message, "Manage"))).done()
    await (await discord.click(payloads.OWNER, card.notices[0], start)).done()
    for moves in (5, 100, 200):
        crowd = [asyncio.create_task(play(discord, message, me, rng)) for me in PEOPLE]
        await until(lambda n=moves: bot.sql(PLAYED, n)[0][0], within=60, every=0.05)
        await bot.stop(signal.SIGKILL)
        for task in crowd:
            task.cancel()
        check_after_kill(discord, bot)
        await bot.start()
    crowd = [asyncio.create_task(play(discord, message, me, rng)) for me in PEOPLE]
    await until(lambda: "🥇" in text(message), within=60)
    for task in crowd:
        task.cancel()

    games = bot.sql("SELECT x_id, o_id, winner FROM games WHERE ending IN ('line', 'draw')")
    assert len({frozenset(game[:2]) for game in games}) == len(games) == 32
    points = Counter()
    for x, o, winner in games:
        points[x] += (x_score := {"X": 1, "O": 0, None: 0.5}[winner])
        points[o] += 1 - x_score
    shown = [points[me] for me in PEOPLE if f" u{me} · **{points[me]:g}**" in text(message)]
    assert sorted(shown) == sorted(points.values())[-8:]
    champions = [me for me in PEOPLE if f"🥇 u{me} " in text(message)]
    assert {points[me] for me in champions} == {max(points.values())}
    assert set(discord.pings) == set(PEOPLE)
    check_after_kill(discord, bot)
    assert "Traceback" not in bot.output, bot.output

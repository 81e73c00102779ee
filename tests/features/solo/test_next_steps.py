import random

import pytest

from engine.variants import BY_KEY
from tests.messages import cells, labels, text
from tests.world import play_perfectly


async def test_a_draw_with_master_is_the_best_possible_and_leads_on_at_ones_own_level(world):
    board = await world.start(level="master")
    await play_perfectly(world, world.alice, board, random.Random(1))
    assert "best possible" in text(board)
    pupil = (await world.click(world.alice, board, "Play Apprentice")).response
    large = (await world.click(world.bob, board, "Play 5×5")).response
    assert ("(Apprentice)" in text(pupil), len(cells(large))) == (True, 25)
    assert f"<@{world.bob.id}>" in text(large)
    assert ("Try 5×5" in text(board), "(Auto 500)" in text(large)) == (True, True)


async def test_auto_goes_no_higher_than_master_and_then_leads_on(world):
    world.sql("INSERT INTO ai_ratings VALUES (?, 3, 3000, 9, 9, '')", world.alice.id)
    board = await world.start()
    await play_perfectly(world, world.alice, board, random.Random(1))
    assert f"(Auto {BY_KEY['3x3'].ratings['master']})" in text(board)
    assert "You held Master" in text(board)


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("level", "offered"),
    [
        ("auto", []),
        ("easy", ["Play Auto"]),
        ("medium", ["Play Easy"]),
        ("master", ["Play Hard"]),
        ("classic", ["Play Easy"]),
        ("apprentice", []),
    ],
)
async def test_a_loss_offers_nothing_harder(world, level, offered):
    board = await world.start(level=level)
    await world.resign(world.alice, board)
    assert [label for label in labels(board) if label.startswith("Play")] == offered


@pytest.mark.parametrize(("level", "offered"), [("easy", "Medium"), ("hard", "Master")])
async def test_a_win_offers_the_next_level(world, level, offered):
    world.script_ai(3, 4)
    board = await world.start(level=level)
    await world.play_out(world.alice, board)
    assert ("best possible" in text(board), labels(board)[-3]) == (False, f"Play {offered}")


async def test_a_double_tap_on_play_starts_one_game(world):
    board = await world.start(level="master")
    await world.resign(world.alice, board)
    for _ in range(2):
        await world.click(world.alice, board, "Play Hard")
    assert world.endings() == ["resigned", None]

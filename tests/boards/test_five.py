import threading

import pytest

from bot.ai import moves
from engine import Board, SelfPlayLog
from tests.features.history.figures import ai_figures
from tests.messages import button_id, labels, position, text
from tests.world import private


@pytest.mark.one_database
async def test_a_whole_game_with_why_hint_and_review(world):
    await world.click(world.alice, await world.start(), 0)
    assert world.sql("SELECT variant_id FROM logs") == [(3,)]

    board = await world.start(board="5x5", level="master")
    await world.click(world.alice, board, 0)
    assert (len(position(board)), labels(board)) == (25, ["Hint", "Why?", "Resign", "Undo"])
    assert "4 in a row" in text(board)
    why = private(await world.click(world.alice, board, "Why?"))
    assert "score 0." in why
    hint = private(await world.click(world.alice, board, "Hint")).splitlines()
    assert hint[2:] == ["It keeps the draw. No move wins against best play."]
    await world.restart()
    await world.play_out(world.alice, board)
    assert Board.parse(position(board)).winner == "O"
    assert "loses against best play" in private(await world.click(world.alice, board, "Review"))
    assert "**5×5**" in await world.ask(world.alice, "ttt stats")


async def test_a_duel_is_ranked_on_its_own_board(world):
    board = await world.duel(board="5x5")
    for who, cell in zip([world.alice, world.bob] * 4, [6, 0, 12, 1, 18, 2, 24], strict=False):
        await world.click(who, board, cell)
    assert f"{world.alice.mention} won" in text(board)
    assert "alice" in await world.ask(world.bob, "ttt leaderboard", board="5x5")
    assert "No rated duels" in await world.ask(world.bob, "ttt leaderboard")


@pytest.mark.one_database
async def test_classic_is_for_3x3_only(world):
    assert "3×3 only" in await world.ask(world.alice, "tictactoe", board="5x5", level="classic")
    await world.configure(level="classic")
    assert "(Auto " in text(await world.start(board="5x5"))


async def test_a_retrain_is_audited_and_leaves_the_other_log(world):
    small = world.sql("SELECT id FROM logs")
    poor = await world.ask(world.admin, "ttt-admin retrain", board="5x5", games=10, seed=1)
    assert "Turned down" in poor
    assert world.sql("SELECT id FROM logs WHERE variant_id = 3") == small
    assert "**5×5:** 32,000" in await ai_figures(world)


@pytest.mark.parametrize("slow", ["choose_move", "generate"])
async def test_3x3_never_waits_for_5x5(world, monkeypatch, slow):
    people = [world.member(f"p{i}") for i in range(4)]
    large = [await world.start(who, board="5x5", level="easy") for who in people]
    small, answered = await world.start(), threading.Event()
    owner = moves if slow == "choose_move" else SelfPlayLog
    real = getattr(owner, slow)

    def held_up(first, *args, **kwargs):
        if getattr(first, "size", 5) == 5:
            for _ in range(500):
                if "O" in position(small) or answered.wait(0.01):
                    answered.set()
                    break
        return real(first, *args, **kwargs)

    monkeypatch.setattr(owner, slow, held_up)
    async with world.together():
        for who, board in zip([*people, world.alice], [*large, small], strict=True):
            await who.click(board, custom_id=button_id(board, 0))
    assert answered.is_set()
    assert all("O" in position(board) for board in large)

import asyncio
import random
import re
from unittest.mock import patch

import numpy as np
import pytest

from bot.ai import compiler
from bot.boards.cells import scene_of
from bot.boards.grid import STEPS
from bot.boards.view import board_view, layout_of
from bot.chat.parts import LONGEST_DESCRIPTION
from bot.games.game import Look
from bot.games.store import Games
from bot.i18n import catalogues
from bot.pictures.colours import GOLD, MARK
from bot.pictures.tiles import IN_PLAY, WINNING
from engine import UltimateBoard
from engine.learning.taught import TaughtNetwork
from engine.variants import BY_KEY
from tests.boards.ultimate import X_WINS_THE_TOP_LEFT, coloured, grid, play, where
from tests.features.history.figures import ai_figures
from tests.games.made import against_ai
from tests.messages import alt_text, button_id, cells, face, game_id, labels, open_buttons, text
from tests.world import private

ULTIMATE = BY_KEY["ultimate"]


def lit(world, message):
    """The cells that its picture shows as free to play in."""
    png = world.attachment(message)
    return coloured(png, IN_PLAY) | coloured(png, GOLD)


def framed(world, message):
    return coloured(world.attachment(message), MARK, x=0)


@pytest.mark.one_database
async def test_a_whole_game_with_why_hint_and_review(world, quick_ultimate):
    alice, rng = world.alice, random.Random(0)
    board = await world.start(board="ultimate", level="master", first="ai")
    why = private(await world.click(alice, board, "Why?"))
    assert re.search(r"⭐ \*\*\d\u2011\d\*\*", why)
    assert "Others:" in why
    assert all(words in why for words in ("%", "estimate"))
    assert "It expects" not in why  # In a rated game, that would be a free hint.
    hint = (await world.click(alice, board, "Hint")).response
    assert "I estimate your chance" in text(hint)
    await world.click(alice, hint, "All the figures")
    assert "It expects: 🔵" in text(hint)
    await world.restart()
    while choices := open_buttons(board):
        game = await world.app.part(Games).get(game_id(board))
        legal = [c for c in game.board.legal_moves if game.picked in (None, c // 9)]
        assert lit(world, board) == set(legal)
        assert framed(world, board) == {game.moves[-1]}
        await world.click(alice, board, rng.choice(choices))
    assert "AI (Master) won" in text(board)
    assert len({cell // 9 for cell in coloured(world.attachment(board), WINNING)}) == 3
    review = (await world.click(alice, board, "Review")).response
    assert "Estimated chance for 🔵" in text(review)
    assert "**Ultimate**" in await world.ask(alice, "ttt stats")


async def test_a_free_choice_picks_a_board_and_can_go_back_on_the_same_clock(world):
    board, alice = await world.duel(board="ultimate"), world.alice
    clock = world.sql("SELECT due_at FROM games")
    assert len(lit(world, board)) == 81
    assert "isn't your turn" in private(await world.click(world.bob, board, 2))
    assert "someone else's" in private(await world.click(world.carol, board, 2))
    await world.wait(20)
    await world.click(alice, board, 2)
    assert lit(world, board) == set(range(18, 27))
    assert "isn't your turn" in private(await world.click(world.bob, board, "Pick another board"))
    await world.click(alice, board, "Pick another board")
    assert len(lit(world, board)) == 81
    assert world.sql("SELECT due_at, length(moves) FROM games") == [(clock[0][0], 0)]

    old_pick = button_id(board, 7)
    await world.click(alice, board, 4)
    await world.restart()
    await world.click(alice, board, 0)
    await world.press(alice, board, old_pick)
    assert (framed(world, board), lit(world, board)) == ({36}, set(range(9)))
    assert labels(board) == ["Resign", "Offer a draw"]
    for forged in ("pick:{}:1:4", "cell:{}:1:40"):
        refused = await world.press(world.bob, board, "ttt:1:" + forged.format(game_id(board)))
        assert "can't play in that board" in private(refused)


@pytest.mark.one_database
async def test_the_buttons_bear_the_numbers_of_the_boards_and_then_of_the_cells(world):
    board = await world.duel(board="ultimate")
    await play(world, board, X_WINS_THE_TOP_LEFT)
    assert [face(button) for button in cells(board)] == list("X23456789")
    assert "can't play in that board" in private(await world.click(world.bob, board, 0))
    await world.click(world.bob, board, 1)
    assert [face(button) for button in cells(board)] == list("O23456789")
    assert alt_text(board).splitlines()[1:7] == [
        "Last move: X on cell 1-1",
        "O plays next, in board 2.",
        *("Board 1: won by X.", "Board 2: O 1.", "Board 3: O 1.", "Board 4: empty."),
    ]

    await world.resign(world.bob, board)
    await world.pass_time(2)  # No click is behind this edit.
    assert ("resigned" in text(board), cells(board), lit(world, board)) == (True, [], set())
    assert "bob" in await world.ask(world.bob, "ttt leaderboard", board="ultimate")


@pytest.mark.one_database
async def test_a_server_with_its_own_marks_gets_the_grid_with_the_same_numbers(world):
    await world.configure(x_mark="🐱")
    board = await world.duel(board="ultimate")
    await play(world, board, X_WINS_THE_TOP_LEFT)
    assert (where(board, "🐱"), where(board, "❎")) == ({2, 4, 6, 8}, {0})
    assert "Last move: ❎ on cell 1\u20111" in text(board)
    assert [grid(board)[9 * small + 4] for small in range(1, 9)] == list("23456789")
    await world.click(world.bob, board, 1)
    assert grid(board)[9:18] == list("🔵23456789")
    assert [face(button) for button in cells(board)] == ["O", *STEPS[1:]]
    assert (board.attachments, alt_text(board)) == ([], None)


def test_the_description_is_whole_in_every_language():
    rng = random.Random(5)
    for _ in range(5):
        game = against_ai(variant_id=ULTIMATE.id)
        while not game.board.is_over:
            game = game._replace(moves=game.moves + bytes([rng.choice(game.board.legal_moves)]))
            for t in catalogues().values() if len(game.moves) % 8 == 0 else ():
                drawing, *_ = layout_of(ULTIMATE).cells(t, scene_of(game))
                assert len(drawing.description) < LONGEST_DESCRIPTION  # So nothing was cut off.


@pytest.mark.parametrize(
    ("mark", "shown"),
    [
        ("🐱", "🐱"),
        ("🟨", "❌"),
        (f"<:{'n' * 13}:{'1' * 19}>",) * 2,
        (f"<:{'n' * 32}:{'1' * 19}>", "❌"),
    ],
    ids=["standard", "confusing", "custom", "too long"],
)
def test_a_servers_marks_are_used_if_they_fit_and_mean_nothing_else(mark, shown):
    rng, board, moves = random.Random(3), UltimateBoard(), []
    game = against_ai(variant_id=ULTIMATE.id, look=Look("en", mark, f"<:{'o' * 13}:{'2' * 19}>", 0))
    while not board.is_over:
        board = board.play(cell := rng.choice(board.legal_moves))
        moves.append(cell)
        view = board_view(game._replace(moves=bytes(moves[:-1])), []).to_components()
        assert len(text(view)) < 4000
    assert where(view, shown)


@pytest.mark.one_database
async def test_only_operators_teach_and_bad_options_are_named(world):
    async def ask(**options):
        return await world.ask(world.admin, "ttt-admin retrain", **options)

    assert "Only the bot's operators" in await ask(board="ultimate")
    await world.restart(operators=frozenset([world.admin.id]))
    assert "only by beating" in await ask(board="ultimate", force=True)
    assert "at most 50,000" in await ask(board="ultimate", games=50_001)
    assert "is for Ultimate" in await ask(rounds=2)


async def test_a_challenger_that_wins_goes_live_while_games_go_on(world):
    blank = np.random.default_rng(0).integers(-20, 20, ULTIMATE.shipped().weights.shape, np.int16)
    await world.app.ai.networks.publish(ULTIMATE, TaughtNetwork(blank, rounds=3).pack())
    await world.restart(operators=frozenset([world.admin.id]))
    board = await world.start(board="ultimate", level="easy", first="ai")
    async with world.together():
        options = {"board": "ultimate", "games": 500, "seed": 1}
        report = await world.admin.slash(world.channel, "ttt-admin retrain", **options)
        await world.alice.click(board, custom_id=button_id(board, open_buttons(board)[0]))
    assert world.sql("SELECT length(moves) FROM games") == [(3,)]
    assert "The network of round 4 is live" in private(report)
    await world.restart()
    assert "network of round 4" in await ai_figures(world)


@pytest.mark.logs_errors
async def test_the_shipped_network_stands_in_for_a_damaged_one(world):
    await world.app.ai.networks.publish(ULTIMATE, b"nonsense")
    assert framed(world, await world.start(board="ultimate", level="easy", first="ai"))


async def test_a_click_is_answered_while_the_kernels_compile_and_3x3_does_not_wait(world):
    small, large = await world.start(world.bob), await world.start(board="ultimate", level="easy")
    await world.click(world.alice, large, 4)

    async def slow_compile(job, **_):
        def both_are_answered():
            return "is thinking" in text(large) and "Last move" in text(small)

        await asyncio.to_thread(world.linger, both_are_answered)
        yield "ultimate"

    with (
        patch.object(compiler, "_compiled", set()),
        patch.object(world.app.ai.worker, "results", slow_compile),
    ):
        async with world.together():
            await world.alice.click(large, custom_id=button_id(large, 0))
            await world.bob.click(small, custom_id=button_id(small, 0))
    assert "Last move: O" in alt_text(large)

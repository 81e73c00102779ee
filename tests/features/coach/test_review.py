import io
import random
import re

import numpy as np
import pytest
from PIL import Image, ImageColor

from bot.features.coach.rules import seal
from bot.pictures.colours import O_COLOUR
from engine import UltimateBoard, choose_move
from tests.messages import button_id, buttons, game_id, labels, position, text
from tests.world import private

pytestmark = pytest.mark.one_database

RETRY = "Try again from here"


async def duel_of(world, cells, **options):
    """Alice is X, and Bob is O. Cells count from 1."""
    board = await world.duel(**options)
    await world.play(board, world.alice, world.bob, [int(cell) - 1 for cell in cells])
    return board


async def review_of(world, who, board):
    return (await world.click(who, board, "Review")).response


def shown(review):
    return int(re.search(r"\*\*Move (\d+)", text(review))[1])


def enabled(review):
    return [button["label"] for button in buttons(review) if not button["disabled"]]


async def go_to(world, who, review, number):
    while (at := shown(review)) != number:
        await world.click(who, review, "◀" if at > number else "▶")


async def retry(world, who, review, number):
    await go_to(world, who, review, number)
    board = (await world.click(who, review, RETRY)).response
    assert not board.ephemeral, text(board)
    return board


async def test_each_reader_opens_at_their_own_costliest_move_and_jumps_between_their_own(world):
    board = await duel_of(world, "12346958")
    await world.click(world.alice, board, 6)
    bobs, alices = [await review_of(world, who, board) for who in (world.bob, world.alice)]
    assert f"<@{world.bob.id}> lost the game at move 8" in text(bobs)
    assert (shown(bobs), len(bobs.attachments)) == (8, 1)
    await world.click(world.bob, bobs, "Previous mistake")
    earlier = shown(bobs)
    await world.click(world.bob, bobs, "Next mistake")
    assert (earlier, shown(bobs), shown(alices)) == (4, 8, 5)
    assert text(await review_of(world, world.carol, board)) == text(bobs)
    await go_to(world, world.bob, bobs, 1)
    assert ("better" in text(bobs), "◀" in enabled(bobs)) == (False, False)


async def test_a_mistake_that_loses_slowly_has_its_reason(world):
    review = await review_of(world, world.alice, await duel_of(world, "25846713"))
    assert "cell 8 loses against best play" in text(review)
    assert "on cell 1, the other side forces a block, and that leads to a fork" in text(review)


async def test_a_game_given_up_in_a_sound_position_blames_no_move(world):
    board = await duel_of(world, "51")
    await world.resign(world.alice, board)
    review = await review_of(world, world.alice, board)
    assert "was not in a lost position when the game ended" in text(review)
    assert ("No move gave away" in text(review), "Next mistake" in labels(review)) == (True, False)


async def test_review_is_in_the_history_and_needs_no_board(world):
    board = await duel_of(world, "14253")
    forged = button_id(board, "Review")
    world.env.backend.delete_message(world.channel.id, board.id)
    elsewhere = world.guild.create_text_channel("elsewhere")
    history = (await world.slash(world.bob, "ttt history", elsewhere)).response
    before = text(history)
    assert "lost the game at" in private(await world.click(world.bob, history, "Review"))
    assert text(history) == before
    theirs = (await world.slash(world.carol, "ttt stats", elsewhere)).response
    assert "someone else's" in private(await world.press(world.carol, theirs, forged))


async def resigned_ultimate(world, plies):
    """Bob, as O, has played at random against `hard`."""
    rng, at, moves = random.Random(0), UltimateBoard(), []
    while len(moves) < plies:
        weak = at.turn == "O"
        moves.append(rng.choice(at.legal_moves) if weak else choose_move(at, level="hard").move)
        at = at.play(moves[-1])
    board = await world.duel(board="ultimate")
    world.sql("UPDATE games SET moves = ? WHERE id = ?", bytes(moves), game_id(board))
    await world.resign(world.bob, board)
    return board


async def test_ultimate_gives_the_readers_chance_in_words_and_in_the_chart(world, quick_ultimate):
    board = await resigned_ultimate(world, 32)
    review = await review_of(world, world.bob, board)
    before, after = map(int, re.search(r"for 🔵: (\d+)% → (\d+)%", text(review)).groups())
    assert (before > after, shown(review) % 2, "seems to have lost" in text(review)) == (
        True,
        0,
        True,
    )
    pixels = np.asarray(Image.open(io.BytesIO(world.attachment(review))).convert("RGB"))
    assert tuple(pixels[-15, 95]) == ImageColor.getrgb(O_COLOUR)


async def test_many_steps_fit_within_the_limit_on_commands_but_a_flood_does_not(world):
    board = await duel_of(world, "14253")
    await world.restart(commands_per_minute=3)
    review = await review_of(world, world.bob, board)
    step = button_id(review, "◀")
    answers = [text((await world.press(world.bob, review, step)).response) for _ in range(12)]
    assert ["too fast" in answer for answer in answers] == [False] * 10 + [True] * 2


async def test_an_even_ultimate_game_that_is_resigned_is_not_called_lost(world, quick_ultimate):
    review = await review_of(world, world.bob, await resigned_ultimate(world, 1))
    assert re.search(r"still had an estimated chance of [34]\d%", text(review))


async def test_another_try_after_a_duel_is_on_the_readers_side_and_starts_there(world):
    await world.configure(level="hard")
    review = await review_of(world, world.bob, await duel_of(world, "14253"))
    world.script_ai(1, 8)
    board = await retry(world, world.bob, review, 3)
    assert position(board) == "XX.O....."
    for part in (f"AI (Hard)  ·  🔵 <@{world.bob.id}>", "from move 3", "unrated"):
        assert part in text(board)
    await world.click(world.bob, board, 2)
    await world.click(world.bob, board, "Undo")
    await world.press(world.bob, board, f"ttt:1:undo:{game_id(board)}:1:{seal(bytes([0, 3]))}")
    assert position(board) == "XX.O....."

    await world.resign(world.bob, board)
    again = await review_of(world, world.bob, board)
    assert (shown(again), "◀" in enabled(again), "Mistakes by 🔵" in text(again)) == (
        3,
        False,
        False,
    )


async def test_another_try_gives_a_move_to_make_and_adds_nothing_to_a_record(world):
    lost = await duel_of(world, "14253")
    before = world.sql("SELECT * FROM tallies")
    board = await retry(world, world.bob, await review_of(world, world.bob, lost), 5)
    assert (position(board), "from move 4" in text(board)) == ("XX.O.....", True)
    won = await retry(world, world.carol, await review_of(world, world.carol, lost), 5)
    await world.click(world.carol, won, 2)
    assert ("won!" in text(won), world.sql("SELECT * FROM tallies")) == (True, before)


async def test_a_try_that_was_lost_from_its_start_says_so(world):
    review = await review_of(world, world.bob, await duel_of(world, "14253"))
    board = await retry(world, world.bob, review, 4)
    world.script_ai(2)
    await world.click(world.bob, board, 4)
    assert "lost the game at" not in text(again := await review_of(world, world.bob, board))
    assert "already in trouble when this try began" in text(again)


@pytest.mark.parametrize(
    ("played", "servers", "level"),
    [("easy", "hard", "easy"), ("apprentice", "hard", "hard"), ("apprentice",) * 2 + ("auto",)],
)
async def test_the_level_of_another_try(world, played, servers, level):
    await world.configure(level=servers)
    board = await world.start(level=played)
    await world.click(world.alice, board, 4)
    await world.resign(world.alice, board)
    await retry(world, world.alice, await review_of(world, world.alice, board), 1)
    assert world.sql("SELECT level, helped FROM games WHERE ending IS NULL") == [(level, 1)]


async def test_another_try_meets_the_same_opponent_and_moves_no_rating(world):
    world.script_ai(3, 4, 4)
    board = await world.start(level="auto")
    for cell in (0, 1, 2):
        await world.click(world.alice, board, cell)
    rating = world.sql("SELECT points, games FROM ai_ratings")
    again = await retry(world, world.alice, await review_of(world, world.alice, board), 5)
    await world.click(world.alice, again, 2)
    assert (world.endings(), world.sql("SELECT count(DISTINCT strength) FROM games")) == (
        ["line", "line"],
        [(1,)],
    )
    assert world.sql("SELECT points, games FROM ai_ratings") == rating != []


async def test_a_double_tap_makes_one_game_and_the_servers_rules_hold(world):
    board = await duel_of(world, "14253")
    bobs, carols = [await review_of(world, who, board) for who in (world.bob, world.carol)]
    async with world.together():
        for _ in range(2):
            await world.bob.click(bobs, custom_id=button_id(bobs, RETRY))
    assert world.endings() == ["line", None]
    assert f"❌ <@{world.carol.id}>" in text(await retry(world, world.carol, carols, 3))
    await world.wait(5)
    await world.configure(open_games=1)
    assert "only 1 game open" in private(await world.click(world.bob, bobs, RETRY))
    await world.act_on(world.bob, "Bar")
    assert "barred" in private(await world.click(world.bob, bobs, RETRY))


async def test_no_button_analyses_a_duel_that_is_under_way(world):
    duel = await world.duel_under_way()
    for action in ("review", "step", "retry", "hint", "figures", "why"):
        for who in (world.alice, world.carol):
            result = await world.press(who, duel, f"ttt:1:{action}:{game_id(duel)}:0:0")
            assert (result.response.ephemeral, result.response.attachments) == (True, [])
    assert world.endings() == [None]


async def test_nor_does_another_game_with_the_same_position(world):
    old = await duel_of(world, "1425")
    await world.resign(world.bob, old)
    review = await review_of(world, world.alice, old)
    await go_to(world, world.alice, review, 3)
    world.script_ai(3)
    solo = await world.start(level="easy")
    await world.click(world.alice, solo, 0)
    world.stop_scripting()

    duel = await duel_of(world, "1")
    await review_of(world, world.alice, old)  # Every game has one of three first moves.
    await world.click(world.bob, duel, 3)
    for message, which in [(old, "Review"), (review, RETRY), (solo, "Hint"), (solo, "Why?")]:
        assert "a duel that you are playing" in private(
            await world.click(world.alice, message, which)
        )
    assert "Game review" in text(await review_of(world, world.carol, old))
    await world.resign(world.bob, duel)
    assert "Game review" in text(await review_of(world, world.alice, old))

    await duel_of(world, "3625")
    assert "a duel that you are playing" in private(await world.click(world.bob, old, "Review"))

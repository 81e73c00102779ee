import pytest

from bot.chat.parts import ButtonId
from tests.messages import free_cells, labels, text
from tests.world import private


@pytest.mark.one_database
async def test_play_gives_whoever_taps_one_usual_game_where_games_are_allowed(world):
    play, card = ButtonId("play").custom_id, await world.start(open=True)
    before = text(card)
    board = (await world.press(world.bob, card, play)).response
    assert (board.ephemeral, len(free_cells(board)), text(card)) == (False, 9, before)
    assert "already pressed" in private(await world.press(world.bob, card, play))
    await world.start(world.bob)
    tapped, typed = world.sql("SELECT variant_id, level, x_id FROM games WHERE mode = 'ai'")
    assert tapped == typed

    games = world.guild.create_text_channel("games")
    await world.configure(channel=games)
    assert f"<#{games.id}>" in private(await world.press(world.carol, card, play))


@pytest.mark.one_database
async def test_help_offers_a_game_first_and_explains_the_rest_in_pages(world):
    page = (await world.slash(world.alice, "ttt help")).response
    assert labels(page)[:2] == ["Play 3×3", "Play today's puzzle"]
    assert len(free_cells((await world.click(world.alice, page, "Play 3×3")).response)) == 9
    for words in (("Easy", "Classic", "Ultimate"), ("at random", "/ttt-admin schedule")):
        await world.click(world.alice, page, "Next")
        assert all(word in text(page) for word in words)

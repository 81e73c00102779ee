import pytest

from bot.chat import limits
from bot.chat.limits import Limits
from tests.messages import button_id, position, text
from tests.world import private

pytestmark = pytest.mark.one_database


async def test_a_flood_slows_its_sender_and_nobody_else(world):
    await world.restart(commands_per_minute=30)
    board = await world.start()
    answers = [await world.ask(world.alice, "ttt help") for _ in range(40)]
    assert sum("too fast" in answer for answer in answers) == 11
    assert "too fast" in private(await world.click(world.alice, board, "Hint"))
    await world.click(world.alice, board, 0)
    assert position(board).count(".") == 7
    assert "Tic-tac-toe" in await world.ask(world.bob, "ttt help")
    await world.wait(2)
    assert "Tic-tac-toe" in await world.ask(world.alice, "ttt help")


async def test_past_capacity_it_is_busy_but_not_for_a_quiet_server(world, monkeypatch):
    monkeypatch.setattr(limits, "MOST_AT_ONCE", 5)
    other = world.env.create_guild("other")
    stranger, there = world.member("x", guild=other), other.create_text_channel("c")
    people = [world.member(f"p{i}") for i in range(9)]
    async with world.together():
        results = [await who.slash(world.channel, "tictactoe") for who in people]
        elsewhere = await stranger.slash(there, "tictactoe")
    assert position(elsewhere.response) == "." * 9
    assert sum("too busy" in text(result.response) for result in results) == 4
    assert position(await world.start()) == "." * 9


async def test_one_persons_clicks_cannot_take_every_place(world):
    board, theirs = await world.start(), await world.start(world.bob)
    async with world.together():
        flood = [await world.alice.click(board, custom_id=button_id(board, 0)) for _ in range(30)]
        await world.bob.click(theirs, custom_id=button_id(theirs, 0))
    assert sum("too fast" in text(result.response) for result in flood) == 22
    assert position(board).count(".") == position(theirs).count(".") == 7


def test_it_remembers_only_so_many_people():
    meter = Limits(30, lambda: 0)
    for user in range(limits.MOST_REMEMBERED + 50):
        with meter.admit(user, place=user):
            meter.charge(user)
    assert (len(meter._paid_off_at), len(meter._of_person | meter._of_place)) == (
        limits.MOST_REMEMBERED,
        0,
    )

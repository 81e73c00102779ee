"""Two open invitations become one game."""

import asyncio
from unittest.mock import AsyncMock, Mock

import pytest

from bot.boards.repost import Reposts
from bot.chat.reply import Posted
from bot.features.lobby.matching import Matching
from bot.games.access import Request
from bot.games.guilds import GuildSettings
from engine.variants import DEFAULT_VARIANT
from tests.messages import free_cells, game_id, labels, text
from tests.sql import sql
from tests.world import as_user_install, private


def open_seats(world):
    return world.sql("SELECT host_id FROM games WHERE invited = 1 AND ending IS NULL ORDER BY id")


async def test_the_second_takes_the_firsts_seat_and_a_host_who_has_gone_loses_nothing(world):
    alice, bob = world.alice, world.bob
    card = await world.start(open=True, first="ai")
    assert f"/{card.id})" in await world.ask(alice, "tictactoe", open=True)
    await world.start(world.carol, opponent=bob)
    await world.start(world.carol, open=True, clock=15)
    await world.start(world.admin, open=True, board="5x5")
    await world.start(world.admin, world.thread(), open=True)
    assert len(open_seats(world)) == 5

    before = world.pinged()
    answer = await world.slash(bob, "tictactoe", open=True)
    board, said = answer.response, private(answer)
    assert (game_id(board), len(open_seats(world))) == (
        world.sql("SELECT min(id) FROM games")[0][0],
        4,
    )
    assert (f"{alice.mention} was waiting" in said, "moves first" in said) == (True, False)
    assert world.pinged() == [*before, alice.id]
    assert (f"/{board.id})" in text(card), labels(card)) == (True, [])

    await world.click(bob, board, 4)
    await world.wait(3600)
    assert ("before both had moved" in text(board), world.losers()) == (True, [])


async def test_of_three_at_once_two_play_and_one_waits(world):
    three = world.alice, world.bob, world.carol
    async with world.together():
        answers = [await who.slash(world.channel, "tictactoe", open=True) for who in three]
    assert sorted(world.sql("SELECT invited FROM games")) == [(0,), (1,)]
    cards = [answer.response for answer in answers]
    assert sorted(len(free_cells(card)) for card in cards) == [0, 0, 9]
    assert sum("Join" in labels(card) for card in cards) == 1
    (told,) = (followup for answer in answers for followup in answer.followups)
    assert "settled who moves first" in text(told)  # Both wanted to.


async def test_an_invitation_that_no_longer_stands_is_passed_over(world):
    deleted = await world.start(open=True)
    world.env.backend.delete_message(world.channel.id, deleted.id)
    assert "Join" in labels(await world.start(world.bob, open=True))
    await world.wait(601)
    assert "Join" in labels(await world.start(world.carol, open=True))
    await world.act_on(world.carol, "Bar")
    waiting = await world.start(open=True)
    assert world.endings() == ["gone", "expired", "admin", None]

    assert "barred" in await world.ask(world.carol, "tictactoe", open=True)
    await world.configure(open_games=1)
    await world.start(world.bob)
    assert "only 1 game" in await world.ask(world.bob, "tictactoe", open=True)
    assert "Join" in labels(waiting)
    assert len(free_cells(await world.start(world.admin, open=True))) == 9


@pytest.mark.one_database
async def test_where_the_bot_cannot_edit_the_hosts_command_retires_the_card(world):
    with world.rewriting(as_user_install):
        card = await world.start(open=True)
        board = await world.start(world.bob, open=True)
        assert (f"/{board.id})" in text(card), world.pinged()) == (True, [world.alice.id])
        out_of_reach = await world.start(open=True)
        await world.restart()  # The token is gone, so that card could not be retired.
        assert "Join" in labels(await world.start(world.carol, open=True))
        listing = (await world.slash(world.bob, "ttt games")).response
        join = f"ttt:1:joingame:{game_id(out_of_reach)}:0:0"
        told = (await world.press(world.bob, listing, join)).response
        assert f"/{out_of_reach.id}) and press Join" in text(told)
    blind = world.mute_channel(view_channel=False)
    card = await world.start(world.admin, blind, open=True)
    board = await world.start(world.carol, blind, open=True)
    assert (f"/{board.id})" in text(card), len(free_cells(board))) == (True, 9)
    assert world.requests("PATCH") == []


@pytest.mark.one_database
async def test_if_the_new_board_is_refused_the_duel_begins_in_the_card(world):
    card = await world.start(open=True)
    world.env.inject_error("POST", "/interactions/*", status=404, code=10062, times=2)
    await world.bob.slash(world.channel, "tictactoe", open=True)
    await world.wait(20)
    assert len(free_cells(card)) == 9
    assert f"{world.alice.mention}, [your duel]" in text(world.newest_message())


async def test_two_processes_seat_each_person_once(both, empty_postgres, monkeypatch):
    monkeypatch.setattr(Reposts, "exists", AsyncMock(return_value=True))

    async def seek(person, channel):
        async def post(*_, **__):
            await asyncio.sleep(0.05)  # The other process finds an invitation with no card yet.
            return Posted(person, AsyncMock())

        reply = Mock(user_id=person, channel_id=channel, post=post, tell=AsyncMock())
        request = Request(person, person, 1, channel, "en", True, GuildSettings(), "name")
        await both[person % 2].part(Matching).seek(reply, request, DEFAULT_VARIANT, "me")

    people = range(10, 25)
    await asyncio.gather(*(seek(person, channel=person % 5 + 1) for person in people))
    games = sql(empty_postgres, "SELECT channel_id, invited, x_id, o_id FROM games")
    assert sorted(game[:2] for game in games) == [(c, i) for c in range(1, 6) for i in (0, 1)]
    assert sorted(seat for game in games for seat in game[2:] if seat) == list(people)

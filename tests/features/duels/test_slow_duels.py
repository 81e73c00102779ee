"""Duels across time zones: the clock, notices, draws, and finding a game again."""

import pytest

from bot.clock import DAY, HOUR
from tests.messages import button_id, buttons, game_id, labels, position, text
from tests.world import as_user_install, private


async def my_games(world, who):
    return (await world.slash(who, "ttt games")).response


async def test_invitations_and_rematch_offers_last_as_long_as_a_move(world):
    late = await world.start(world.carol, opponent=world.bob, clock=3 * DAY)
    board = await world.start(opponent=world.bob, clock=3 * DAY)
    assert "3 days for each move" in text(board)
    await world.wait(3 * DAY - 20)
    await world.click(world.bob, board, "Accept")
    await world.resign(world.bob, board)
    await world.click(world.bob, board, "Rematch")
    await world.wait(3 * DAY - 20)
    await world.click(world.alice, board, "Rematch")
    assert "expired" in text(late)
    assert world.sql("SELECT move_time FROM games WHERE ending IS NULL") == [(3 * DAY,)]


async def test_a_slow_duel_gives_one_notice_for_the_turn_and_one_before_the_end(world):
    board = await world.duel_under_way(clock=DAY)
    assert "it's your turn" in text(world.newest_message())
    assert world.pinged()[-2:] == [world.bob.id, world.alice.id]
    before = len(world.pinged())
    await world.wait(18 * HOUR - 20)
    await world.restart(down_for=DAY)
    await world.wait(10)
    assert len(world.pinged()) == before
    await world.wait(20)
    assert "running low" in text(world.newest_message())
    await world.wait(6 * HOUR - 40)
    assert (world.pinged()[before:], world.endings()) == ([world.alice.id], [None])
    await world.wait(40)
    assert "ran out of time" in text(board)


async def test_a_quick_duel_pings_only_to_begin(world):
    await world.duel_under_way(clock=600)
    await world.wait(590)
    assert world.pinged() == [world.bob.id, world.alice.id]


async def test_each_person_can_switch_notices_off_and_on(world):
    board = await world.duel_under_way(clock=HOUR)
    notice = world.newest_message()
    assert "no notices" in private(await world.click(world.alice, notice, "Switch notices off"))
    assert "your turn" in text(notice)
    before = len(world.pinged())
    await world.wait(3000)
    await world.play(board, world.alice, world.bob, [8, 2])
    assert world.pinged()[before:] == [world.bob.id]
    await world.click(world.alice, await my_games(world, world.alice), "Switch notices on")
    await world.wait(3000)
    assert world.pinged()[-1] == world.alice.id


async def test_without_send_messages_it_says_so_and_warns_by_dm(world):
    channel = world.mute_channel()
    started = await world.slash(world.alice, "tictactoe", channel, opponent=world.bob, clock=HOUR)
    assert "Send Messages" in private(started)
    await world.click(world.bob, started.response, "Accept")
    moved = await world.click(world.alice, started.response, 4)
    assert "your turn" in text(moved.followups[0])
    await world.wait(2710)
    assert "running low" in text(world.last_dm(world.bob))


async def test_as_a_users_app_it_says_that_it_cannot_warn(world):
    with world.rewriting(as_user_install):
        started = await world.slash(world.alice, "tictactoe", opponent=world.bob, clock=HOUR)
    assert "nobody is warned" in private(started)
    assert "for duels" in await world.ask(world.alice, "tictactoe", clock=15)


async def test_a_draw_offer_stands_until_the_other_side_moves(world):
    board = await world.duel_under_way()
    await world.click(world.alice, board, "Offer a draw")
    assert "You have offered" in private(await world.click(world.alice, board, "Accept the draw"))
    assert "someone else's" in private(await world.click(world.carol, board, "Accept the draw"))
    await world.click(world.alice, board, 8)
    lapsed = button_id(board, "Accept the draw")
    await world.click(world.bob, board, 2)
    await world.press(world.bob, board, lapsed)
    assert ("offers a draw" in text(board), world.endings()) == (False, [None])
    await world.click(world.bob, board, "Offer a draw")
    await world.restart()
    await world.click(world.alice, board, "Accept the draw")
    assert "Draw agreed" in text(board)
    assert world.sql("SELECT draws FROM ratings") == [(1,), (1,)]


@pytest.mark.parametrize(("who", "ends_after"), [("alice", 80), ("bob", 180)])
async def test_a_board_comes_down_and_buys_its_mover_no_time(world, who, ends_after):
    old, person = await world.duel_under_way(), getattr(world, who)
    await world.wait(100)
    pings = world.pinged()
    new = (await world.click(person, await my_games(world, person), "Post again")).response
    assert (position(new), buttons(old), world.pinged()) == ("O...X....", [], pings)
    assert f"/{new.id})" in text(old)
    again = await world.click(person, await my_games(world, person), "Post again")
    assert "less than a minute ago" in private(again)
    await world.wait(ends_after - 2)
    assert world.endings() == [None]
    await world.wait(4)
    assert "ran out of time" in text(new)


async def test_where_the_old_board_cannot_be_edited_a_click_makes_it_point_down(world):
    with world.rewriting(as_user_install):
        old = await world.start()
        await world.wait(61)
        listing = await my_games(world, world.alice)
        new = (await world.click(world.alice, listing, "Post again")).response
        await world.click(world.alice, old, 0)
    assert (f"/{new.id})" in text(old), position(new)) == (True, ".........")


async def test_the_list_puts_your_turns_first_by_deadline_in_pages(world):
    theirs = [await world.duel(world.member(f"p{i}"), world.alice) for i in range(4)]
    slow, quick = await world.duel(clock=DAY), await world.duel(clock=600)
    listing = await my_games(world, world.alice)
    shown = [int(b["custom_id"].split(":")[3]) for b in buttons(listing) if b["label"] == "Leave"]
    assert shown[:2] == [game_id(quick), game_id(slow)]
    assert [text(listing).count(part) for part in ("Your turn", "Their turn", "<t:")] == [2, 1, 3]
    await world.click(world.alice, listing, "Next")
    assert labels(listing).count("Leave") == len(theirs) - 1

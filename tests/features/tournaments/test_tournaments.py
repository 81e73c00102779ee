import discord
import pytest

from bot.features.tournaments.rules import MOST_REFUSED_DMS
from bot.games.notices import Notices
from tests.messages import button_id, buttons, labels, text
from tests.shards.test_silence import silence
from tests.world import private


async def announce(world, people, where=None, **options):
    options = {"board": "3x3"} | options  # Its games are the shortest.
    result = await world.slash(world.admin, "ttt-admin tournament", where, **options)
    async with world.together():
        joins = [await who.click(result.response, label="Join") for who in people]
    assert all("You're in" in private(join) for join in joins)
    return result.response


async def manage(world, message, *presses):
    card = (await world.click(world.admin, message, "Manage")).response
    for press in presses:
        result = await world.click(world.admin, card, press)
    await world.wait(1)
    return result


def pairs(world, people):
    """This round's games that have no outcome yet, as X and O."""
    by_id = {who.id: who for who in people}
    newest = "WHERE tournament_id = (SELECT max(id) FROM tournaments)"
    entrants = world.sql(f"SELECT number, user_id FROM entrants {newest}")
    by_number = {n: by_id.get(user) for n, user in entrants}
    waiting = world.sql(f"SELECT x, o FROM pairings {newest} AND outcome IS NULL ORDER BY x")
    return [(by_number[x], by_number[o]) for x, o in waiting]


async def open_game(world, message, *players):
    for who in players:
        board = (await world.click(who, message, "Open my game")).response
    return board


async def withdraw(world, who, message):
    asked = (await world.click(who, message, "Withdraw")).response
    await world.click(who, asked, "Withdraw")
    return text(asked)


async def started(world, people, where=None, **options):
    message = await announce(world, people, where, **options)
    await manage(world, message, "Start now")
    return message


@pytest.fixture(autouse=True)
def _without_threads(world):
    """Here the games are in the channel. `test_threads.py` has them in a thread."""
    bot = discord.PermissionOverwrite(create_public_threads=False)
    world.channel = world.guild.create_text_channel("cup", overwrites={world.guild.me: bot})


@pytest.fixture
def three(world):
    return [world.alice, world.bob, world.carol]


@pytest.fixture
def four(world, three):
    return [*three, world.member("dave")]


async def test_one_message_goes_from_join_to_the_champion(world, three):
    message = await announce(world, three, clock=60)
    assert "already joined" in private(await world.click(world.bob, message, "Join"))
    assert "Manage Server" in private(await world.click(world.bob, message, "Manage"))
    await world.wait(1)
    assert ("Players: 3 of 64" in text(message), "alice" in text(message)) == (True, True)
    join = button_id(message, "Join")
    await world.wait(600)
    assert "already started" in private(await world.press(world.admin, message, join))
    assert "not in that" in private(await world.click(world.admin, message, "Open my game"))
    for number in (1, 2, 3):
        ((x, o),) = pairs(world, three)
        news = world.newest_message()
        assert all(f"Round {number} of 3" in text(each) for each in (message, news))
        assert set(world.pinged()[-3:]) == {who.id for who in three}
        (resting,) = set(three) - {x, o}
        assert f"❌ {x.mention} ⭕ {o.mention}\n☕ {resting.mention} has a bye" in text(news)
        assert (f"⏳ {o.name}" in text(message), text(message).count("☕")) == (True, 2)
        assert "bye" in private(await world.click(resting, message, "Open my game"))
        invitation = await open_game(world, news, o)
        assert (labels(invitation), world.pinged()[-1]) == (["Open my game"], x.id)
        assert f"waiting for {x.mention}" in private(
            await world.click(o, invitation, "Open my game")
        )
        board = await open_game(world, message, x)
        await world.play(board, x, o, [0, 3, 1, 4])
        await world.resign(o if x is world.alice else x, board)
        await world.wait(1)
        assert "further down" in text(invitation)
    assert all("alice is the champion" in text(m) for m in (message, world.newest_message()))
    assert ("🥇 alice · **2.5**" in text(message), buttons(message)) == (True, [])
    assert world.sql("SELECT send_at FROM tournaments") == [(None,)]


async def test_no_shows_lose_at_a_deadline_that_downtime_does_not_shorten(world, four):
    message = await announce(world, four)
    await manage(world, message, "Start now")
    (came, _), _ = pairs(world, four)
    await open_game(world, message, came)
    await world.wait(200)
    await world.restart(down_for=3600)
    await world.wait(90)
    assert len(pairs(world, four)) == 2
    await world.wait(15)
    assert f"{came.name} · **0.5**" in text(message)
    assert "no champion" in text(message)  # Only one was left, and no game was played.
    assert world.sql("SELECT * FROM ratings") == []


async def test_withdrawals_a_bar_and_an_erasure_never_stall_it(world, four):
    people = [*four, world.member("erin"), world.member("fred")]
    message = await announce(world, [*people, world.admin])
    assert "have left" in private(await world.click(world.admin, message, "Withdraw"))
    await manage(world, message, "Start now")
    (a, leaver), (b, barred), (c, erased) = pairs(world, people)
    await open_game(world, message, a)
    assert "have lost this round" in await withdraw(world, leaver, message)
    await world.wait(1)
    assert "back in" in private(await world.click(leaver, message, "Open my game"))
    await world.act_on(barred, "Bar")
    await world.erase(erased)
    await world.wait(1)
    assert "Round 2 of 3" in text(message)
    assert {who for pair in pairs(world, people) for who in pair} == {a, b, c, leaver}
    assert ("someone" in text(message), erased.name in text(message)) == (True, False)


async def test_a_deleted_message_comes_back_and_an_admin_can_cancel(world, four):
    deleted = await announce(world, four[:2])
    assert "takes 3" in private(await manage(world, deleted, "Start now"))
    for who in four[2:]:
        await world.click(who, deleted, "Join")
    await world.wait(1)
    world.env.backend.delete_message(world.channel.id, deleted.id)
    await world.wait(600)
    (message,) = (m for m in world.channel.history() if "Manage" in str(m.components))
    message = world.live(message)
    playing, (waiting, _) = pairs(world, four)
    board = await open_game(world, message, *playing)
    await open_game(world, message, waiting)
    card = (await world.slash(world.admin, "ttt-admin tournament")).response
    for _ in ("ask", "confirm"):
        await world.click(world.admin, card, "Cancel the tournament")
    await world.wait(1)
    assert all("has cancelled" in text(each) for each in (message, world.newest_message()))
    await world.play(board, *playing, [0, 3, 1, 4, 2])
    assert world.endings() == ["line", "admin"]


async def test_with_only_view_channel_it_says_so_and_tells_people_by_dm(world, three):
    channel = world.mute_channel()
    posted = await world.slash(world.admin, "ttt-admin tournament", channel, rounds=1)
    assert "Send Messages" in private(posted)
    for who in three:
        await world.click(who, posted.response, "Join")
    await world.wait(1)
    world.env.backend.delete_message(channel.id, posted.response.id)
    await world.wait(600)
    ((x, o),) = pairs(world, three)
    assert all("Round 1 of 1" in text(world.last_dm(who)) for who in (x, o))
    listing = (await world.slash(x, "ttt games", channel)).response
    message = (await world.click(x, listing, "Post again")).response
    board = await open_game(world, message, x, o)
    await world.play(board, x, o, [0, 3])
    world.env.backend.delete_message(channel.id, board.id)
    await world.wait(181)
    await world.wait(610)
    assert world.endings() == ["gone"]
    assert all("no champion" in text(each) for each in (message, world.last_dm(x)))


async def test_where_it_cannot_edit_a_click_redraws_the_message(world, three):
    channel = world.mute_channel(view_channel=False)
    posted = await world.slash(world.admin, "ttt-admin tournament", channel, starts_in=1)
    assert "will lag" in private(posted)
    await world.click(world.alice, posted.response, "Join")
    assert "Players: 1 of" in text(posted.response)
    await world.wait(70)
    assert "is over" in private(await world.click(world.bob, posted.response, "Join"))
    assert "fewer than 3" in text(posted.response)


@pytest.mark.one_database
async def test_sixty_four_with_the_longest_names_fit(world):
    people = [world.member(f"{number:02}".rjust(32, "@")) for number in range(64)]
    message = await announce(world, people)
    await manage(world, message, "Start now")
    assert len(set(world.pinged())) == 64
    table = (await world.click(world.alice, message, "All standings")).response
    await world.click(world.alice, table, "Next")
    assert (text(table).count("`1.`"), "Page 2 of 8" in text(table)) == (8, True)


async def test_a_damaged_tournament_is_left_alone_until_it_makes_way_for_another(world, three):
    message = await announce(world, three)
    world.sql("UPDATE entrants SET status = 'nonsense'")
    assert "can't read" in private(await world.click(world.alice, message, "Withdraw"))
    await world.wait(600)
    assert "Tournament" not in await world.ask(world.alice, "ttt games")
    ((damaged, stage),) = world.sql("SELECT id, stage FROM tournaments")
    assert stage == "joining"
    assert await world.app.damaged_rows(mend=False) == [f"tournament {damaged} cannot be read"]
    await announce(world, three)
    assert await world.app.damaged_rows(mend=False) == []


async def test_reading_a_tournament_on_an_unknown_board_changes_nothing(world, three):
    message = await started(world, three)
    world.sql("UPDATE tournaments SET variant_id = 77")
    before = world.sql("SELECT * FROM tournaments")
    assert "can't read" in private(await world.click(world.alice, message, "Open my game"))
    assert "can't read" in await world.ask(world.admin, "ttt-admin tournament")
    assert "Tournament" not in await world.ask(world.alice, "ttt games")
    await world.wait(600)
    assert await world.app.damaged_rows(mend=True) == []
    assert world.sql("SELECT * FROM tournaments") == before


@pytest.mark.parametrize("place", ["thread", "server"])
async def test_every_deadline_stands_still_while_its_place_is_closed(world, four, place):
    async def close_for(seconds):
        for closed in (True, False):
            if place == "thread":
                await world.set_thread(thread, locked=closed)
            else:
                await world.set_available(not closed)
            await world.wait(seconds * closed)

    thread = world.thread()
    message = await announce(world, four[:2], thread, starts_in=1)
    await close_for(100)
    await world.wait(50)
    for who in four[2:]:
        assert "You're in" in private(await world.click(who, message, "Join"))
    await world.wait(12)
    (came, _), _ = pairs(world, four)
    await open_game(world, message, came)
    await world.wait(200)
    await close_for(310)
    await world.wait(90)
    assert (len(pairs(world, four)), world.endings()) == (2, [None])
    await world.wait(15)
    assert f"{came.name} · **0.5**" in text(message)


async def test_what_has_begun_plays_on_when_the_channels_and_roles_change(world, four):
    message = await announce(world, four[:3])
    await world.configure(channel=world.guild.create_text_channel("games"))
    assert "You're in" in private(await world.click(four[3], message, "Join"))
    await manage(world, message, "Start now")
    await world.configure(role=world.guild.create_role("players"))
    playing, (leaver, _) = pairs(world, four)
    await world.play(await open_game(world, message, *playing), *playing, [0, 3])
    await withdraw(world, leaver, message)
    assert "back in" in private(await world.click(leaver, message, "Open my game"))
    assert world.sql("SELECT length(moves) FROM games") == [(2,)]


async def test_withdrawing_from_a_round_asks_and_says_what_it_cost(world, four):
    message = await started(world, four)
    (x, o), _ = pairs(world, four)
    asked = (await world.click(x, message, "Withdraw")).response
    assert (asked.ephemeral, labels(asked)) == (True, ["Keep playing", "Withdraw"])
    await world.click(x, asked, "Keep playing")
    assert world.sql("SELECT DISTINCT status FROM entrants") == [("playing",)]
    await open_game(world, message, x, o)
    said = await withdraw(world, x, message)
    assert ("still counts" in said, "lost" in said, "paired again" in said) == (True, False, True)
    assert "sitting out" in private(await world.click(x, message, "Withdraw"))


async def test_any_card_and_the_list_of_games_open_ones_own_game(world, four):
    message = await started(world, four)
    (x, o), (other_x, other_o) = pairs(world, four)
    theirs = await open_game(world, message, other_x)
    mine = await open_game(world, theirs, x)
    assert (o.mention in text(mine), other_o.mention in text(theirs)) == (True, True)
    listing = (await world.slash(other_o, "ttt games")).response
    assert f"{other_x.mention} to move" in text(await open_game(world, listing, other_o))
    await world.click(o, mine, "Open my game")
    await world.play(mine, x, o, [0, 3, 1, 4, 2])
    assert world.endings() == [None, "line"]


async def test_a_forfeit_is_announced_at_once_with_the_way_back(world, four):
    message = await started(world, four, clock=600)
    playing, (came, absent) = pairs(world, four)
    await open_game(world, message, came)
    await world.wait(300)
    board = await open_game(world, message, *playing)
    await world.wait(305)
    news = world.newest_message()
    assert f"not playing: {absent.mention}.\nTo be paired again" in text(news)
    assert set(world.pinged()[-2:]) == {came.id, absent.id}
    assert "To be paired again" in text(message)
    assert "back in" in private(await world.click(absent, news, "Open my game"))
    await world.play(board, *playing, [0, 3, 1, 4, 2])
    await world.wait(1)
    assert len(pairs(world, four)) == 2
    await world.wait(610)  # Now nobody comes.
    ending = text(world.newest_message())
    assert ("ended early" in ending, "paired again" in ending) == (True, False)
    assert all(who.mention in ending.partition("not playing")[2] for who in four)


async def test_dms_are_tried_again_respect_the_setting_and_hold_the_deadline(world, four):
    channel, quiet = world.mute_channel(), four[3]
    await world.app.part(Notices).switch(quiet.id, on=False)
    message = await announce(world, four[:3], channel)
    assert "notices are off" in private(await world.click(quiet, message, "Join"))
    world.env.inject_error("POST", "/users/@me/channels", status=403, code=40003, times=5)
    await manage(world, message, "Start now")
    await open_game(world, message, quiet)
    for _ in range(4):
        await world.wait(100)
    assert (len(pairs(world, four)), world.endings()) == (2, [None])
    for _ in range(3):
        await world.wait(20)
    assert all("Round 1 of 3" in text(world.last_dm(who)) for who in four[:3])
    await world.wait(240)
    assert (len(pairs(world, four)), world.endings()) == (2, [None])
    await world.wait(130)
    assert all("not playing" in text(world.last_dm(who)) for who in four[:3])
    assert str(quiet.id) not in str([each.json for each in world.requests("POST", "/users/@me")])


async def test_dms_that_are_refused_for_good_are_given_up_and_the_round_ends(world, four):
    message = await announce(world, four, world.mute_channel())
    world.env.inject_error("POST", "/users/@me/channels", status=403, code=40003, times=None)
    await manage(world, message, "Start now")
    for waiting in (2, 0):  # The round's DMs, and then those about the end.
        assert world.sql("SELECT refused_dms FROM tournaments") == [(1,)]
        world.sql(f"UPDATE tournaments SET refused_dms = {MOST_REFUSED_DMS}")
        await world.wait(400)
        await world.wait(290)
        assert len(pairs(world, four)) == waiting
        await world.wait(80)
    assert world.sql("SELECT stage, send_at FROM tournaments") == [("finished", None)]


async def test_a_silent_gateway_makes_nobody_absent(world, four):
    message = await started(world, four)
    (came, late), _ = pairs(world, four)
    await open_game(world, message, came)
    with silence():
        await world.wait(1000)
    await world.wait(10)
    await world.wait(280)
    assert len(pairs(world, four)) == 2
    assert "to move" in text(await open_game(world, message, late))
    await world.wait(30)
    assert pairs(world, four) == [(came, late)]


@pytest.mark.parametrize("by_dm", [False, True])
async def test_a_rounds_call_is_taken_down_when_it_is_over(world, three, by_dm):
    def news():
        place = world.alice.user.dm_channel if by_dm else world.channel
        return [text(m) for m in map(world.live, place.history()) if "🏆 [" in text(m)]

    message = await started(world, three, world.mute_channel() if by_dm else None, rounds=2)
    await world.restart(down_for=5)
    for expected in ("Round 2 of 2", "🏆"):
        ((x, o),) = pairs(world, three)
        await world.play(await open_game(world, message, x, o), x, o, [0, 3, 1, 4, 2])
        await world.wait(20)
        (only,) = news()
        assert expected in only.partition("\n")[2]
    assert world.sql("SELECT notices, send_at FROM tournaments") == [("[]", None)]


async def test_an_erasure_takes_the_address_of_a_dm_with_it(world, four):
    await started(world, four, world.mute_channel())
    address = str(world.bob.user.dm_channel.id)
    assert address in str(world.sql("SELECT notices FROM tournaments"))
    await world.erase(world.bob)
    await world.wait(20)
    assert address not in str(world.sql("SELECT notices FROM tournaments"))


async def test_a_round_that_discord_fails_to_announce_costs_nobody(world, four):
    message = await announce(world, four)
    world.env.inject_error("PATCH", "/channels/*", status=429, code=30046, times=None)
    await manage(world, message, "Start now")
    await world.wait(400)
    assert len(pairs(world, four)) == 2


async def test_options_that_are_cut_or_unused_are_explained(world, four):
    message = await started(world, four, rounds=7)
    for each in (message, world.newest_message()):
        assert "Round 1 of 3**\n-# Rounds asked for: 7. That takes at least 13" in text(each)
    assert "not used" in await world.ask(world.admin, "ttt-admin tournament", board="3x3")
    assert "not used" not in await world.ask(world.admin, "ttt-admin tournament")


@pytest.mark.parametrize("is_opener", [True, False])
async def test_erasing_with_an_invitation_waiting_is_withdrawing(world, four, is_opener):
    message = await started(world, four, clock=86_400)
    _, (erased, other) = pairs(world, four)
    invitation = await open_game(world, message, erased if is_opener else other)
    await world.erase(erased)
    await world.wait(1)
    assert (len(pairs(world, four)), buttons(invitation)) == (1, [])
    assert (f"{other.name} · **0.5**" in text(message), "someone · **0**" in text(message)) == (
        True,
        True,
    )


async def test_a_barred_entrant_comes_back_only_once_readmitted(world, four):
    message = await started(world, four)
    await world.act_on(world.bob, "Bar")
    assert "not in that" in private(await world.click(world.bob, message, "Withdraw"))
    assert "barred" in private(await world.click(world.bob, message, "Open my game"))
    await world.act_on(world.bob, "Readmit")
    assert "back in" in private(await world.click(world.bob, message, "Open my game"))
    assert world.sql("SELECT DISTINCT status FROM entrants") == [("playing",)]


async def test_two_presses_of_post_again_give_one_post(world, three):
    await announce(world, three)
    await world.wait(61)
    lists = [(await world.slash(who, "ttt games")).response for who in three]
    async with world.together():
        presses = [
            await who.click(each, label="Post again")
            for who, each in zip(three, lists, strict=True)
        ]
    assert sorted(press.response.ephemeral for press in presses) == [False, True, True]

import pytest

from tests.features.lobby.test_lists import listing
from tests.messages import button_id, buttons, labels, text
from tests.world import private


async def test_a_barred_member_finishes_their_game_and_starts_nothing_until_readmitted(world):
    running, invitation = await world.duel_under_way(), await world.start(open=True)
    challenge = await world.start(world.bob, open=True, clock=60)
    card = await world.act_on(world.alice, "Bar")
    assert ("Barred" in text(card), "by an admin" in text(invitation)) == (True, True)
    confirm = f"ttt:1:act:0:{world.alice.id}:2"
    assert "Manage Server" in private(await world.press(world.alice, running, confirm))
    await world.play(running, world.alice, world.bob, [1, 2, 7])
    await world.erase(world.alice)
    assert "barred" in await world.ask(world.alice, "tictactoe")
    assert "barred" in private(await world.click(world.alice, challenge, "Join"))
    assert "can't play" in await world.ask(world.carol, "tictactoe", opponent=world.alice)
    await world.act_on(world.alice, "Readmit")
    await world.start()


async def test_an_admin_ends_games_in_their_own_server_only(world):
    boards = [await world.start(world.member(f"p{i}")) for i in range(11)]
    games = await listing(world, world.admin, "ttt-admin end")
    await world.click(world.admin, games, "Next")
    end = button_id(games, "End")

    other = world.env.create_guild("other")
    stranger, there = world.member("x", admin=True, guild=other), other.create_text_channel("c")
    await world.start(stranger, there)
    theirs = (await world.slash(stranger, "ttt-admin end", there)).response
    assert labels(theirs) == ["End"]
    assert "don't have" in private(await world.press(stranger, theirs, end))
    assert "Manage Server" in private(await world.press(world.bob, boards[0], end))

    for button in ("End", "Back", "End"):
        await world.click(world.admin, games, button)
    assert (labels(games), any(world.endings())) == (["Back", "End"], False)
    await world.click(world.admin, games, "End")
    assert "by an admin" in text(boards[0])
    assert labels(games) == ["End"] * 10
    assert "no open games" in await world.ask(world.admin, "ttt-admin end", member=world.bob)


async def test_yes_is_never_in_the_place_of_the_button_that_asked(world):
    await world.act_on(world.bob, "Bar")
    for member in (world.alice, world.bob):
        card = (await world.slash(world.admin, "ttt-admin member", member=member)).response
        for place, act in enumerate(labels(card)):
            await world.click(world.admin, card, act)
            assert labels(card)[place] == "Cancel"
            await world.click(world.admin, card, "Cancel")


async def test_an_admin_takes_someone_off_one_closed_season_and_the_rest_move_up(world):
    for _ in range(2):
        await world.beat(world.alice, world.bob)
        asked = (await world.slash(world.admin, "ttt-admin season")).response
        await world.click(world.admin, asked, "Close the season")
    world.sql("UPDATE season_places SET rivals = 3, wins = 1")
    card = (await world.slash(world.admin, "ttt-admin member", member=world.alice)).response
    await world.press(world.admin, card, buttons(card)[2]["custom_id"])
    assert labels(card) == ["Cancel", "Take off"]
    await world.click(world.admin, card, "Take off")
    assert f"took {world.alice.mention} off season 1" in text(card)
    assert ("Season 1" in text(card), "Season 2" in text(card)) == (False, True)
    first, second = [await world.ask(world.bob, "ttt leaderboard", season=n) for n in (1, 2)]
    assert ("alice" in first, "🥇 bob" in first, "🥇 alice" in second) == (False, True, True)


@pytest.mark.one_database
async def test_a_card_with_many_seasons_and_a_long_record_fits_in_a_message(world):
    guild, alice = world.guild.id, world.alice.id
    for n in range(1, 13):
        world.sql(
            "INSERT INTO season_places VALUES (?, ?, 3, 1, ?, 9, 3, 1, 0, 0)", guild, n, alice
        )
        world.sql("INSERT INTO admin_acts VALUES (?, ?, 1, ?, 'bar', 0, 0, 0)", n, guild, alice)
    card = (await world.slash(world.admin, "ttt-admin member", member=world.alice)).response
    assert (labels(card).count("Take off"), "Next" in labels(card)) == (10, True)


async def test_doctor_finds_an_act_that_does_not_exist(world):
    await world.act_on(world.carol, "Bar")
    world.sql("UPDATE admin_acts SET act = 'knight'")
    (found,) = await world.app.damaged_rows(mend=True)
    assert found.startswith("admin_acts row")
    assert await world.app.damaged_rows(mend=False) == []

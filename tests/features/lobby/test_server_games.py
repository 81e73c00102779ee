"""Other people's games in `/ttt games`."""

import discord
import pytest
from simcord.builders import ChannelHandle

from tests.features.lobby.test_lists import listing
from tests.messages import free_cells, game_id, labels, text


def join(card):
    return f"ttt:1:joingame:{game_id(card)}:0:0"


async def test_it_lists_only_what_the_asker_can_see(world):
    assert "open:True" in text(await listing(world))
    guild, staff = world.guild, world.guild.create_role("staff")
    insider = world.member("[in](sider)", roles=[staff])
    sees = discord.PermissionOverwrite
    rules = {guild.default_role: sees(view_channel=False), staff: sees(view_channel=True)}
    hidden = guild.create_text_channel("staff", overwrites=rules)
    kind = discord.ChannelType.private_thread.value
    made = world.env.backend.create_thread(world.channel.id, "secret", insider.id, type=kind)
    secret = await world.start(insider, hidden, open=True)
    await world.start(insider, ChannelHandle(world.env, guild, made), open=True)
    in_thread = await world.start(insider, world.thread(), open=True)
    await world.start(world.bob, opponent=world.carol)
    await world.start(world.bob)
    duel = await world.duel(world.carol, world.admin)

    games = await listing(world)
    assert text(games).count("https://") == 2
    assert text(games).index(f"/{in_thread.id})") < text(games).index(f"/{duel.id})")
    assert (r"\[in\]\(sider\)" in text(games), "<@" in text(games)) == (True, False)
    assert "I did nothing" in text(
        (await world.press(world.alice, games, join(secret))).followups[0]
    )
    assert "Join" in labels(secret)
    assert f"/{secret.id})" in text(await listing(world, world.member("dave", roles=[staff])))
    assert "https://" not in text((await world.alice.user.slash("ttt games")).response)


async def test_joining_from_it_obeys_the_guards_and_leads_to_the_board(world):
    alice, arcade = world.alice, world.guild.create_text_channel("arcade")
    here = await world.start(world.bob, open=True)
    there = await world.start(world.carol, arcade, open=True)
    games, late = await listing(world), await listing(world, world.admin)
    join_here, join_there = join(here), join(there)

    await world.configure(channel=arcade)
    assert f"<#{arcade.id}>" in text((await world.press(alice, games, join_here)).response)
    await world.press(alice, games, join_there)
    assert (f"/{there.id}) is on" in text(games), len(free_cells(there))) == (True, 9)
    assert f"{world.carol.mention}, [your duel]" in text(world.newest_message(arcade))

    await world.configure(channel=arcade)
    (board,) = (await world.press(alice, games, join_here)).followups
    assert (board.ephemeral, len(free_cells(board))) == (False, 9)
    assert (f"/{board.id})" in text(here), world.pinged()) == (True, [world.carol.id, world.bob.id])
    (told,) = (await world.press(world.admin, late, join_here)).followups
    assert ("I did nothing" in text(told), labels(late)) == (True, [])

    mute = await world.start(world.bob, world.mute_channel(), open=True)
    games = await listing(world, world.admin)
    assert "press Join" in text((await world.press(world.admin, games, join(mute))).response)


@pytest.mark.one_database
async def test_a_long_list_goes_behind_a_button(world):
    for n in range(5):
        await world.start(world.member(f"host{n}"), world.thread(), open=True)
    assert labels(await listing(world)) == ["Join"] * 4 + ["More"]
    for _ in range(3):
        await world.start()
    games = await listing(world)
    await world.click(world.alice, games, "Open games in this server")
    assert labels(games) == ["Join"] * 4 + ["Previous", "Next", "Back"]
    await world.click(world.alice, games, "Next")
    assert ("host0" in text(games), labels(games).count("Join")) == (True, 1)

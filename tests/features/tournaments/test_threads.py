import discord
import pytest
from simcord.builders import ChannelHandle

from tests.features.tournaments.test_tournaments import announce, manage, open_game, pairs, started
from tests.messages import labels, text
from tests.world import private


def thread_of(world):
    ((thread_id,),) = world.sql("SELECT thread_id FROM tournaments ORDER BY id DESC LIMIT 1")
    return ChannelHandle(world.env, world.guild, world.env.backend.get_channel(thread_id))


def posts(world, place):
    """The bot's public messages there, without Discord's own note of a new thread."""
    return [world.live(m) for m in place.history() if m.components and not m.flags.ephemeral]


def people_of(world, number):
    return [world.member(f"player{n}") for n in range(number)]


async def play_round(world, people, place):
    call = world.newest_message(place)
    for x, o in pairs(world, people):
        await world.play(await open_game(world, call, x, o), x, o, [0, 3, 1, 4, 2])
    await world.wait(1)


async def test_eight_players_leave_only_the_standings_and_the_result_in_the_channel(world):
    await world.configure(channel=world.channel)
    people = people_of(world, 8)
    message = await started(world, people)
    thread = thread_of(world)
    call = world.newest_message(thread)
    assert (thread.id, f"/{thread.id})" in text(message)) == (message.id, True)
    assert f"/{thread.id}/{call.id})" in private(
        await world.click(people[0], message, "Open my game")
    )
    assert "not in that" in private(await world.click(world.bob, message, "Open my game"))
    await play_round(world, people, thread)
    world.env.backend.delete_message(world.channel.id, message.id)
    await world.restart(down_for=5)
    for _ in range(2):
        await play_round(world, people, thread)
    standings, result = posts(world, world.channel)
    assert all("is the champion" in text(each) for each in (standings, result))
    assert world.sql("SELECT DISTINCT channel_id FROM games") == [(thread.id,)]
    assert not any("Round" in text(each) for each in posts(world, thread))


@pytest.mark.one_database
@pytest.mark.parametrize("loss", ["locked", "archived", "deleted"])
async def test_a_lost_thread_forfeits_nobody_and_the_games_go_on_in_the_channel(world, loss):
    people = people_of(world, 6)
    message = await started(world, people)
    thread = thread_of(world)
    call = world.newest_message(thread)
    playing, invited, _ = pairs(world, people)
    await world.play(await open_game(world, call, *playing), *playing, [0, 3])
    await open_game(world, call, invited[0])
    await world.wait(100)
    if loss == "deleted":
        world.env.backend.delete_channel(thread.id)
    else:
        await world.set_thread(thread, **{loss: True})
    if loss == "archived":  # Unlike Discord, simcord would take an edit there.
        world.env.inject_error(
            "PATCH", f"/channels/{thread.id}/*", status=400, code=50083, times=None
        )
        await open_game(world, message, invited[1])
    await world.wait({"archived": 1, "locked": 61, "deleted": 205}[loss])
    for _ in range(2):  # The outbox rests the server after each game's refused edit.
        await world.wait(5)
    (again,) = (each for each in posts(world, world.channel) if "no longer use" in text(each))
    assert "thread" not in text(message)
    await world.wait(280)
    assert len(pairs(world, people)) == 3
    board = await open_game(world, again, *(invited[:1] if loss == "archived" else invited))
    assert (board.channel_id, "to move" in text(board)) == (world.channel.id, True)
    await world.play(await open_game(world, again, playing[0]), *playing, [1, 4, 2])
    assert world.endings()[0] == "line"


async def test_a_thread_that_is_locked_for_a_while_gives_that_time_back(world):
    people = people_of(world, 4)
    await started(world, people)
    await world.set_thread(thread := thread_of(world), locked=True)
    await world.wait(40)
    await world.set_thread(thread, locked=False)
    await world.wait(290)
    assert (len(pairs(world, people)), len(posts(world, world.channel))) == (2, 1)
    await world.wait(15)
    assert pairs(world, people) == []


@pytest.mark.one_database
async def test_where_no_thread_will_do_the_round_is_called_in_the_channel(world):
    people, backend = people_of(world, 3), world.env.backend
    silent = {world.guild.default_role: discord.PermissionOverwrite(send_messages_in_threads=False)}
    silent[world.guild.me] = discord.PermissionOverwrite(send_messages_in_threads=True)
    for case in ("refused", "limited", "silent", "locked", "there"):
        channel = world.guild.create_text_channel(
            case, overwrites=silent if case == "silent" else {}
        )
        message = await announce(world, people, channel)
        if error := {"refused": (403, 50013), "limited": (400, 160006)}.get(case):
            world.env.inject_error("POST", "/channels/*/threads", status=error[0], code=error[1])
        if case in ("locked", "there"):
            made = backend.create_thread(channel.id, "chat", world.bob.id, message_id=message.id)
            thread = ChannelHandle(world.env, world.guild, made)
            await world.set_thread(thread, locked=case == "locked")
        await manage(world, message, "Start now")
        await world.wait(20)
        call = world.newest_message(thread if case == "there" else channel)
        assert ("Round 1" in text(call), labels(call)) == (True, ["Open my game"]), case
    assert len(world.requests("POST", "/threads")) == 2


@pytest.mark.one_database
@pytest.mark.parametrize("loss", ["locked", "deleted"])
async def test_a_game_that_nobody_fetches_from_a_lost_thread_does_not_hold_up_the_rest(world, loss):
    people = people_of(world, 3)
    message = await started(world, people)
    thread, (pair,) = thread_of(world), pairs(world, people)
    await world.play(await open_game(world, world.newest_message(thread), *pair), *pair, [0, 3])
    if loss == "deleted":
        world.env.backend.delete_channel(thread.id)
    else:
        await world.set_thread(thread, locked=True)
    for seconds in (61, 10, 270):
        await world.wait(seconds)
    assert "Round 1" in text(message)
    await world.wait(40)
    assert ("Round 2" in text(message), world.endings()) == (True, ["gone"])

from unittest.mock import patch
from zoneinfo import ZoneInfo

import pytest

from bot.chat.sender import Messenger
from bot.clock import DAY, HOUR, MINUTE
from bot.features.club.rules import Plan
from bot.features.club.store import Schedules
from bot.features.tournaments.champions import Champions
from bot.features.tournaments.message import TournamentMessage
from bot.features.tournaments.rules import USUAL_VARIANT
from bot.features.tournaments.weekly import Weekly
from bot.games.guilds import GuildSettings
from bot.games.occasion import NotYetError, Occasion, Period
from bot.i18n import texts_for
from tests.features.tournaments.test_threads import people_of, play_round, posts, thread_of
from tests.features.tournaments.test_tournaments import announce, manage, started
from tests.messages import labels, text
from tests.world import private


async def weekly(world, people=()):
    """Gives its message and its start."""
    schedule = await world.schedule(Period.WEEKLY)
    await world.wait(1)
    (message,) = posts(world, world.channel)
    for who in people:
        await world.click(who, message, "Join")
    return message, schedule.turns[Period.WEEKLY].next_at


async def news(world):
    return await world.as_bot(world.app.part(Weekly).news(texts_for("en"), world.guild.id))


async def test_it_reminds_once_and_starts_on_time_whatever_the_downtime_before(world):
    people = people_of(world, 3)
    message, at = await weekly(world, people)
    assert all(part in text(message) for part in ("Weekly tournament · 5×5", f"<t:{at}:F>"))
    await world.restart(down_for=DAY)
    line = await news(world)
    assert (line.at, f"/{message.id}) starts <t:{at}:R>" in line.text) == (at, True)
    await world.wait_until(at - 16 * MINUTE)
    assert world.pinged() == []
    before = len(world.requests("POST") + world.requests("PATCH"))
    await world.wait(MINUTE)
    assert len(world.requests("POST") + world.requests("PATCH")) == before + 2
    (reminder,) = posts(world, thread := thread_of(world))
    assert f"It starts <t:{at}:R>" in text(reminder)
    await world.restart(down_for=5 * MINUTE)
    await world.wait_until(at - 1)
    assert world.pinged() == [who.id for who in people]
    await world.wait(1)
    assert len(world.requests("POST") + world.requests("PATCH")) == before + 4
    (call,) = posts(world, thread)
    assert all("Round 1 of 3" in text(each) for each in (message, call))
    assert await news(world) is None


@pytest.mark.parametrize(("late", "says"), [(14, "Round 1"), (16, "could not start it on time")])
async def test_downtime_over_the_start_delays_it_a_little_or_calls_it_off(world, late, says):
    message, at = await weekly(world, people_of(world, 3))
    await world.restart(down_for=at - world.now() + late * MINUTE)
    await world.wait(1)
    assert (says in text(message), len(world.pinged())) == (True, 3)  # None was a reminder.


@pytest.mark.one_database
async def test_it_follows_the_calendar_when_the_machine_has_slept(world):
    message, at = await weekly(world, people_of(world, 3))
    clock = world.app.clock
    with patch.object(clock, "calendar", lambda real=clock.calendar: real() + DAY):
        await world.wait_until(at - DAY - 15 * MINUTE)
        assert f"<t:{at}:R>" in text(world.newest_message(thread_of(world)))
        await world.wait(15 * MINUTE)
        assert "Round 1" in text(message)


@pytest.mark.one_database
@pytest.mark.parametrize("trouble", ["empty", "refused", "deleted"])
async def test_with_no_entrants_no_message_or_no_channel_it_ends_quietly(world, trouble):
    if trouble == "refused":
        world.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
        at = (await world.schedule(Period.WEEKLY)).turns[Period.WEEKLY].next_at
        assert await news(world) is None
    else:
        _, at = await weekly(world, people_of(world, 3 * (trouble == "deleted")))
    await world.wait(1)
    if trouble == "deleted":
        world.env.backend.delete_channel(world.channel.id)
    before = len(world.env.http_requests)
    for moment in (at - 15 * MINUTE, at, at + HOUR):
        await world.wait_until(moment)
    sent = [request.method for request in world.env.http_requests[before:]]
    assert sent == ["PATCH"] * (trouble == "empty")
    assert world.sql("SELECT stage != 'joining', send_at FROM tournaments") == [(1, None)]


async def test_an_occasion_gets_one_tournament_with_an_id_of_its_own(world):
    async def run(guild_id, channel_id, at, is_posted=False):
        zone, settings = ZoneInfo("UTC"), GuildSettings()
        occasion = Occasion(guild_id, channel_id, at, zone, "en", settings, USUAL_VARIANT)
        made = await world.as_bot(world.app.part(Weekly).run(occasion))
        if is_posted:
            await world.as_bot(made.posted(99))
        return made.view.to_components()

    at = world.now() + DAY
    with patch("secrets.randbelow", side_effect=[7, 7, 8, 9, 10]):
        first, other = await run(1, 10, at), await run(2, 20, at, is_posted=True)
        assert await run(1, 10, at) == first != other
        with pytest.raises(NotYetError):
            await run(2, 20, at + 7 * DAY)
        await run(1, 11, at)  # Its message never arrived, and the schedule has moved.
    assert world.sql("SELECT channel_id FROM tournaments ORDER BY guild_id") == [(11,), (20,)]


@pytest.mark.one_database
@pytest.mark.parametrize("by_dm", [False, True])
async def test_a_reminder_keeps_count_of_the_players_still_needed(world, by_dm):
    channel = world.mute_channel() if by_dm else world.channel
    message = await announce(world, [world.alice], channel, starts_in=60)
    await world.wait(45 * MINUTE)
    place = world.alice.user.dm_channel if by_dm else channel
    reminder = world.newest_message(place)
    assert "still needed: 2" in text(reminder)
    assert ("Join" in labels(reminder)) != by_dm
    await world.click(world.bob, message if by_dm else reminder, "Join")
    assert "still needed: 1" in text(reminder)
    await world.click(world.carol, message, "Join")
    assert ("needed" in text(reminder), world.pinged().count(world.bob.id)) == (False, 0)
    await world.wait(15 * MINUTE)
    assert reminder.id not in [each.id for each in place.history()]
    assert "Round 1" in text(world.newest_message(place if by_dm else thread_of(world)))


async def test_the_waiting_list_moves_up_in_order_and_hears_how_it_went(world):
    people = people_of(world, 3)
    first, leaver, second, third, unlucky, late = (world.member(f"waits{n}") for n in range(6))
    rules = "bot.features.tournaments"
    with (
        patch.multiple(f"{rules}.entries", MOST_PLAYERS=3, MOST_WAITING=5),
        patch.multiple(f"{rules}.rules", MOST_PLAYERS=3, MOST_WAITING=5),
    ):
        message = await announce(world, people)
        for place, who in enumerate([first, leaver, second, third, unlucky], 1):
            assert f"number {place} on" in private(await world.click(who, message, "Join"))
        assert "waiting list of 5" in private(await world.click(late, message, "Join"))
        assert "Waiting list: 5 of 5" in text(message)
        assert "left the waiting" in private(await world.click(leaver, message, "Withdraw"))
        assert "number 2 on" in private(await world.click(second, message, "Join"))
        assert "number 4 on" in await world.ask(unlucky, "ttt games")
        await world.click(people[0], message, "Withdraw")
        await world.act_on(people[1], "Bar")
        await world.erase(people[2])
        await world.wait(1)
        assert world.pinged() == [first.id, second.id, third.id]
        assert f"so you're in: {third.mention}" in text(world.newest_message())
        await manage(world, message, "Start now")
    _, told = posts(world, world.channel)
    assert f"no place came free for you: {unlucky.mention}" in text(told)
    assert world.pinged().count(unlucky.id) == 1
    assert "not in that" in private(await world.click(unlucky, message, "Open my game"))
    assert world.sql("SELECT count(*) FROM entrants") == [(3,)]


async def test_the_title_goes_to_the_latest_winner_until_a_bar_or_an_erasure(world):
    async def holders():
        return await world.as_bot(world.app.part(Champions).holders(world.guild.id))

    async def winner_among(people):
        await started(world, people, rounds=1)
        await play_round(world, people, thread_of(world))
        return next(who for who in people if f"{who.name} is the" in text(world.newest_message()))

    moved = []

    async def note(execute, guild_id):
        moved.append(len(await execute("SELECT 1 FROM entrants WHERE title = 'won'")))

    world.app.declared.on_titles.append(note)
    people = people_of(world, 3)
    champion = await winner_among(people)
    await manage(world, await started(world, people), *["Cancel the tournament"] * 2)
    assert (await holders(), moved[-1]) == ({champion.id}, 1)
    for is_barred in (False, True):
        if is_barred:
            await world.act_on(champion, "Bar")
            assert (await holders(), moved[-1]) == (set(), 0)
        world.sql("UPDATE tournaments SET won_at = NULL")  # As an earlier release left it.
        world.sql("UPDATE entrants SET title = NULL")
        stats = await world.ask(champion, "ttt stats")
        assert ("Tournaments won: **1**" in stats, "reigning" in stats) == (True, not is_barred)
    await world.wait(HOUR)
    heir = await winner_among([world.alice, world.bob, world.carol])
    assert await holders() == {heir.id}
    moved.clear()
    await world.erase(heir)
    assert (await holders(), bool(moved)) == (set(), True)


@pytest.mark.one_database
@pytest.mark.parametrize("moment", ["after a failed post", "before the post"])
async def test_one_that_was_never_announced_gives_way_to_a_new_time(world, monkeypatch, moment):
    view = TournamentMessage.view

    async def interrupted(*arguments):
        monkeypatch.undo()
        await world.app.part(Schedules).configure(
            world.guild.id, Plan(0), lambda plan: plan._replace(weekly_hour=12)
        )
        if moment == "after a failed post":
            raise TimeoutError
        return await view(*arguments)

    monkeypatch.setattr(TournamentMessage, "view", interrupted)
    at = (await world.schedule(Period.WEEKLY)).turns[Period.WEEKLY].next_at - 6 * HOUR
    await world.wait(MINUTE)
    assert [f"<t:{at}:F>" in text(each) for each in posts(world, world.channel)] == [True]
    assert world.sql("SELECT scheduled_at FROM tournaments") == [(at,)]


@pytest.mark.one_database
@pytest.mark.parametrize("end", ["cancelled", "deleted"])
async def test_the_schedule_stops_promising_one_that_is_off(world, end):
    message, _ = await weekly(world)
    other = world.guild.create_text_channel("other")
    assert "One is announced" in await world.ask(world.admin, "ttt-admin schedule", other)
    if end == "cancelled":
        await manage(world, message, *["Cancel the tournament"] * 2)
    else:
        world.env.backend.delete_channel(world.channel.id)
        await world.wait(1)
    assert "One is announced" not in await world.ask(world.admin, "ttt-admin schedule", other)
    assert await news(world) is None


@pytest.mark.one_database
async def test_it_still_starts_if_the_machine_sleeps_through_its_time_during_an_edit(world):
    message, at = await weekly(world)
    clock, edit = world.app.clock, Messenger.edit

    async def sleeping(*arguments):
        real, slept = clock.calendar, at - clock.calendar()
        clock.calendar = lambda: real() + slept
        return await edit(*arguments)

    with patch.object(Messenger, "edit", sleeping):
        await world.click(world.alice, message, "Join")
    await world.wait(2 * MINUTE)
    assert "called off" in text(message)

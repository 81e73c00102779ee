"""What is on a schedule is posted exactly once, whatever goes wrong."""

import asyncio

import discord
import pytest

from bot.chat.parts import card
from bot.chat.sender import NONCE_LASTS, Messenger
from bot.clock import DAY, HOUR, MINUTE
from bot.concurrency.pace import PER_SECOND
from bot.features import Announcement, Routine
from bot.features.club.delivery import OBSTACLE_LASTS
from bot.features.club.rules import Plan
from bot.features.club.store import Schedules
from bot.games.occasion import Period
from tests.messages import text

DAILY = Period.DAILY


def posts(world, channel=None):
    return [m for m in (channel or world.channel).history() if not m.interaction_metadata]


async def first_daily(world, **choices):
    return (await world.schedule(DAILY, **choices)).turns[DAILY].next_at


@pytest.mark.parametrize("may_read", [True, False])
async def test_a_post_whose_answer_is_lost_is_not_repeated(world, monkeypatch, may_read):
    reading = discord.PermissionOverwrite(read_message_history=may_read)
    channel = world.guild.create_text_channel("club", overwrites={world.guild.me: reading})
    at, post = await first_daily(world, channel_id=channel.id), Messenger.post

    async def unanswered(*arguments):
        await post(*arguments)
        raise TimeoutError

    with monkeypatch.context() as patch:
        patch.setattr(Messenger, "post", unanswered)
        await world.wait_until(at)
    await world.restart(down_for=NONCE_LASTS + 1)
    await world.wait(MINUTE)
    assert len(posts(world, channel)) == 1
    await world.wait_until(at + DAY)
    assert len(posts(world, channel)) == 2


async def test_a_post_waits_out_discords_troubles_and_a_deleted_channel(world):
    at = await first_daily(world)
    world.env.inject_error("POST", "/channels/*/messages", status=503, times=3)
    await world.wait_until(at)
    for _ in range(4):
        await world.wait(NONCE_LASTS)
    assert len(posts(world)) == 1

    await world.as_bot(world.env.bot.get_channel(world.channel.id).delete())
    sent = len(world.env.http_requests)
    for day in (1, 2):
        await world.wait_until(at + day * DAY)
        await world.wait(OBSTACLE_LASTS)
    assert len(world.env.http_requests) == sent
    new = world.guild.create_text_channel("new")
    await world.schedule(DAILY, channel_id=new.id)
    assert len(posts(world, new)) == 1  # Today's, and not the one that is stale.


async def test_a_server_that_is_unavailable_gets_its_post_when_it_is_back(world):
    at = await first_daily(world)
    await world.set_available(False)
    await world.wait_until(at + HOUR)
    await world.set_available(True)
    await world.wait(MINUTE)
    assert len(posts(world)) == 1


async def test_a_damaged_schedule_is_named_and_holds_nothing_up(world):
    at = await first_daily(world)
    world.sql("UPDATE schedules SET plan = replace(plan, 'UTC', 'Atlantis')")
    await world.wait_until(at)
    assert (posts(world), world.sql("SELECT send_at FROM schedules")) == ([], [(None,)])
    assert await world.app.damaged_rows(mend=True) == [f"schedules row {world.guild.id}"]
    assert await world.app.damaged_rows(mend=False) == []


@pytest.mark.one_database
async def test_a_games_edit_goes_before_a_crowd_of_schedules(world):
    async def announce(_):
        return Announcement(card("Good morning"))

    world.app.declared.routines.insert(0, Routine(DAILY, announce))
    at = await first_daily(world)
    for _ in range(2 * PER_SECOND):
        world.guild = world.env.create_guild()
        await world.schedule(DAILY, channel_id=world.guild.create_text_channel("club").id)
    await world.wait_until(at - 10 * MINUTE)
    invitation = await world.start(open=True)

    def served():
        return sum("Good morning" in str(each.json) for each in world.requests("POST"))

    await world.wait_until(at)
    assert "expired" in text(invitation)
    assert 0 < served() < PER_SECOND
    await world.pass_time(3)
    assert served() == 2 * PER_SECOND + 1


async def test_of_two_processes_only_one_takes_what_is_due(both):
    one, other = (app.part(Schedules) for app in both)
    await one.configure(1, Plan(2, is_running=True), lambda plan: plan)
    await both[0].db.write("UPDATE schedules SET send_at = 1")
    claims = await asyncio.gather(one.claim(1), other.claim(1))
    assert [bool(claim) for claim in claims].count(True) == 1

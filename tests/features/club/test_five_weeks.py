"""An admin spends a minute, and the club runs for five weeks, from 2 March to 6 April 2026."""

from datetime import datetime
from zoneinfo import ZoneInfo

import discord

from bot.clock import DAY
from bot.games.outbox import Outbox
from tests.features.club.test_greeting import join
from tests.features.club.test_screen import choose, move_to, turn_to
from tests.features.puzzles.test_daily_post import WIN_IN_2
from tests.features.puzzles.test_puzzle import solve, store_todays
from tests.features.tournaments.test_threads import thread_of
from tests.features.tournaments.test_tournaments import open_game, pairs
from tests.messages import text, walk

BERLIN = ZoneInfo("Europe/Berlin")  # Its clocks go forward on 29 March.
X_WINS, O_WINS = [0, 3, 1, 4, 2], [0, 3, 1, 4, 8, 5]


def moment(local):
    return int(datetime.fromisoformat(f"2026-{local}").replace(tzinfo=BERLIN).timestamp())


async def run_until(world, local):
    """The clock steps to each moment at which the bot has something to send."""
    while (now := world.now()) < (end := moment(local)):
        due = await world.app.part(Outbox).next_due(after=now)
        await world.wait_until(min(due or end, end, now + DAY))


def found(world, words):
    return [m for m in world.channel.history() if words in text(world.live(m))]


def times_of(world, words):
    return [f"{m.created_at.astimezone(BERLIN):%m-%d %H:%M}" for m in found(world, words)]


def wearing(world, role):
    members = world.env.backend.get_guild(world.guild.id).members
    return [user_id for user_id, member in members.items() if role.id in member.role_ids]


async def set_up(world):
    may = discord.Permissions(manage_guild=True, manage_roles=True)
    world.admin = world.member("boss", roles=[world.guild.create_role("boss", permissions=may)])
    roles = [world.guild.create_role(name) for name in ("leader", "champion")]
    screen = (await world.click(world.admin, world.newest_message(), "Set up")).response
    for page, choices in (("zone", ["1:00 PM", "Berlin"]), ("weekly", ["3×3"])):
        await turn_to(world, screen, page)
        for label in choices:
            await choose(world, screen, label)
    for label in ("Back", "Reward roles"):
        await world.click(world.admin, screen, label)
    menus = [part["custom_id"] for part in walk(screen) if part["type"] == 6]
    for role, menu in zip(roles, menus, strict=True):
        await world.admin.select(screen, [role], custom_id=menu)
    for label in ("Back", "Start"):
        await world.click(world.admin, screen, label)
    return roles


async def hold_tournament(world, saturday, best_first):
    for who in best_first:
        await world.click(who, world.live(found(world, "Weekly tournament")[-1]), "Join")
    await run_until(world, f"{saturday} 17:44")
    pinged = len(world.pinged())
    await run_until(world, f"{saturday} 17:59")
    assert sorted(world.pinged()[pinged:]) == sorted(who.id for who in best_first)
    assert pairs(world, best_first) == []
    await run_until(world, f"{saturday} 18:00")
    for _ in range(3):
        call = world.newest_message(thread_of(world))
        for x, o in pairs(world, best_first):
            cells = X_WINS if best_first.index(x) < best_first.index(o) else O_WINS
            await world.play(await open_game(world, call, x, o), x, o, cells)
        await world.wait(1)
    await world.wait(20)


async def test_five_weeks_of_a_club(world):
    alice, bob, carol, dave = world.alice, world.bob, world.carol, world.member("dave")
    await join(world, world.guild)
    await world.wait_until(moment("03-02 13:00"))
    leader, champion = await set_up(world)

    await run_until(world, "03-03 09:05")
    store_todays(world, WIN_IN_2)
    puzzle = (await world.click(alice, world.newest_message(), "Play")).response
    await solve(world, alice, message=puzzle)
    await run_until(world, "03-04 09:05")
    assert "alice" in text(world.newest_message())
    assert "streak: **1 day**" in text(world.newest_message())

    await run_until(world, "03-07 12:00")
    await hold_tournament(world, "03-07", [alice, bob, carol, dave])
    assert wearing(world, champion) == wearing(world, leader) == [alice.id]

    for local in ("03-10 09:00", "03-11 17:30", "03-14 08:59"):
        await run_until(world, local)
        await world.restart(down_for=20)
    await hold_tournament(world, "03-14", [dave, alice, bob, carol])
    assert (wearing(world, champion), wearing(world, leader)) == ([dave.id], [alice.id])

    await run_until(world, "03-25 12:00")  # Nobody has played for eleven days.
    await world.play_out(carol, await world.start(carol))
    await run_until(world, "03-27 08:00")
    await world.restart(down_for=moment("03-28 22:00") - world.now())
    await run_until(world, "03-30 12:00")
    await world.play_out(carol, await world.start(carol))
    await run_until(world, "04-02 12:00")

    days = [f"03-{day:02}" for day in (*range(3, 22), 26, 29, 30, 31)] + ["04-01", "04-02"]
    assert times_of(world, "Puzzle of") == [f"{day} 09:00" for day in days]
    wednesdays = ["03-04", "03-11", "03-18", "03-25", "04-01"]
    opened = [each for each in times_of(world, "Weekly tournament") if each[:5] in wednesdays]
    assert opened == [f"{day} 17:30" for day in wednesdays]
    saturdays = [moment(f"{day} 18:00") for day in ("03-07", "03-14", "03-21", "03-28", "04-04")]
    assert world.sql("SELECT scheduled_at FROM tournaments ORDER BY 1") == list(zip(saturdays))
    assert times_of(world, "Season 1 champions") == ["04-01 00:00"]
    assert len(found(world, "Hello!")) == 1
    assert (wearing(world, champion), wearing(world, leader)) == ([dave.id], [alice.id])
    assert "Tournaments won: **1**" in await world.ask(dave, "ttt stats")
    assert "1 active: 0 new, 1 returning" in await world.ask(world.admin, "ttt-admin status")

    world.env.backend.delete_channel(world.channel.id)
    world.channel = world.guild.create_text_channel("new")
    await run_until(world, "04-04 12:00")
    assert "can't post" in await world.ask(world.admin, "ttt-admin status")
    await move_to(
        world, (await world.slash(world.admin, "ttt-admin schedule")).response, world.channel
    )
    await run_until(world, "04-06 12:00")
    assert times_of(world, "Puzzle of") == ["04-04 12:00", "04-05 09:00", "04-06 09:00"]
    assert not world.sql("SELECT id FROM tournaments WHERE stage IN ('joining', 'playing')")
    assert world.sql("SELECT season FROM seasons") == [(1,)]

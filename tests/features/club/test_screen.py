from datetime import UTC, datetime
from urllib.parse import parse_qs, urlparse
from zoneinfo import ZoneInfo

import discord
import pytest

from bot.chat.parts import card
from bot.clock import DAY, HOUR
from bot.features import Announcement, Routine
from bot.features.club.rules import Plan
from bot.features.club.store import Schedules
from bot.features.club.views import zone_view
from bot.features.club.zones import guessed_zone, read_regions
from bot.games.occasion import Period
from bot.i18n import catalogues, texts_for
from tests.messages import labels, text, walk
from tests.world import private

PAGES = {"daily": 1, "weekly": 2, "monthly": 3, "zone": 4}


def utc(month, day, hour):
    return int(datetime(2026, month, day, hour, tzinfo=UTC).timestamp())


def selects(message):
    return [part for part in walk(message) if "options" in part]


def plain(message):
    return text(message).replace("\N{NARROW NO-BREAK SPACE}", " ")


def link_in(message):
    return parse_qs(urlparse(text(message).partition("](")[2].partition(")")[0]).query)


async def open_screen(world, where=None):
    screen = (await world.slash(world.admin, "ttt-admin schedule", where)).response
    assert screen.ephemeral
    return screen


async def turn_to(world, screen, page):
    await world.admin.select(screen, [str(PAGES[page])], custom_id="ttt:1:schedulepage:0:0:0")


async def choose(world, screen, label):
    """The first option whose label has these words."""
    menu, option = next(
        (menu, option)
        for menu in selects(screen)
        for option in menu["options"]
        if label in option["label"].replace("\N{NARROW NO-BREAK SPACE}", " ")
    )
    await world.admin.select(screen, [option["value"]], custom_id=menu["custom_id"])


async def move_to(world, screen, channel):
    await world.admin.select(screen, [channel], custom_id="ttt:1:schedulechannel:0:0:0")


async def saved(world):
    return await world.as_bot(world.app.part(Schedules).get(world.guild.id))


async def news(world):
    sources = [each for each in world.app.declared.news if ".club." in each.__module__]
    found = [await world.as_bot(each(texts_for("en"), world.guild.id)) for each in sources]
    return [each.at for each in found if each]


@pytest.fixture
def occasions(world):
    """The club knows no routine, so these take the features' place, and note each call."""
    calls = []

    def routine(period):
        async def run(occasion):
            calls.append((period, occasion.at))
            return Announcement(card(f"{period} {occasion.at}"))

        return Routine(period, run)

    world.app.declared.routines[:] = map(routine, Period)
    return calls


async def test_an_admin_looks_changes_everything_starts_and_pauses(world, occasions):
    assert "Nothing is scheduled" in await world.ask(world.admin, "ttt-admin status")
    with world.rewriting(lambda payload: payload.update(locale="en-GB")):
        screen = await open_screen(world, world.thread())
    assert "London, where it is 12:00 AM" in plain(screen)
    assert "duel ratings start afresh" in text(screen)
    assert "Entries open as soon as you start" in text(screen)
    assert "⚠️" not in text(screen)
    assert private(await world.click(world.admin, screen, "Preview")) == f"daily {world.now()}"
    assert [period for period, _ in occasions] == [Period.DAILY]
    assert await saved(world) is None

    await turn_to(world, screen, "zone")
    await choose(world, screen, "1:00 AM")
    await choose(world, screen, "Berlin")
    await turn_to(world, screen, "daily")
    await choose(world, screen, "8:00 AM")
    await world.click(world.admin, screen, "Back")
    await turn_to(world, screen, "weekly")
    for label in ("Tuesday", "8:00 PM", "Ultimate", "30 sec"):
        await choose(world, screen, label)
    await world.click(world.admin, screen, "Back")
    await turn_to(world, screen, "monthly")
    await world.click(world.admin, screen, "Switch off")
    await world.click(world.admin, screen, "Back")
    assert "Tuesday · 8:00 PM · Ultimate · 30 sec a move" in plain(screen)
    assert f"<t:{utc(1, 1, 7)}:R>" in text(screen)
    assert f"<t:{utc(1, 6, 19)}:R>" in text(screen)
    assert not world.requests("POST", "/messages")
    assert await news(world) == []

    await world.click(world.admin, screen, "Start")
    plan = (await saved(world)).plan
    assert (plan.channel_id, plan.zone.key) == (world.channel.id, "Europe/Berlin")
    assert plan.periods == {Period.DAILY, Period.WEEKLY}
    assert await news(world) == [utc(1, 6, 19)]
    await world.wait_until(utc(1, 4, 7))
    assert occasions[1:] == [(Period.DAILY, utc(1, 4, 7)), (Period.WEEKLY, utc(1, 6, 19))]
    assert await news(world) == []

    screen = await open_screen(world)
    await world.click(world.admin, screen, "Pause")
    assert f"announced for <t:{utc(1, 6, 19)}:F>" in text(screen)
    assert labels(screen).count("Start") == 1
    await world.wait(7 * DAY)
    assert len(occasions) == 3


async def test_it_says_what_is_in_the_way_and_goes_on_once_that_is_mended(world, occasions):
    backend, mute = world.env.backend, world.mute_channel()
    roles = backend.get_guild(world.guild.id).roles
    (own_role,) = (role for role in roles.values() if role.managed)
    kept = discord.Permissions(view_channel=True, attach_files=True)

    async def set_role(role_id, permissions):
        backend.edit_role(world.guild.id, role_id, {"permissions": permissions.value})
        await world.env.settle()

    await set_role(own_role.id, kept)
    await set_role(world.guild.id, discord.Permissions(use_application_commands=True) | kept)
    # simcord does not say whose role that is.
    tags = discord.RoleTags({"bot_id": world.env.bot.user.id})
    world.env.bot.get_guild(world.guild.id).get_role(own_role.id).tags = tags
    screen = await open_screen(world)
    await world.click(world.admin, screen, "Start")
    assert "can't post" in text(screen)
    assert "Send Messages, Read Message History, Create Public Threads, Send" in text(screen)
    link = link_in(screen)
    asked = discord.Permissions(int(link["permissions"][0]))
    assert link["guild_id"] == [str(world.guild.id)]
    assert asked > kept
    assert not asked.manage_roles
    assert "can't post" in await world.ask(world.admin, "ttt-admin status")

    await set_role(own_role.id, kept | discord.Permissions(send_messages=True))
    assert not occasions
    assert "can't use a thread" in text(await open_screen(world))
    assert text(world.newest_message()).startswith("weekly")
    await set_role(own_role.id, asked)
    screen = await open_screen(world)
    assert "permissions" not in text(screen)

    await move_to(world, screen, mute)
    assert "no link can grant them: Send Messages." in text(screen)
    assert not link_in(screen)
    backend.delete_channel(mute.id)
    await world.env.settle()
    screen = await open_screen(world)
    assert "has been deleted" in text(screen)
    assert str(mute.id) not in str(screen.components)

    await world.configure(channel=world.guild.create_text_channel("games"))
    await move_to(world, screen, world.channel)
    assert "Games are not allowed" in text(screen)
    await world.wait_until(utc(1, 29, 12))
    assert "resting" in text(await open_screen(world))
    assert "resting" in await world.ask(world.admin, "ttt-admin status")
    assert await news(world) == [utc(2, 1, 5)]


@pytest.mark.one_database
async def test_defaults_forged_values_and_a_server_with_only_the_commands(world, occasions):
    games = world.guild.create_text_channel("games")
    elsewhere = world.env.create_guild("other").create_text_channel("theirs")
    await world.configure(channel=games)
    screen = await open_screen(world)
    assert str(games.id) in str(screen.components)

    for action, subject, value in [
        ("schedule", 5, None),
        ("scheduleswitch", 4, None),
        ("schedulepick", 0, "24"),
        ("schedulepick", 4, "1"),
        ("schedulepick", 5, "1"),
        ("schedulepick", 1, None),
        ("scheduleband", 0, "²"),
        ("schedulezone", 0, "../zone.tab"),
        ("schedulechannel", 0, str(elsewhere.id)),
    ]:
        forged = {"custom_id": f"ttt:1:{action}:{subject}:0:0", "values": [value] * bool(value)}
        with world.rewriting(lambda payload, forged=forged: payload["data"].update(forged)):
            assert "not one of" in private(await world.click(world.admin, screen, "Start"))
    with world.rewriting(lambda payload: payload["member"].update(permissions="0")):
        assert "Manage Server" in private(await world.click(world.admin, screen, "Start"))
    assert await saved(world) is None

    await world.set_available(False)
    assert "try again in a moment" in await world.ask(world.admin, "ttt-admin schedule")
    world.env.backend.emit("GUILD_DELETE", {"id": str(world.guild.id)})
    await world.env.settle()
    installed = {"authorizing_integration_owners": {"0": str(world.guild.id)}}
    with world.rewriting(lambda payload: payload.update(installed)):
        screen = await open_screen(world)
        assert "only my commands" in text(screen)
        assert "bot" in link_in(screen)["scope"][0].split()
        await move_to(world, screen, world.channel)
        assert "daily" in private(await world.click(world.admin, screen, "Preview"))
    assert (await saved(world)).plan.channel_id == world.channel.id


@pytest.mark.parametrize(
    ("language", "now"), [("en", utc(1, 1, 0)), ("ru", utc(7, 1, 0) + HOUR // 2)]
)
def test_every_time_zone_is_on_a_page_that_discord_takes(language, now):
    regions, offered = read_regions(), []
    for band in range(24):
        view = zone_view(catalogues()[language], Plan(1), regions.values(), band, now)
        bands, *places = menus = selects(view.to_components())
        assert len(bands["options"]) == 24
        assert len(list(walk(view.to_components()))) <= 40
        assert len({menu["custom_id"] for menu in menus}) == len(menus)
        for menu in menus:
            assert len(menu["options"]) <= 25
            assert all(len(option["label"]) <= 100 for option in menu["options"])
        offered += [option["value"] for menu in places for option in menu["options"]]
    assert sorted(offered) == sorted(regions)
    assert {"UTC", "Asia/Kathmandu", "Australia/Lord_Howe", "Pacific/Kiritimati"} < set(offered)


def test_the_guess_follows_the_server_if_it_has_chosen_a_locale_and_else_the_admin():
    assert guessed_zone("de", "ja") == ZoneInfo("Europe/Berlin")
    assert guessed_zone("en-US", "ja") == ZoneInfo("Asia/Tokyo")
    assert guessed_zone("en-US", "xx") == ZoneInfo("UTC")
    guesses = {guessed_zone(locale.value, locale.value).key for locale in discord.Locale}
    assert guesses < read_regions().keys() - {"UTC"}

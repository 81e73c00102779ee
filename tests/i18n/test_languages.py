from dataclasses import replace
from string import Formatter

import discord
import pytest

from bot.clock import DAY
from bot.i18n import ENGLISH, catalogues, texts_for
from tests.features.club.test_screen import PAGES, open_screen, turn_to
from tests.features.puzzles.test_daily_post import WIN_IN_2, next_post, solved
from tests.features.puzzles.test_puzzle import store_todays
from tests.messages import labels, text, walk
from tests.world import private

pytestmark = pytest.mark.one_database

LIMITS = {"command": 100, "first": 100, "level": 100, "language": 100, "reset": 100, "button": 80}
SHIPPED = "ar de es fr id it ja ko nl pl pt-BR ru th tr uk vi zh-CN".split()  # noqa: SIM905


def forms(entry):
    return list(entry.values()) if isinstance(entry, dict) else [entry]


def placeholders(form):
    return {name for _, name, _, _ in Formatter().parse(form) if name}


def speaking(person, server="en-US"):
    return lambda payload: payload.update(locale=person, guild_locale=server)


@pytest.mark.parametrize("language", catalogues())
def test_a_catalogue_matches_the_english_one_and_discords_limits(language):
    texts, english = catalogues()[language], catalogues()[ENGLISH]
    categories = {texts.locale.plural_form(count) for count in range(200)} | {"other"}
    assert (texts.in_order("5-3") != "5-3") == (texts.locale.text_direction == "rtl")
    for key, entry in texts.entries.items():
        source = english.entries[key]
        assert isinstance(entry, dict) == isinstance(source, dict), key
        assert not isinstance(entry, dict) or categories <= set(entry), key
        for form in forms(entry):
            assert placeholders(form) == placeholders(forms(source)[0]), key
            assert 0 < len(form) <= LIMITS.get(key.partition(".")[0], 900), key


@pytest.mark.parametrize("language", SHIPPED)
def test_the_shipped_languages_are_complete(language):
    assert catalogues()[language].entries.keys() == catalogues()[ENGLISH].entries.keys()


def test_russian_has_real_plurals():
    said = [texts_for("ru")("log.games", board="", count=n).split()[-1] for n in (1, 2, 5, 21)]
    assert len(set(said)) == 3
    assert said[0] == said[3]


def test_what_is_missing_comes_in_english():
    assert replace(texts_for("de"), entries={})("button.resign") == "Resign"
    assert [texts_for(name).language for name in ("fi", "es-419", "en-GB")] == ["en", "es", "en"]


async def test_boards_follow_the_server_and_private_replies_the_person(world):
    with world.rewriting(speaking("fr", server="de")):
        board = await world.start()
        refusal = private(await world.click(world.bob, board, 0))
        await world.configure(language="ru")
        chosen = await world.start()
    assert texts_for("de")("button.resign") in labels(board)
    assert refusal == texts_for("fr")("refused.not_your_game")
    assert texts_for("ru")("button.resign") in labels(chosen)


async def test_arabic_is_not_one_of_discords_so_private_replies_follow_the_server_too(world):
    await world.configure(language="ar")
    await world.restart()
    assert texts_for("ar")("help.more") in await world.ask(world.alice, "ttt help")
    await world.configure(language="auto")
    assert texts_for("en")("help.more") in await world.ask(world.alice, "ttt help")


def size(part):
    """Discord counts the longest translation of each name and description."""
    total = len(str(part.get("value", "")))
    for field in ("name", "description"):
        said = [part.get(field, ""), *(part.get(f"{field}_localizations") or {}).values()]
        total += max(map(len, said))
    return total + sum(map(size, [*part.get("options", []), *part.get("choices", [])]))


async def test_commands_are_described_in_every_language_within_discords_limit(world):
    expected = {*SHIPPED, "es-ES", "es-419"} - {"ar", "es"}
    for command in world.env.backend.commands[None].values():
        assert size(command) <= 8000
        for part in (command, *command["options"]):
            assert set(part["description_localizations"]) == expected


def wordiest():
    """A catalogue that takes each text from whichever language has the longest."""

    def longest(key):
        form = max((f for t in catalogues().values() for f in forms(t.entries[key])), key=len)
        return form if isinstance(english.entries[key], str) else {"other": form}

    english = catalogues()[ENGLISH]
    return replace(english, entries={key: longest(key) for key in english.entries})


@pytest.fixture
def t(world, monkeypatch):
    """The running bot now speaks the wordiest texts."""
    texts = wordiest()
    for key, entry in texts.entries.items():
        monkeypatch.setitem(catalogues()[ENGLISH].entries, key, entry)
    return texts


async def test_the_longest_messages_fit_in_every_language(world, t):
    """simcord refuses a message that is over one of Discord's limits."""
    board = await world.start(first="ai", board="5x5", level="master")
    why = await world.click(world.alice, board, t("button.why"))
    assert t("why.parts_legend") in private(why)
    assert t("help.more") in await world.ask(world.alice, "ttt help")
    assert t("settings.note") in await world.configure()
    people = [world.alice, *(world.member(f"{i:02}".rjust(32, "@")) for i in range(17))]
    for host in people[1:12]:
        duel = await world.start(host, opponent=world.alice, clock=3600)
        if host in people[:7]:
            await world.click(world.alice, duel, t("button.accept"))
    assert t("list.ending") in await world.ask(world.admin, "ttt-admin end")
    for name in "abc":
        channel = world.guild.create_text_channel(name)
        posted = await world.slash(world.admin, "ttt-admin tournament", channel, starts_in=1)
        for who in people if name == "c" else people[:3]:
            await world.click(who, posted.response, t("button.join"))
    await world.wait(60)
    await world.wait(1)
    standings = await world.click(world.alice, posted.response, t("button.standings"))
    assert t("tournament.scoring") in private(standings)
    listing = (await world.slash(world.alice, "ttt games")).response
    for _ in range(4):
        await world.click(world.alice, listing, t("button.next"))
    assert (text(listing).count("🏆"), t("list.page", page=5, pages=5) in text(listing)) == (
        3,
        True,
    )


async def test_so_do_the_schedules_pages_and_the_daily_post(world, t):
    screen = await open_screen(world, world.mute_channel())
    assert t("schedule.stopped") in text(screen)
    for page in PAGES:
        await turn_to(world, screen, page)
        key = "schedule.which_place" if page == "zone" else f"schedule.about.{page}"
        assert t(key) in text(screen)
        await world.click(world.admin, screen, t("button.back"))

    await world.schedule()
    await next_post(world)
    store_todays(world, WIN_IN_2)
    for user_id in range(1, 13):
        row = user_id, world.guild.id, f"{user_id:02}".rjust(32, "@")
        world.sql("INSERT INTO names (user_id, guild_id, name) VALUES (?, ?, ?)", *row)
        solved(world, user_id, 0, 1)
    post = text(await next_post(world))
    assert t("daily.solvers", number=12) in post
    assert t("daily.streak", count=2) in post


async def test_so_do_the_status_and_the_reward_roles_with_their_warnings(world, t):
    await world.schedule()
    may = discord.Permissions(manage_guild=True, manage_roles=True)
    boss = world.member("boss", roles=[world.guild.create_role("boss", permissions=may)])
    roles = [world.guild.create_role(name) for name in ("gold", "silver")]

    async def open_roles():
        page = (await world.slash(boss, "ttt-admin schedule")).response
        await world.click(boss, page, t("rewards.title"))
        return page

    page = await open_roles()
    menus = [part["custom_id"] for part in walk(page) if part["type"] == 6]
    for role, menu in zip(roles, menus, strict=True):
        await boss.select(page, [role], custom_id=menu)
    for role in roles:
        world.env.backend.delete_role(world.guild.id, role.id)
    world.env.backend.delete_channel(world.channel.id)
    world.channel = world.guild.create_text_channel("new")
    await world.wait(DAY)
    deleted = [t("rewards.deleted", title=t(f"title.{key}")) for key in ("champion", "leader")]
    status = await world.ask(boss, "ttt-admin status")
    assert t("schedule.status.stuck") in status
    assert any(warning in status for warning in deleted)
    shown = text(await open_roles())
    assert all(warning in shown for warning in deleted)


@pytest.mark.parametrize(
    "figure",
    ["5-3", "5\N{NON-BREAKING HYPHEN}3", "3×3", "+1,105", "−73", "2½", "2.5/3", "`/ttt games`"],
)
def test_a_figure_keeps_its_order_in_arabic_and_is_left_alone_in_english(figure):
    arabic = texts_for("ar")
    said = arabic("button.play", what=figure)
    assert f"\u2066{figure}\u2069" in said
    assert arabic.in_order(said) == said
    assert texts_for("en")("button.play", what=figure) == f"Play {figure}"


def test_so_do_figures_that_are_written_in_the_catalogue_or_stand_alone():
    arabic = texts_for("ar")
    assert "\u20663×3\u2069" in arabic("refused.classic_3x3")
    assert arabic.signed(-73) == "\u2066−73\u2069"
    assert arabic.percent(0.5).replace("\u200e", "") == "\u206650%\u2069"


@pytest.mark.parametrize(
    "markup", ["<t:17:R>", "<:a1:23>", "[a](https://discord.com/channels/1/2/3)", r"\`a\`", "1,000"]
)
def test_markup_is_not_taken_for_a_figure(markup):
    assert texts_for("ar").in_order(markup) == markup

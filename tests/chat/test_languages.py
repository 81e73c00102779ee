from dataclasses import replace
from string import Formatter

import pytest

from bot.i18n import ENGLISH, catalogues, texts_for
from tests.chat.world import private
from tests.messages import labels, text

LIMITS = {"command": 100, "first": 100, "level": 100, "language": 100, "reset": 100, "button": 80}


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
    for key, entry in texts.entries.items():
        source = english.entries[key]
        assert isinstance(entry, dict) == isinstance(source, dict), key
        assert not isinstance(entry, dict) or categories <= set(entry), key
        for form in forms(entry):
            assert placeholders(form) == placeholders(forms(source)[0]), key
            assert 0 < len(form) <= LIMITS.get(key.partition(".")[0], 900), key


@pytest.mark.parametrize("language", ["ru", "de", "fr", "es", "pt-BR"])
def test_the_shipped_languages_are_complete(language):
    assert catalogues()[language].entries.keys() == catalogues()[ENGLISH].entries.keys()


def test_russian_has_real_plurals():
    said = [texts_for("ru")("log.games", board="", count=n).split()[-1] for n in (1, 2, 5, 21)]
    assert len(set(said)) == 3
    assert said[0] == said[3]


def test_what_is_missing_comes_in_english():
    assert replace(texts_for("de"), entries={})("button.resign") == "Resign"
    assert [texts_for(name).language for name in ("ja", "es-419", "en-GB")] == ["en", "es", "en"]


async def test_boards_follow_the_server_and_private_replies_the_person(world):
    with world.rewriting(speaking("fr", server="de")):
        board = await world.start()
        refusal = private(await world.click(world.bob, board, 0))
        await world.configure(language="ru")
        chosen = await world.start()
    assert texts_for("de")("button.resign") in labels(board)
    assert refusal == texts_for("fr")("refused.not_your_game")
    assert texts_for("ru")("button.resign") in labels(chosen)


async def test_commands_are_described_in_every_language(world):
    for command in world.env.backend.commands[None].values():
        for part in (command, *command["options"]):
            assert {"ru", "de", "fr", "es-ES", "pt-BR"} <= set(part["description_localizations"])


@pytest.mark.parametrize("language", catalogues())
async def test_the_longest_messages_fit_in_every_language(world, language):
    """simcord refuses a message that is over one of Discord's limits."""
    t = texts_for(language)
    with world.rewriting(speaking(*[{"en": "en-US", "es": "es-ES"}.get(language, language)] * 2)):
        board = await world.start(first="ai", board="5x5")
        why = await world.click(world.alice, board, t("button.why"))
        assert t("why.legend", mark="❌") in private(why)
        assert t("help.more") in await world.ask(world.alice, "ttt help")
        assert t("settings.note") in await world.configure()
        report = await world.ask(world.admin, "ttt-admin retrain", games=9, seed=1)
        assert t("retrain.advice") in report
        for i in range(12):
            await world.start(world.member(f"p{i}"), opponent=world.alice)
        assert t("list.more", count=4) in await world.ask(world.alice, "ttt games")
        assert t("list.ending") in text((await world.slash(world.admin, "ttt-admin end")).response)

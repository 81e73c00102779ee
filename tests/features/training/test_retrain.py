import asyncio

import discord
import pytest

from bot.ai import training
from bot.cli.train import train
from engine import SelfPlayLog
from engine.variants import DEFAULT_VARIANT
from tests.features.history.figures import ai_figures
from tests.messages import button_id, position, text
from tests.sql import refuse_writes
from tests.world import private


async def live_games(world):
    return len(await world.app.ai.models.log(DEFAULT_VARIANT))


def patch_generate(monkeypatch, before):
    real = SelfPlayLog.generate

    def generate(*args, **kwargs):
        before(kwargs["progress"])
        return real(*args, **kwargs)

    monkeypatch.setattr(training.SelfPlayLog, "generate", generate)


def open_to_everyone(world):
    """As a server can, under Integrations."""
    for command in world.env.backend.commands[None].values():
        command["default_member_permissions"] = None


async def test_a_retrain_reports_and_lasts(world):
    report = private(await world.slash(world.admin, "ttt-admin retrain", games=30_000, seed=7))
    results = SelfPlayLog.generate(30_000, 7).results
    assert "30,000 random games" in report
    assert all(f"{count:,}" in report for count in results)
    await world.restart()
    assert await live_games(world) == 30_000


async def test_permission_is_checked_at_run_time(world):
    open_to_everyone(world)
    assert "Manage Server" in private(await world.slash(world.bob, "ttt-admin retrain"))
    await world.restart(operators=frozenset([world.bob.id]))
    open_to_everyone(world)
    assert "is live" in private(await world.slash(world.bob, "ttt-admin retrain", seed=2))


async def test_so_it_is_for_events_and_moderation(world):
    open_to_everyone(world)
    for command in ("tournament", "season", "member", "export"):
        assert "Manage Server" in await world.ask(world.bob, f"ttt-admin {command}")


async def test_the_applications_owner_is_an_operator(world):
    open_to_everyone(world)
    world.env.bot.application.owner = discord.Object(world.bob.id)
    assert "Network" in await ai_figures(world, world.bob)


async def test_admin_commands_refuse_in_a_dm(world):
    def into_a_dm(payload):
        payload["user"] = payload.pop("member")["user"]
        del payload["guild_id"]

    with world.rewriting(into_a_dm):
        assert "only in a server" in private(await world.slash(world.admin, "ttt-admin retrain"))


async def test_games_go_on_during_a_retrain_and_a_second_is_refused(world, monkeypatch):
    people = [world.member(f"p{i}") for i in range(20)]
    games = [await world.start(who) for who in people]

    def wait_for_the_games(progress):
        progress(16_000)
        world.linger(lambda: all("O" in position(board) for board in games))
        world.linger(lambda: "50%" in private(retrains[0]))

    patch_generate(monkeypatch, wait_for_the_games)
    async with world.together():
        retrains = [await world.admin.slash(world.channel, "ttt-admin retrain") for _ in range(2)]
        for who, board in zip(people, games, strict=True):
            await who.click(board, custom_id=button_id(board, 0))
    assert "is live" in private(retrains[0])
    assert "% done" in private(retrains[1])


@pytest.mark.logs_errors
async def test_a_failed_retrain_leaves_the_old_log(world):
    refuse_writes(world.database, "logs")
    assert "old log stays" in private(
        await world.slash(world.admin, "ttt-admin retrain", games=30_000)
    )
    assert await live_games(world) == 32_000
    await world.restart()
    assert await live_games(world) == 32_000


async def test_a_retrain_that_outlives_its_token_reports_by_dm(world, monkeypatch):
    patch_generate(monkeypatch, lambda _: world.env.backend.advance_clock(16 * 60))
    await world.slash(world.admin, "ttt-admin retrain", seed=2)
    assert "is live" in text(world.last_dm(world.admin))


async def test_status_shows_the_log_the_back_end_and_the_games(world):
    await world.start()
    await world.env.create_user("dave").slash("tictactoe")
    status = await ai_figures(world)
    assert "32,000 random games" in status
    assert world.app.ai.moves.backend in status.lower()
    assert "1 in this server, 2 in all" in status


async def test_a_running_bot_picks_up_a_log_trained_in_a_shell(world, database_url, monkeypatch):
    monkeypatch.setenv("TTT_DATABASE_URL", database_url or "")
    monkeypatch.setenv("TTT_DATA_DIR", str(world.settings.data_dir))
    await asyncio.to_thread(train, games=30_000)
    await world.env.advance_time(11)
    assert await live_games(world) == 30_000


async def test_a_weaker_log_is_turned_down_with_before_and_after(world):
    report = private(await world.slash(world.admin, "ttt-admin retrain", games=30, seed=1))
    assert "Turned down" in report
    assert "Old log: can go wrong in 0 of 4,520" in report
    assert "New log: can go wrong in 0 " not in report
    assert await live_games(world) == 32_000


async def test_only_operators_force_and_they_have_no_cooldown(world):
    forced = {"games": 30, "force": True}
    assert "operators" in private(await world.slash(world.admin, "ttt-admin retrain", **forced))
    await world.restart(operators=frozenset([world.admin.id]))
    asked, twin = [
        (await world.slash(world.admin, "ttt-admin retrain", **forced)).response for _ in "12"
    ]
    await world.click(world.admin, twin, "Cancel")
    assert ("old log stays" in text(twin), await live_games(world)) == (True, 32_000)
    yes, figures = button_id(asked, "Use it anyway"), text(asked).splitlines()[:4]
    assert "operators" in private(await world.press(world.bob, await world.start(world.bob), yes))
    await world.click(world.admin, asked, "Use it anyway")
    assert all(part in text(asked) for part in ("is live, although", *figures))
    assert await live_games(world) == 30
    assert "is live" in private(await world.slash(world.admin, "ttt-admin retrain", seed=2))


async def test_the_cooldown_outlasts_a_restart(world):
    await world.slash(world.admin, "ttt-admin retrain", seed=2)
    await world.restart(down_for=590)
    assert "Try again <t:" in private(await world.slash(world.admin, "ttt-admin retrain"))
    await world.env.advance_time(11)
    assert "is live" in private(await world.slash(world.admin, "ttt-admin retrain", seed=2))


async def test_a_cheap_try_that_is_turned_down_starts_no_cooldown(world):
    assert "Try more games" in await world.ask(world.admin, "ttt-admin retrain", games=30, seed=1)
    assert "is live" in await world.ask(world.admin, "ttt-admin retrain", seed=2)


async def test_a_dear_try_starts_the_cooldown_whatever_comes_of_it(world, monkeypatch):
    monkeypatch.setattr("bot.features.training.CHEAP_GAMES", 29)
    assert "Turned down" in await world.ask(world.admin, "ttt-admin retrain", games=30, seed=1)
    assert "a retrain ran" in await world.ask(world.admin, "ttt-admin retrain")

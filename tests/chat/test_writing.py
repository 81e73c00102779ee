"""Buttons work in a channel that a member can only read, and must not let them write there."""

import discord
import pytest

from tests.features.puzzles.test_daily_post import WIN_IN_2
from tests.features.puzzles.test_puzzle import solve, store_todays
from tests.world import private


@pytest.mark.one_database
async def test_no_button_posts_for_a_member_who_may_not_write(world):
    store_todays(world, WIN_IN_2)
    alice = world.alice
    await world.beat(alice, world.bob)
    history = (await world.slash(alice, "ttt history")).response
    replay = (await world.click(alice, history, "Replay")).response
    offers = [
        ("ttt puzzle", await solve(world, alice), "Post here"),
        ("ttt history", replay, "Post here"),
        ("tictactoe", (await world.slash(alice, "ttt help")).response, "Play 3×3"),
    ]
    for command, options in (
        ("ttt apprentice", {}),
        ("ttt leaderboard", {}),
        ("ttt leaderboard", {"kind": "puzzles"}),
    ):
        card = (await world.slash(alice, command, **options)).response
        offers.append((command, card, "Post here"))

    def read_only(payload):
        payload["member"]["permissions"] = str(discord.Permissions(view_channel=True).value)

    with world.rewriting(read_only):
        for command, card, label in offers:
            answer = private(await world.click(alice, card, label))
            assert f"cannot send messages in this channel. Use `/{command}`" in answer

    shared = (await world.click(alice, replay, "Post here")).response
    assert not (await world.click(world.carol, shared, "Play")).response.ephemeral

import pytest
from simcord.builders import ChannelHandle

from tests.chat.world import private
from tests.messages import cells, free_cells, text


async def test_settings_apply_at_once_last_and_stay_in_their_server(world):
    await world.configure(level="easy", x_mark="🐱", o_mark=":dog:", colour="f80", move_time=30)
    for _ in range(2):
        board = await world.start()
        assert "🐶 AI (Easy)" in text(board)
        assert board.components[0]["accent_color"] == 0xFF8800
        await world.restart()
    duel = await world.duel()
    await world.wait(31)
    assert "ran out of time" in text(duel)

    other = world.env.create_guild("other")
    admin, there = world.member("x", admin=True, guild=other), other.create_text_channel("c")
    assert "⭕ AI (Master)" in text(await world.start(admin, there))
    assert "🐱" not in await world.ask(admin, "ttt-admin settings", there, reset="everything")
    assert "🐱" in await world.configure()
    assert "❌ ⭕" in await world.configure(reset="marks")


async def test_another_channel_gets_a_pointer(world):
    arcade = world.guild.create_text_channel("arcade")
    await world.configure(channel=arcade)
    assert arcade.mention in await world.ask(world.alice, "tictactoe")
    thread = world.env.backend.create_thread(arcade.id, "side", world.alice.id)
    for place in (arcade, ChannelHandle(world.env, world.guild, thread)):
        assert free_cells(await world.start(where=place))
    await world.configure(channel=arcade)
    assert free_cells(await world.start())


async def test_a_deleted_channel_locks_nobody_out(world):
    arcade = world.guild.create_text_channel("arcade")
    await world.configure(channel=arcade)
    world.env.backend.delete_channel(arcade.id)
    assert free_cells(await world.start())


async def test_roles_guard_starting_and_joining(world):
    role = world.guild.create_role("players")
    await world.configure(role=role)
    challenge = await world.start(world.member("dave", roles=[role]), open=True)
    assert role.mention in await world.ask(world.alice, "tictactoe")
    assert role.mention in private(await world.click(world.alice, challenge, "Join"))


async def test_the_limit_on_open_games_holds_under_a_rush(world):
    await world.configure(open_games=2)
    async with world.together():
        results = [await world.alice.slash(world.channel, "tictactoe") for _ in range(4)]
    assert sum(not result.response.ephemeral for result in results) == 2
    challenge = await world.start(world.bob, open=True)
    assert "only 2 games" in private(await world.click(world.alice, challenge, "Join"))


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"x_mark": "X"}, "single emoji"),
        ({"x_mark": "🐱🐶"}, "single emoji"),
        ({"x_mark": "@everyone"}, "single emoji"),
        ({"x_mark": "<:stolen:123456789012345678>"}, "single emoji"),
        ({"x_mark": "⭕"}, "must differ"),
        ({"x_mark": "❤", "o_mark": "❤️"}, "must differ"),
        ({"o_mark": "\N{HEAVY MINUS SIGN}"}, "must differ"),
        ({"colour": "reddish"}, "hex"),
    ],
)
async def test_a_bad_setting_is_refused_and_changes_nothing(world, options, reason):
    before = await world.configure()
    assert reason in await world.configure(level="easy", **options)
    assert await world.configure() == before


async def test_a_servers_own_emoji_works_and_its_loss_breaks_no_game(world):
    emoji = world.guild.create_emoji("blob")
    await world.configure(x_mark=f"<:blob:{emoji.id}>")
    board = await world.start()
    await world.click(world.alice, board, 0)
    assert cells(board)[0]["emoji"]["name"] == "blob"
    world.env.inject_error("POST", "/interactions/*", status=400, code=50035)
    await world.click(world.alice, board, 8)
    assert cells(board)[8]["emoji"]["name"] == "❌"

import discord
from simcord.backend.serializers import guild_create_payload

from bot.clock import DAY
from bot.i18n import texts_for
from tests.messages import cells, labels, text
from tests.world import private


async def join(world, guild, times=1):
    """Unlike simcord's own event, that of a real join does not mention `unavailable`."""
    backend = world.env.backend
    payload = guild_create_payload(backend, backend.get_guild(guild.id))
    del payload["unavailable"]
    for _ in range(times):
        backend.emit("GUILD_CREATE", payload)
    await world.env.settle()


def posted_in(world):
    return [int(request.path.split("/")[-2]) for request in world.requests("POST", "/messages")]


async def test_a_server_is_greeted_once_with_play_and_set_up(world):
    await join(world, world.guild, times=2)
    greeting = world.newest_message()
    assert labels(greeting) == ["Play", "Set up"]

    board = (await world.click(world.alice, greeting, "Play")).response
    assert (len(cells(board)), board.ephemeral) == (9, False)
    assert "Manage Server" in private(await world.click(world.alice, greeting, "Set up"))
    screen = (await world.click(world.admin, greeting, "Set up")).response
    assert screen.ephemeral
    assert "Puzzle of" in private(await world.click(world.admin, screen, "Preview"))
    for label in ("Reward roles", "Back", "Start"):
        await world.click(world.admin, screen, label)
    await world.click(world.admin, screen, "Pause")
    assert labels(greeting) == ["Play", "Set up"]

    world.sql("DELETE FROM schedules")
    before = posted_in(world)
    await world.set_available(False)
    await world.set_available(True)
    world.env.backend.emit("GUILD_DELETE", {"id": str(world.guild.id)})
    await world.env.settle()
    await join(world, world.guild)
    assert world.sql("SELECT left_at FROM memberships") == [(None,)]
    await world.restart()
    await join(world, world.guild)
    assert posted_in(world) == before


async def test_it_greets_only_a_new_server_and_only_where_it_may(world):
    hidden, mute = (
        discord.PermissionOverwrite(**{name: False}) for name in ("view_channel", "send_messages")
    )
    german, welcoming, silent = (
        world.env.create_guild(preferred_locale=locale) for locale in ("de", "en-US", "en-US")
    )
    seen = discord.PermissionOverwrite(view_channel=True)
    german.create_text_channel("staff", overwrites={german.default_role: hidden, german.me: seen})
    rules = german.create_text_channel("rules", overwrites={german.default_role: mute})
    chat = german.create_text_channel("chat")
    welcoming.create_text_channel("chat")
    welcome = welcoming.create_text_channel("welcome")
    silent.create_text_channel("rules", overwrites={silent.default_role: mute})
    for guild, system in ((german, rules), (welcoming, welcome)):
        world.env.backend.edit_guild(guild.id, {"system_channel_id": system.id})
    for guild in (german, welcoming, silent):
        await join(world, guild)
    assert posted_in(world) == [chat.id, welcome.id]
    assert text(world.newest_message(chat)) == texts_for("de")("greeting.text")

    await world.wait(DAY)
    world.sql("DELETE FROM memberships")  # As with a database from before they were kept.
    await join(world, world.guild)
    assert posted_in(world) == [chat.id, welcome.id]

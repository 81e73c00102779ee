"""The bot on a database that a release wrote, with a message in the channel for each game."""

from contextlib import asynccontextmanager
from pathlib import Path

from tests.chat.world import open_world
from tests.sql import load_dump, sql

FIXTURES = Path(__file__).parents[1] / "fixtures"


@asynccontextmanager
async def open_released_world(folder, dump, change=""):
    """Gives the world, and the message of each game. `change` is SQL to run on the dump first.

    simcord repeats its IDs, so the server and its people are the ones in the dump.
    """
    database = folder / "tictactoe.sqlite3"
    load_dump(database, (FIXTURES / dump).read_text(encoding="utf-8") + change)
    async with open_world(folder / "scratch", self_play_games=10) as world:
        for _ in range(100):  # New games must not take the IDs of the dump's.
            world.env.backend.snowflake()
        messages = {}
        for (game,) in sql(database, "SELECT id FROM games"):
            messages[game] = await world.start()
            sql(database, "UPDATE games SET message_id = ? WHERE id = ?", messages[game].id, game)
        await world.restart(data_dir=folder)
        yield world, messages

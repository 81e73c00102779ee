"""The long run of kill -9 at random moments. It stops at the first broken promise."""

import argparse
import asyncio
import tempfile

from tests.standin.chaos import kill_at_random
from tests.standin.process import BotProcess
from tests.standin.server import StandIn


async def main(kills, seed):
    with tempfile.TemporaryDirectory() as folder:
        async with StandIn() as discord, BotProcess(discord, folder) as bot:
            counts = await kill_at_random(discord, bot, kills, seed)
    print(f"{kills} kills, every check passed:", dict(counts))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    asyncio.run(main(**vars(parser.parse_args())))

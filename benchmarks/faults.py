"""The long runs of faults on the real process. Each stops at the first broken promise."""

import argparse
import asyncio
import tempfile

from tests.standin.chaos import kill_at_random
from tests.standin.process import BotProcess
from tests.standin.server import StandIn
from tests.standin.storm import play_through_a_storm


async def main(part, kills, seconds, seed):
    with tempfile.TemporaryDirectory() as folder:
        async with StandIn() as discord, BotProcess(discord, folder) as bot:
            if part == "kills":
                counts = await kill_at_random(discord, bot, kills, seed)
            else:
                counts = await play_through_a_storm(discord, bot, seconds, seed)
    print("Every check passed:", dict(counts))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", default="kills", choices=["kills", "storm"])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=600, help="The length of the storm.")
    parser.add_argument("--seed", type=int, default=1)
    asyncio.run(main(**vars(parser.parse_args())))

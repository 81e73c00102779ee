"""Three processes and eight shards on PostgreSQL. A run stops at the first broken promise."""

import argparse
import asyncio
import tempfile

from tests.postgres import PostgresServer
from tests.standin.fleet import Fleet
from tests.standin.fleet_chaos import play_through_troubles, restart_in_turn
from tests.standin.gateway import RECEIVERS
from tests.standin.server import StandIn

PROCESSES, SHARDS = 3, 8


async def main(part, troubles, receivers, seed):
    with (
        tempfile.TemporaryDirectory() as folder,
        PostgresServer(durable=True) as server,
        server.database() as url,
    ):
        async with StandIn(SHARDS) as discord, Fleet(discord, folder, url) as fleet:
            discord.gateway.receivers = receivers
            await fleet.start(PROCESSES)
            if part == "troubles":
                counts = await play_through_troubles(fleet, server, troubles, seed)
            else:
                counts = await restart_in_turn(fleet, seed)
    print("Every check passed:", counts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["troubles", "rolling"])
    parser.add_argument("--troubles", type=int, default=50)
    parser.add_argument("--receivers", choices=RECEIVERS, default="all", help="In a handover.")
    parser.add_argument("--seed", type=int, default=1)
    asyncio.run(main(**vars(parser.parse_args())))

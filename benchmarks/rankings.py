"""Each kind of leaderboard in a server of 10,000 players, and closing many small seasons.

Everyone has solved each of the last 30 puzzles, and one player is off the rankings: the worst case.
Times are of the CPU. The duels' table, which is read from an index, is the baseline.
"""

import asyncio
import tempfile
import time
from datetime import UTC
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from benchmarks.measure import spread
from bot import Settings, create_bot
from bot.clock import DAY
from bot.db import FILE_NAME
from bot.features.moderation.service import Moderation
from bot.features.moderation.store import Act
from bot.features.ratings.closing import Closing
from bot.features.ratings.commands import Leaderboards
from bot.features.ratings.leaders import Leaders
from bot.features.ratings.rankings import KINDS
from bot.games.guilds import GuildSettings
from bot.games.occasion import Occasion
from bot.i18n import texts_for
from engine.variants import DEFAULT_VARIANT
from tests.sql import sql

PEOPLE, GUILD, SMALL_SERVERS, NOW = 10_000, 1, 200, int(time.time())
COUNT = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {PEOPLE})"
FILL = [
    f"{COUNT} INSERT INTO names SELECT i, {GUILD}, 'player' || i FROM n",
    f"{COUNT} INSERT INTO ratings SELECT i, {GUILD}, 3, 25, 5, 3, i * 7 % 2000, 3, 0, 0 FROM n",
    f"{COUNT} INSERT INTO ai_bests SELECT {GUILD}, 3, i, 400 + i % 626, 1 + i % 9, 9 FROM n",
    f"""{COUNT} INSERT INTO solvers SELECT {GUILD}, {NOW // DAY + 1} - day.i, n.i, {NOW}, 1
    FROM n, n AS day WHERE day.i <= 30""",
    "INSERT INTO attempts SELECT user_id, day, x'', 0, '', x'', NULL FROM solvers",
    f"""{COUNT} INSERT INTO ratings SELECT n.i, {GUILD} + server.i, 3, 25, 5, 3, n.i, 3, 0, 0
    FROM n, n AS server WHERE n.i <= 20 AND server.i <= {SMALL_SERVERS}""",
]


async def timed(name, work, runs=20):
    times = []
    for _ in range(runs):
        start = time.process_time()
        await work()
        times.append(time.process_time() - start)
    print(f"{name}: {spread(times)}")


async def main(folder):
    app = create_bot(Settings(data_dir=folder)).app
    reply = SimpleNamespace(t=texts_for("en"), guild_id=GUILD, user_id=1)
    servers = iter(range(GUILD + 1, GUILD + 1 + SMALL_SERVERS))

    def close():
        occasion = Occasion(next(servers), 1, NOW, UTC, "en", GuildSettings(), DEFAULT_VARIANT)
        return app.part(Closing).on_schedule(occasion)

    await app.db.open(verify=False)
    try:
        for statement in FILL:
            sql(folder / FILE_NAME, statement)
        await app.part(Moderation).carry_out(1, GUILD, 1, 2, Act.UNRANK)
        for kind in KINDS:
            await timed(kind, partial(app.part(Leaderboards).show, reply, kind=kind))
        await timed("who leads", partial(app.part(Leaders).holders, GUILD))
        await timed("closing a season of 20 players", close, SMALL_SERVERS)
    finally:
        await app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))

"""Records and reports on a million games, beside counting a leaderboard from the games.

Every game is a duel in one server and one year: the worst case. It also has 100,000 daily puzzles.
"""

import asyncio
import random
import tempfile
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from benchmarks.measure import spread
from bot import Settings, create_bot
from bot.db import FILE_NAME
from bot.features.history.commands import OwnRecord
from bot.features.history.export import export
from bot.features.history.store import History
from bot.features.history.weeks import SINCE_MONDAY, WEEK, WEEKS_SHOWN, Weeks, week_of
from bot.features.moderation.service import Moderation
from bot.features.moderation.store import Act
from bot.features.ratings.commands import Leaderboards
from bot.features.ratings.seasons import Seasons
from bot.i18n import texts_for
from tests.sql import sql

GAMES, PEOPLE, GUILD = 1_000_000, 50_000, 1
NOW, YEAR = int(time.time()), 365 * 24 * 3600

SEATS = " UNION ALL ".join(
    f"SELECT {seat}_id AS user_id, ended_at - (ended_at + {SINCE_MONDAY}) % {WEEK} AS week"
    " FROM games"
    for seat in "xo"
)
FILL = [
    f"""WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {GAMES})
    INSERT INTO games (id, guild_id, channel_id, mode, variant_id, x_id, o_id, seed, language,
                       started_at, move_time, moves, ending, winner, revision, ended_at)
    SELECT i, {GUILD}, 1, 'duel', 3, 1 + i % {PEOPLE}, 1 + (i + 1 + i / {PEOPLE}) % {PEOPLE},
           0, 'en', 0, 180, x'0003010402', 'line', 'X', 6, {NOW} - i * {YEAR} / {GAMES} FROM n""",
    """INSERT INTO tallies
    SELECT x_id, guild_id, 3, 'people', count(*), 0, count(*), 0, 0, 1 FROM games GROUP BY x_id""",
    """INSERT INTO ratings
    SELECT user_id, guild_id, 3, 25, 5, 3, abs(random() % 2000), wins, 0, losses FROM tallies""",
    "INSERT INTO names SELECT user_id, guild_id, 'player' || user_id FROM tallies",
    f"INSERT INTO first_weeks SELECT {GUILD}, user_id, min(week) FROM ({SEATS}) GROUP BY user_id",
    f"""INSERT INTO active_weeks SELECT DISTINCT {GUILD}, week, user_id FROM ({SEATS})
    WHERE week > {week_of(NOW) - WEEKS_SHOWN * WEEK}""",
    """INSERT INTO solvers
    SELECT guild_id, ended_at / 86400, x_id, ended_at, 1 FROM games WHERE id % 10 = 0""",
    "INSERT INTO puzzlers SELECT guild_id, day, user_id, at FROM solvers",
]
NEW_FROM_THE_GAMES = f"""SELECT first, count(*)
FROM (SELECT min(week) AS first FROM ({SEATS}) GROUP BY user_id) GROUP BY first"""
FROM_THE_GAMES = """SELECT iif(winner = 'X', x_id, o_id), count(*) FROM games
WHERE guild_id = 1 AND winner IS NOT NULL GROUP BY 1 ORDER BY 2 DESC LIMIT 10"""


async def timed(name, work, runs=200):
    times, cpu = [], time.process_time()
    for _ in range(runs):
        start = time.perf_counter()
        await work()
        times.append(time.perf_counter() - start)
    print(f"{name}: {spread(times)}; CPU {(time.process_time() - cpu) / runs * 1000:.1f} ms each")


async def main(folder):
    bot, rng = create_bot(Settings(data_dir=folder)), random.Random(1)
    database, part = folder / FILE_NAME, bot.app.part

    def someone():
        user_id, interaction = rng.randint(1, PEOPLE), SimpleNamespace(client=bot)
        return SimpleNamespace(
            t=texts_for("en"), guild_id=GUILD, user_id=user_id, interaction=interaction
        )

    await bot.app.db.open(verify=False)
    try:
        for statement in FILL:
            sql(database, statement)
        await timed("stats", lambda: part(OwnRecord).stats(someone()))
        leaders = part(Leaderboards)
        await timed("leaderboard, first page", lambda: leaders.view(someone(), 0, 3, 0))
        await timed("leaderboard, last page", lambda: leaders.view(someone(), 0, 3, PEOPLE))
        await timed("history", lambda: part(OwnRecord).history(someone()))
        activities = bot.app.declared.activities
        await timed("members by week", lambda: part(Weeks).of(GUILD, activities), 5)
        by_games = partial(asyncio.to_thread, sql, database, NEW_FROM_THE_GAMES)
        await timed("new members, from the games", by_games, 3)
        await timed("export of 10 MB", lambda: export(part(History), GUILD, 10 << 20), 3)
        act = part(Moderation).carry_out
        await timed("off the rankings", lambda: act(1, GUILD, 1, 2, Act.UNRANK), 1)
        await timed("closing the season", lambda: part(Seasons).close(GUILD, 1), 1)
        await timed("from the games", lambda: asyncio.to_thread(sql, database, FROM_THE_GAMES), 5)
    finally:
        await bot.app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))

"""Records and reports on a million games, beside counting a leaderboard from the games.

Every game is a duel in one server and one year: the worst case.
"""

import asyncio
import random
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

from benchmarks.measure import spread
from bot import Settings, create_bot
from bot.chat.commands.history import History
from bot.chat.commands.leaderboards import Leaderboards
from bot.domain.moderation import Act
from bot.i18n import texts_for
from bot.store import FILE_NAME
from tests.sql import sql

GAMES, PEOPLE, GUILD = 1_000_000, 50_000, 1
NOW, YEAR = int(time.time()), 365 * 24 * 3600

FILL = [
    f"""WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {GAMES})
    INSERT INTO games (id, guild_id, channel_id, mode, size, x_id, o_id, seed, language, started_at,
                       moves, ending, winner, revision, ended_at)
    SELECT i, {GUILD}, 1, 'duel', 3, 1 + i % {PEOPLE}, 1 + (i + 1 + i / {PEOPLE}) % {PEOPLE},
           0, 'en', 0, x'0003010402', 'line', 'X', 6, {NOW} - i * {YEAR} / {GAMES} FROM n""",
    """INSERT INTO tallies
    SELECT x_id, guild_id, 3, 'people', count(*), 0, count(*), 0, 0, 1 FROM games GROUP BY x_id""",
    """INSERT INTO ratings
    SELECT user_id, guild_id, 3, 25, 5, 3, abs(random() % 2000), wins, 0, losses FROM tallies""",
    "INSERT INTO names SELECT user_id, guild_id, 'player' || user_id FROM tallies",
]
FROM_THE_GAMES = """SELECT iif(winner = 'X', x_id, o_id), count(*) FROM games
WHERE guild_id = 1 AND winner IS NOT NULL GROUP BY 1 ORDER BY 2 DESC LIMIT 10"""


async def timed(name, work, runs=200):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        await work()
        times.append(time.perf_counter() - start)
    print(f"{name}: {spread(times)}")


async def main(folder):
    bot, rng = create_bot(Settings(data_dir=folder)), random.Random(1)
    database, commands = folder / FILE_NAME, bot.tree.get_command("ttt")

    def someone():
        return SimpleNamespace(t=texts_for("en"), guild_id=GUILD, user_id=rng.randint(1, PEOPLE))

    await bot.services.open()
    try:
        for statement in FILL:
            sql(database, statement)
        await timed("stats", lambda: commands._stats(someone(), None))
        leaders, services = Leaderboards(bot.services), bot.services
        await timed("leaderboard, first page", lambda: leaders.view(someone(), 0, 3, 0))
        await timed("leaderboard, last page", lambda: leaders.view(someone(), 0, 3, PEOPLE))
        await timed("history", lambda: History(services).view(someone()))
        await timed("games by day", lambda: services.reports.days(GUILD), 5)
        await timed("export of 10 MB", lambda: services.reports.export(GUILD, 10 << 20), 3)
        act = services.moderation.carry_out
        await timed("off the rankings", lambda: act(1, GUILD, 1, 2, Act.UNRANK), 1)
        await timed("closing the season", lambda: services.seasons.close(GUILD, 1), 1)
        await timed("from the games", lambda: asyncio.to_thread(sql, database, FROM_THE_GAMES), 5)
    finally:
        await bot.services.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))

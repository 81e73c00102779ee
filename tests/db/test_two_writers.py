"""Two processes that change the same things in one PostgreSQL database at once."""

import asyncio
from dataclasses import replace

import pytest

from bot import create_bot
from bot.errors import Refusal, SetupError
from bot.features.duels.service import Duels
from bot.features.moderation.service import Moderation
from bot.features.moderation.store import Act
from bot.features.ratings.rules import Rating, rate
from bot.features.ratings.seasons import Seasons
from bot.features.solo.service import Solo
from bot.features.tournaments.rounds import advanced
from bot.features.tournaments.service import Tournaments
from bot.games.access import Person
from bot.games.seating import Seating
from bot.games.store import Games
from bot.games.turns import Turns
from bot.settings import Settings
from bot.shards import cluster
from engine import SelfPlayLog
from engine.variants import DEFAULT_VARIANT
from tests.games.made import ALICE, GUILD, IDS, request
from tests.invariants import check_database
from tests.postgres import PostgresServer
from tests.sql import sql


async def duel(app, host, guest):
    game = await app.part(Duels).invite(request(host), DEFAULT_VARIANT, Person(guest), "me")
    return await app.part(Seating).accept(game, request(guest))


def resign(app, game):
    """After enough moves for it to be rated."""
    moves = bytes([0, 3, 1, 4])
    return app.part(Turns).change(game, lambda game: game._replace(moves=moves).resigned(game.o_id))


async def test_two_first_results_at_once_both_count(both, empty_postgres):
    for winner in range(100, 400, 10):
        games = [await duel(both[0], winner, winner + n) for n in (1, 2)]
        await asyncio.gather(*map(resign, both, games))
    check_database(empty_postgres)
    once, _ = rate(Rating(), Rating(), 1, None, 0)
    twice, _ = rate(once, Rating(), 1, None, 0)
    winners = sql(empty_postgres, f"SELECT {', '.join(Rating._fields)} FROM ratings WHERE wins > 0")
    assert winners == [twice] * 30


async def test_games_that_both_finish_count_once(both, empty_postgres):
    games = [await duel(both[0], ALICE, guest) for guest in range(10, 30)]
    orders = zip(both, (games, games[::-1]), strict=True)
    await asyncio.gather(*(resign(app, game) for app, order in orders for game in order))
    assert len(check_database(empty_postgres)) == 20


async def test_no_change_to_settings_is_lost_even_the_first(both):
    def allow(channel):
        return lambda old: replace(old, channels=(*old.channels, channel))

    for guild in range(1, 20):
        await asyncio.gather(*(both[n % 2].guilds.configure(guild, allow(n)) for n in range(4)))
        assert sorted((await both[0].guilds.settings(guild)).channels) == [0, 1, 2, 3]


async def test_the_limit_on_open_games_holds(both):
    for user in range(10, 30):
        tries = (
            both[n % 2].part(Solo).start(request(user, 1), DEFAULT_VARIANT, "easy", "me")
            for n in range(4)
        )
        results = await asyncio.gather(*tries, return_exceptions=True)
        assert sum(isinstance(result, Refusal) for result in results) == 3
        assert len(await both[0].part(Games).open_of(user, GUILD)) == 1


async def test_a_channel_gets_one_tournament_of_64_and_each_pairing_one_game(both, empty_postgres):
    made = (s.part(Tournaments).create(request(1), DEFAULT_VARIANT, None, None) for s in both)
    (cup,) = {tournament.id for tournament in await asyncio.gather(*made)}
    joins = (both[n % 2].part(Tournaments).join(cup, request(100 + n)) for n in range(102))
    results = await asyncio.gather(*joins, return_exceptions=True)
    assert sum(isinstance(result, Refusal) for result in results) == 6  # The list takes 32.
    await both[0].part(Tournaments).change(cup, lambda t: advanced(t, {}, t.due_at))
    entrants = (await both[1].part(Tournaments).get(cup)).entrants
    opened = (
        s.part(Tournaments).open_game(cup, request(e.user_id)) for e in entrants for s in both
    )
    assert len({game.id for game in await asyncio.gather(*opened)}) == 32
    assert len(check_database(empty_postgres)) == 32


async def test_a_season_closes_once_and_a_cheats_opponent_is_refunded_once(both, empty_postgres):
    await resign(both[0], await duel(both[0], ALICE, 8))
    acts = (s.part(Moderation).carry_out(next(IDS), GUILD, 1, ALICE, Act.UNRANK) for s in both)
    await asyncio.gather(*acts)
    closed = await asyncio.gather(
        *(s.part(Seasons).close(GUILD, 1) for s in both), return_exceptions=True
    )
    assert sum(isinstance(result, Refusal) for result in closed) == 1
    assert sql(empty_postgres, "SELECT points FROM season_places") == [(pytest.approx(1000),)]
    assert sql(empty_postgres, "SELECT refunded FROM admin_acts") == [(1,)]


async def test_an_interaction_is_claimed_once_and_never_by_a_process_taken_for_dead(
    both, empty_postgres
):
    claims = await asyncio.gather(*(s.cluster.claim(n) for s in both for n in range(200)))
    assert [a + b for a, b in zip(claims[:200], claims[200:], strict=True)] == [1] * 200
    sql(empty_postgres, "DELETE FROM processes WHERE id = 1")
    assert [await app.cluster.claim(500) for app in both] == [False, True]


async def test_an_outage_is_given_back_once_by_whoever_takes_the_shard(both, empty_postgres):
    await duel(both[0], ALICE, 8)
    sql(empty_postgres, "UPDATE games SET paused = 0, due_at = 5000")
    ((last,),) = sql(empty_postgres, "UPDATE heartbeats SET at = at - 100 RETURNING at")
    for app in both:
        app.uptime.connect(0, 1)
    for _ in range(3):
        await asyncio.gather(*(app.cluster.renew() for app in both))
        await asyncio.gather(*(app.uptime.beat() for app in both))
    ((due,),) = sql(empty_postgres, "SELECT due_at FROM games")
    ((beaten,),) = sql(empty_postgres, "SELECT at FROM heartbeats")
    assert 100 <= due - 5000 <= beaten - last + 1  # No more than has passed, so not twice.
    assert sorted([await app.uptime.is_up(GUILD) for app in both]) == [False, True]


async def test_processes_share_the_databases_time_whatever_their_hosts_say(both):
    both[1].clock.set(both[0].clock.exact() + 3600)
    await both[1].cluster.renew()
    assert abs(both[0].clock.exact() - both[1].clock.exact()) < 1


async def test_the_first_log_is_played_once_and_a_new_one_reaches_both(both):
    played = []
    await asyncio.gather(*(s.ai.models.log(DEFAULT_VARIANT, played.append) for s in both))
    assert played.count(500) == 1
    async with both[0].ai.training.reserve():
        with pytest.raises(Refusal, match="retrain_elsewhere"):
            async with both[1].ai.training.reserve():
                pass
        await both[0].ai.models.publish(SelfPlayLog.generate(600))
    await both[1].ai.models.refresh()
    assert len(await both[1].ai.models.log(DEFAULT_VARIANT)) == 600
    async with both[1].ai.training.reserve():
        pass


async def test_commands_are_uploaded_once_for_each_change(both):
    uploads = []
    for app, version in zip(both * 2, "aaba", strict=True):

        async def upload(version=version):
            uploads.append(version)

        assert await app.cluster.once("commands", version, upload)
    assert uploads == ["a", "b", "a"]


async def test_a_restart_that_fails_no_statement_still_counts_as_an_outage(postgres_server):
    with PostgresServer() as server, server.database() as url:
        app = create_bot(Settings(database_url=url)).app
        await app.db.open(verify=False)
        await app.uptime.start_alone()
        app.uptime.connect(0, 1)
        await duel(app, ALICE, 8)
        await app.uptime.beat()
        sql(url, "UPDATE games SET paused = 0, due_at = 5000")
        for step in (server.stop, server.start):
            await asyncio.to_thread(step)
        await app.uptime.beat()
        assert await app.uptime.is_up(GUILD)
        await app.close()
        assert sql(url, "SELECT due_at > 5000 FROM games") == [(True,)]


async def test_the_number_of_shards_changes_only_when_no_process_is_running(both, monkeypatch):
    monkeypatch.setattr(cluster, "LEASE_TIME", -cluster.SETTLE_TIME)  # It need not wait to be sure.
    await both[1].cluster.leave()
    with pytest.raises(SetupError, match="TTT_SHARDS is 4, but the running processes have 1"):
        await both[1].cluster.join(4, 1, 1)
    await both[0].cluster.leave()
    await both[1].cluster.join(4, 1, 1)
    await both[0].cluster.join(None, 2, 1)
    assert [app.uptime.shard_count for app in both] == [4, 4]


async def test_a_process_that_cannot_connect_a_shard_lets_another_try(both, monkeypatch):
    assert (await both[0].cluster.renew()).awaited == {0}
    assert (await both[1].cluster.renew()).awaited == set()
    monkeypatch.setattr(cluster, "CONNECT_WITHIN", -1)
    assert (await both[0].cluster.renew()).awaited == set()
    assert (await both[1].cluster.renew()).awaited == {0}

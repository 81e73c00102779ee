"""Erasing one person, in every server."""

from bot.store import ratings, tournaments
from bot.store.database import Database, Execute
from bot.store.records import record_lock

_THEIR_OWN = (
    *("tallies", "ratings", "meetings", "pings", "quiet_people"),
    *("teachers", "names", "attempts", "solvers"),
)
_SHARED = (("season_places", "user_id"), ("admin_acts", "user_id"), ("admin_acts", "admin_id"))
"""Other people need these rows too, so each stays without the person's ID."""


async def erase(db: Database, user_id: int, now: int) -> None:
    """Finished games stay, without this person, and open ones play on."""
    rated_in = await db.read("SELECT guild_id FROM ratings WHERE user_id = :user", user=user_id)
    locks = (ratings.lock(guild_id) for (guild_id,) in rated_in)
    async with db.transaction(record_lock(user_id), *locks) as execute:
        for table in _THEIR_OWN:
            await execute(f"DELETE FROM {table} WHERE user_id = :user", user=user_id)
        for table, column in _SHARED:
            await execute(
                f"UPDATE {table} SET {column} = NULL WHERE {column} = :user", user=user_id
            )
        await _leave_finished_games(execute, user_id, now)
        await _leave_tournaments(execute, user_id, now)


async def _leave_finished_games(execute: Execute, user_id: int, now: int) -> None:
    cleared = [f"{c} = nullif({c}, :user)" for c in ("x_id", "o_id", "host_id", "rematch_by")]
    cleared += [f"{s}_points = iif({s}_id = :user, NULL, {s}_points)" for s in "xo"]
    await execute(
        f"UPDATE games SET {', '.join(cleared)}, revision = revision + 1,"
        # No rematch can follow now, so an offer of one has to come off its board.
        " redraw_at = iif(rematch_offer_ends_at > :now, :now, redraw_at),"
        " rematch_offer_ends_at = NULL"
        # Ruling out the AI lets the database use the two seats' indexes.
        " WHERE ((x_id = :user AND x_id != 0) OR (o_id = :user AND o_id != 0))"
        " AND ending IS NOT NULL",
        user=user_id,
        now=now,
    )


async def _leave_tournaments(execute: Execute, user_id: int, now: int) -> None:
    """Their results stay, because other people's tie-breaks count them."""
    sql = "SELECT tournament_id FROM entrants WHERE user_id = :user ORDER BY 1"
    for (tournament_id,) in await execute(sql, user=user_id):
        await tournaments.queue(execute, tournament_id, now)
    await execute(
        "DELETE FROM entrants WHERE user_id = :user AND tournament_id IN"
        " (SELECT id FROM tournaments WHERE stage = 'joining')",
        user=user_id,
    )
    await execute(
        "UPDATE entrants SET user_id = NULL, status = iif(tournament_id IN"
        f" (SELECT id FROM tournaments WHERE {tournaments.OPEN}), 'removed', status)"
        " WHERE user_id = :user",
        user=user_id,
    )

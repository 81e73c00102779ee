"""Each apprentice, its strengths, milestones and teachers. Its place is a server or a DM."""

from bot.db.database import Execute
from bot.db.tables import Table
from bot.features.apprentice.rules import (
    MILESTONES,
    TEACHERS_SHOWN,
    Apprentice,
    Earned,
    Growth,
    Profile,
)
from bot.games.game import AI, Game
from engine.variants.three.apprentice.strength import Strength

APPRENTICES = Table("apprentices", ("place",), per_server=True)
STRENGTHS = Table("apprentice_strengths", ("place", "age"), per_server=True)
TEACHERS = Table("teachers", ("place", "user_id"), per_server=True, personal=True)
EARNED = Table("apprentice_milestones", ("place", "milestone"), per_server=True)
TABLES = [APPRENTICES, STRENGTHS, TEACHERS, EARNED]
_STRENGTH = ", ".join(Strength._fields)


async def profile(
    execute: Execute, place: int, apprentice: Apprentice, at_birth: Strength, now: Strength
) -> Profile:
    strengths = await STRENGTHS.select(execute, f"age, {_STRENGTH}", place=place)
    history = [(0, at_birth), *sorted((age, Strength(*rest)) for age, *rest in strengths)]
    # An earlier release, or the other back end, may have played the same log differently.
    history = [*(point for point in history if point[0] <= apprentice.age), (apprentice.age, now)]
    teachers = await execute(
        "SELECT user_id, lessons FROM teachers WHERE place = :place AND lessons > 0"
        f" ORDER BY lessons DESC, user_id LIMIT {TEACHERS_SHOWN}",
        place=place,
    )
    earned = await _earned(execute, place)
    return Profile(apprentice.name, apprentice.age, history, earned, [(w, n) for w, n in teachers])


async def latest_milestone(
    execute: Execute, place: int, since: int
) -> tuple[str, int, str | None] | None:
    """With when it was earned, and the apprentice's name. Of several in one game, the hardest."""
    rows = await execute(
        "SELECT milestone, earned_at, name FROM apprentice_milestones"
        " JOIN apprentices USING (place) WHERE place = :place AND earned_at >= :since",
        place=place,
        since=since,
    )
    found = {milestone: (milestone, at, name) for milestone, at, name in rows}
    hardest_first = (found[each] for each in reversed(MILESTONES) if each in found)
    return max(hardest_first, key=lambda each: each[1], default=None)


async def rename(execute: Execute, place: int, guild_id: int, name: str) -> None:
    await execute(
        "INSERT INTO apprentices VALUES (:place, :guild, :name, 0, x'')"
        " ON CONFLICT (place) DO UPDATE SET name = :name",
        place=place,
        guild=guild_id,
        name=name,
    )


async def enrol(execute: Execute, place: int, guild_id: int, user_id: int) -> None:
    """A teacher with no lessons yet. Erasing a person finds their DM's apprentice by this row."""
    await execute(
        "INSERT INTO teachers VALUES (:place, :user, :guild, 0) ON CONFLICT DO NOTHING",
        place=place,
        user=user_id,
        guild=guild_id,
    )


def lock(place: int) -> str:
    """The name of every transaction that changes this place's log."""
    return f"apprentice {place}"


async def get(execute: Execute, place: int) -> Apprentice:
    rows = await APPRENTICES.select(execute, "name, age, CAST(log AS BLOB)", place=place)
    return Apprentice(*rows[0]) if rows else Apprentice()


async def teach(execute: Execute, game: Game, growth: Growth) -> tuple[str, ...]:
    """Gives the milestones that the game has earned."""
    where = {"place": game.place, "guild_id": game.guild_id}
    ((age,),) = await execute(
        "INSERT INTO apprentices VALUES (:place, :guild_id, NULL, 1, :log) ON CONFLICT (place)"
        " DO UPDATE SET age = apprentices.age + 1, log = :log RETURNING age",
        log=growth.log,
        **where,
    )
    if growth.strength != await _last_strength(execute, game.place):
        await STRENGTHS.insert(execute, age=age, **growth.strength._asdict(), **where)
    if growth.is_new:
        await execute(
            "INSERT INTO teachers VALUES (:place, :user, :guild_id, 1)"
            " ON CONFLICT (place, user_id) DO UPDATE SET lessons = teachers.lessons + 1",
            user=game.opponent_of(AI),
            **where,
        )
    had = await _earned(execute, game.place)
    new = tuple(
        name for name, met in MILESTONES.items() if met(growth.strength) and name not in had
    )
    for name in new:
        await EARNED.insert(execute, milestone=name, age=age, earned_at=game.ended_at, **where)
    return new


async def _last_strength(execute: Execute, place: int) -> Strength | None:
    rows = await execute(
        f"SELECT {_STRENGTH} FROM {STRENGTHS.name} WHERE place = :place ORDER BY age DESC LIMIT 1",
        place=place,
    )
    return Strength(*rows[0]) if rows else None


async def _earned(execute: Execute, place: int) -> dict[str, Earned]:
    rows = await EARNED.select(execute, "milestone, age, earned_at", place=place)
    return {name: Earned(age, at) for name, age, at in rows}

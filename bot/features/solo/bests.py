"""The strongest AI that each person has beaten in each server, which is what ranks them there.

The rating would not do: it spans servers, swings at first, and is spared by a Hint in a lost game.
A best can only be raised by a win, and a game that is given up in any way still counts as played.
"""

from typing import Annotated, NamedTuple

from pydantic import Field

from bot.db.database import Execute
from bot.db.salvage import read_record
from bot.db.tables import Table, person_lock
from bot.features.solo.rules import LADDER, holds_master
from bot.games.ending import Consequence
from bot.games.game import AI, NO_GUILD, WIN, Game
from bot.games.levels import AUTO
from bot.games.store import HAS_SEAT

AI_BESTS = Table("ai_bests", ("guild_id", "variant_id", "user_id"), per_server=True, personal=True)
RANKING = (
    "SELECT user_id, strength AS points, took AS played FROM ai_bests"
    " WHERE guild_id = :guild AND variant_id = :variant AND strength > 0"
)

_LEVELS = (AUTO, *LADDER)
_STILL_OPEN = (
    f"SELECT count(*) FROM games WHERE {HAS_SEAT} AND ending IS NULL AND guild_id = :guild"
    f" AND variant_id = :variant AND level IN {_LEVELS}"
)

Count = Annotated[int, Field(ge=0)]


class Best(NamedTuple):
    """One person's, on one board."""

    strength: Count = 0
    took: Count = 0
    """The games that they had begun when they reached it."""
    games: Count = 0
    """All that have ended, with help or without a result too."""


async def note_when_it_ends(game: Game) -> Consequence | None:
    counts = game.guild_id != NO_GUILD and game.level in _LEVELS
    user_id = _person(game) if counts else None
    return Consequence(_note, [person_lock(user_id)]) if user_id else None


def _person(game: Game) -> int | None:
    return game.o_id if game.x_id == AI else game.x_id


def _strength_beaten(game: Game) -> int:
    """On two boards `master` cannot be beaten, so against it a draw will do."""
    return (game.ai_rating or 0) if WIN in game.scores().values() or holds_master(game) else 0


async def _note(execute: Execute, games: list[Game]) -> None:
    keys = [(game.guild_id, game.variant_id, _person(game)) for game in games]
    columns = (*AI_BESTS.key, *Best._fields)
    rows = await AI_BESTS.select_each(execute, columns, set(keys))
    bests = {row[: len(AI_BESTS.key)]: read_record(Best, row) for row in rows}
    for key in keys:
        best = bests.get(key, Best())
        bests[key] = best._replace(games=best.games + 1)
    for key, strength in zip(keys, map(_strength_beaten, games), strict=True):
        if strength > (best := bests[key]).strength:
            # Without the open ones, it would pay to leave every lost game standing.
            ((still_open,),) = await execute(_STILL_OPEN, guild=key[0], variant=key[1], user=key[2])
            bests[key] = best._replace(strength=strength, took=best.games + still_open)
    await AI_BESTS.upsert(execute, columns, [(*key, *best) for key, best in bests.items()])

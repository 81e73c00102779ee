"""Someone's wish to play, and the new game that comes of it."""

import secrets
from dataclasses import dataclass, replace

from bot.domain.clocks import DAY, offer_time
from bot.domain.game import Game, Mode
from bot.domain.guild_settings import GuildSettings
from engine.variants import AnyVariant

Seats = tuple[int | None, int | None]
"""These are X's player and O's."""

IDLE_TIME = DAY


@dataclass(frozen=True)
class Request:
    """Who wants to play, and where."""

    id: int
    user_id: int
    guild_id: int
    channel_id: int
    language: str
    """This is the language of what is posted in public."""
    reachable: bool
    settings: GuildSettings
    name: str
    """This is what the person is called there."""

    def with_clock(self, move_time: int | None) -> "Request":
        """With this time for a move, if one is given, in place of the server's."""
        settings = replace(self.settings, move_time=move_time or self.settings.move_time)
        return replace(self, settings=settings)


def new_game(
    request: Request, variant: AnyVariant, level: str | None, seats: Seats, now: int
) -> Game:
    """With no level, it is a duel."""
    settings = request.settings
    return Game(
        id=request.id,
        guild_id=request.guild_id,
        channel_id=request.channel_id,
        reachable=request.reachable,
        variant_id=variant.id,
        mode=Mode.AGAINST_AI if level else Mode.DUEL,
        level=level,
        x_id=seats[0],
        o_id=seats[1],
        seed=secrets.randbits(32),
        language=request.language,
        x_face=settings.x_face,
        o_face=settings.o_face,
        colour=settings.colour,
        started_at=now,
        move_time=IDLE_TIME if level else settings.move_time,
    )


def new_invitation(request: Request, variant: AnyVariant, seats: Seats, now: int) -> Game:
    expires_at = now + offer_time(request.settings.move_time)
    game = new_game(request, variant, None, seats, now)
    return game._replace(host_id=request.user_id, invited=True, expires_at=expires_at)

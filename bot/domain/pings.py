"""Why a game pings someone."""

from enum import StrEnum

from bot.domain.clocks import SLOW
from bot.domain.game import Game


class Ping(StrEnum):
    INVITED = "invited"
    PLAYING = "playing"
    TURN = "turn"
    HURRY = "hurry"


NOTICES = (Ping.TURN, Ping.HURRY)
"""Only slow duels send these, and each person can switch them off."""


def reason_to_ping(game: Game, user_id: int) -> Ping:
    if game.invited:
        return Ping.INVITED
    if game.move_time < SLOW or user_id != game.to_move:
        return Ping.PLAYING
    if game.move_due_at and not game.remind_at:
        return Ping.HURRY
    return Ping.TURN if game.moves else Ping.PLAYING


def reminded(game: Game, now: int) -> Game:
    """With the warning queued, if it is due."""
    if game.remind_at is None or now < game.remind_at:
        return game
    return game._replace(remind_at=None, ping_id=game.to_move, redraw_at=now)

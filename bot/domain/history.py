"""What is known of a server's finished games."""

from typing import NamedTuple


class Result(NamedTuple):
    """One game, as it is exported. Its fields are those of `Game`, with the players' names."""

    id: int
    ended_at: int
    variant_id: int
    level: str | None
    x_id: int | None
    x_name: str | None
    o_id: int | None
    o_name: str | None
    ending: str
    winner: str | None
    x_change: int | None
    """This is None if the game was not rated."""
    o_change: int | None
    tournament_id: int | None
    moves: bytes


class Day(NamedTuple):
    """The games that ended with a result on one day, and the people who played them."""

    begins_at: int
    games: int = 0
    players: int = 0

"""The time before the start: joining, the waiting list, the reminder, and whether it starts."""

from bot.clock import HOUR, MINUTE
from bot.errors import Refusal
from bot.features.tournaments.rules import (
    FEWEST_PLAYERS,
    MOST_PLAYERS,
    MOST_WAITING,
    Entrant,
    Stage,
    Status,
    Tournament,
)

REMIND_BEFORE = 15 * MINUTE
LAST_REMINDER = MINUTE
"""With less than this to go, the first round's call is reminder enough."""
FAR_OFF = 2 * REMIND_BEFORE
"""Entrants get no reminder of a start that was announced less than this ahead."""
LATEST_START = 15 * MINUTE
"""An outage may hold a scheduled start up for this long. After a longer one it is called off."""
STALE_AFTER = HOUR
"""So it is after this long, whatever mixture of outages and queues has held it up."""


def joined(tournament: Tournament, user_id: int) -> Tournament:
    """As a player, or else at the end of the waiting list. Anyone on that keeps their place."""
    tournament.check_open()
    if tournament.entrant(user_id):
        raise Refusal("already_joined")
    if tournament.stage is not Stage.JOINING:
        raise Refusal("tournament_started")
    if tournament.place_of(user_id):
        return tournament
    tournament = _filled(tournament)
    number = max((each.number + 1 for each in tournament.everyone), default=0)
    if len(tournament.entrants) < MOST_PLAYERS:
        return tournament._replace(entrants=(*tournament.entrants, Entrant(number, user_id)))
    if len(tournament.waiting) >= MOST_WAITING:
        raise Refusal("list_full", most=MOST_WAITING)
    last = Entrant(number, user_id, Status.WAITING)
    return tournament._replace(waiting=(*tournament.waiting, last))


def left(tournament: Tournament, user_id: int) -> Tournament:
    """They give up their place altogether. For a player after the start, this changes nothing."""
    tournament.check_open()
    if tournament.place_of(user_id):
        waiting = tuple(each for each in tournament.waiting if each.user_id != user_id)
        return tournament._replace(waiting=waiting)
    entrant = tournament.entered(user_id)
    if tournament.stage is not Stage.JOINING:
        return tournament
    others = tuple(each for each in tournament.entrants if each != entrant)
    return _filled(tournament._replace(entrants=others))


def started_early(tournament: Tournament, now: int, skew: int) -> Tournament:
    tournament.check_open()
    if tournament.stage is not Stage.JOINING:
        return tournament
    if tournament.needed:
        raise Refusal("too_few_players", fewest=FEWEST_PLAYERS)
    return tournament._replace(due_at=now + skew if tournament.keeps_its_time else now)


def advanced(tournament: Tournament, time_left: int) -> Tournament:
    """One that has started by now is given unpaired."""
    tournament = _filled(tournament)  # An erasure frees a place without loading it.
    if time_left > 0:
        if tournament.reminds and tournament.entrants and time_left <= REMIND_BEFORE:
            return tournament._replace(reminds=False, untold=time_left >= LAST_REMINDER)
        return tournament
    if tournament.keeps_its_time and -time_left > STALE_AFTER:
        return tournament.with_news(Stage.MISSED)
    if tournament.needed:
        return tournament.with_news(Stage.TOO_FEW)
    # The first round's call takes the place of any news that a player has not had yet.
    tournament = tournament.with_told([entrant.number for entrant in tournament.entrants])
    left_out = tuple(each._replace(untold=True) for each in tournament.waiting)
    return tournament._replace(stage=Stage.PLAYING, waiting=left_out)


def next_look(tournament: Tournament, skew: int) -> int:
    """When an open one next moves on by itself."""
    reminds = tournament.stage is Stage.JOINING and tournament.reminds and tournament.entrants
    return tournament.due_on_clock(skew) - (REMIND_BEFORE if reminds else 0)


def without_those_left_out(tournament: Tournament) -> Tournament:
    """Nothing is kept about them, once they have been told."""
    if tournament.stage is Stage.JOINING or tournament.untold:
        return tournament
    return tournament._replace(
        waiting=tuple(each for each in tournament.waiting if each.untold or each.awaits_dm)
    )


def _filled(tournament: Tournament) -> Tournament:
    free = max(0, MOST_PLAYERS - len(tournament.entrants))
    moved_up = (e._replace(status=Status.PLAYING, untold=True) for e in tournament.waiting[:free])
    return tournament._replace(
        entrants=(*tournament.entrants, *moved_up), waiting=tournament.waiting[free:]
    )

"""What a tournament has to announce, and to whom."""

from enum import StrEnum
from typing import NamedTuple

from bot.features.tournaments.rules import Entrant, Pairing, Stage, Status, Tournament, Venue


class Kind(StrEnum):
    REMINDER = "r"
    MOVED_UP = "m"
    LEFT_OUT = "l"
    PLAY = "p"
    """A round, a forfeit or the end."""


class News(NamedTuple):
    kind: Kind
    people: list[Entrant]
    nonce: str
    """The same for each try at one message."""
    pairings: tuple[Pairing, ...] = ()
    """Those of a round that has begun, with its bye."""
    forfeits: tuple[Pairing, ...] = ()


def for_channel(tournament: Tournament) -> News | None:
    """The most urgent."""
    untold = [each for each in tournament.everyone if each.untold and not each.awaits_dm]
    if tournament.stage is not Stage.JOINING and (play := _of_play(tournament)):
        return play
    if untold:
        kind = _own_kind(tournament, untold[0])
        return News(kind, untold, _nonce(tournament, f"{kind}{untold[-1].number}"))
    return reminder(tournament) if tournament.untold else None


def reminder(tournament: Tournament) -> News:
    return News(Kind.REMINDER, list(tournament.entrants), _nonce(tournament, Kind.REMINDER))


def for_dm(tournament: Tournament, entrant: Entrant) -> News | None:
    """One entrant's part, as it stands by the time that their turn comes."""
    me, kind = entrant.number, _own_kind(tournament, entrant)
    if kind is not Kind.PLAY:
        return News(kind, [entrant], _nonce(tournament, f"d{kind}{me}"))
    pairings = tuple(pairing for pairing in _to_come(tournament) if me in pairing.players)
    last = [p for p in tournament.pairings if me in p.players and p not in pairings][-1:]
    forfeits = tuple(p for p in last if p.absent and p.round >= tournament.round - 1)
    if tournament.is_open and not (pairings or forfeits):
        return None
    nonce = _nonce(tournament, f"{'p' if pairings else 'n'}{me}")
    return News(kind, [entrant], nonce, pairings, forfeits)


def suits_thread(tournament: Tournament, news: News) -> bool:
    """The result is for the whole channel, and so is a call for more players."""
    is_for_players = news.kind in (Kind.REMINDER, Kind.PLAY)
    return is_for_players and tournament.is_open and not tournament.needed


def _of_play(tournament: Tournament) -> News | None:
    forfeits = tuple(pairing for pairing in tournament.pairings if pairing.untold)
    if not (tournament.untold or forfeits):
        return None
    pairings = tuple(_to_come(tournament)) if tournament.untold else ()
    named = {number for pairing in (*pairings, *forfeits) for number in pairing.players}
    if not tournament.is_open:
        named |= {entrant.number for entrant in (*tournament.active, *tournament.waiting)}
    people = [e for e in tournament.everyone if e.number in named and e.user_id]
    subject = "" if tournament.untold else f"f{forfeits[0].x}"
    subject += "t" * (tournament.venue is Venue.THREAD)  # It may have to be said again outside.
    return News(Kind.PLAY, people, _nonce(tournament, subject), pairings, forfeits)


def _own_kind(tournament: Tournament, entrant: Entrant) -> Kind:
    if tournament.stage is Stage.JOINING:
        return Kind.MOVED_UP if entrant.untold else Kind.REMINDER
    return Kind.LEFT_OUT if entrant.status is Status.WAITING and tournament.is_open else Kind.PLAY


def _to_come(tournament: Tournament) -> list[Pairing]:
    this_round = tournament.this_round if tournament.is_open else []
    return [pairing for pairing in this_round if pairing.o is None or not pairing.outcome]


def _nonce(tournament: Tournament, subject: str) -> str:
    return f"{tournament.id:x}{tournament.round}{tournament.stage[0]}{subject}"

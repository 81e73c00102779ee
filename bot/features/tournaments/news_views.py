"""A tournament's news, as a message that notifies the people whom it concerns."""

from collections.abc import Callable, Sequence

from bot.boards.view import notices_button
from bot.chat.parts import View, card, lines, row
from bot.chat.people import KnownNames, listed, mention
from bot.features.tournaments.news import Kind, News
from bot.features.tournaments.rules import Entrant, Pairing, Tournament, Venue
from bot.features.tournaments.wording import (
    button,
    ending,
    fewer_rounds,
    linked_title,
    round_line,
    way_back,
)
from bot.i18n import RelativeTime, Texts, texts_for

MOST_LINES = 9
"""More pairings than this are run together in small print."""
AWAY = 1
"""The value of a Join button that is not on the tournament's own message."""

Namer = Callable[[Entrant], str]


def news_view(
    tournament: Tournament, news: News, names: KnownNames, skew: int, *, by_dm: bool = False
) -> View:
    """In the channel it mentions everyone whom it concerns, since only that notifies them."""
    t, named = texts_for(tournament.language), set()
    when = RelativeTime(tournament.due_on_calendar(skew))

    def name(entrant: Entrant) -> str:
        named.add(entrant.number)
        return listed(t, entrant.user_id, names) if by_dm else mention(t, entrant.user_id)

    rest, buttons = [], []
    match news.kind:
        case Kind.REMINDER:
            needed = t("tournament.needed", number=tournament.needed) if tournament.needed else None
            lead = lines(t("tournament.soon", when=when), needed)
            buttons = [button(t, tournament, "enter", AWAY), button(t, tournament, "withdraw")]
        case Kind.MOVED_UP:
            moved_up = t("tournament.moved_up", players=", ".join(map(name, news.people)))
            lead = lines(moved_up, t("tournament.soon", when=when))
        case Kind.LEFT_OUT:
            lead = t("tournament.left_out", players=", ".join(map(name, news.people)))
        case Kind.PLAY:
            lead = _lead(t, tournament, names)
            has_games = any(pairing.o is not None for pairing in news.pairings)
            rest = [
                _forfeits(t, tournament, news.forfeits, name),
                _pairings(t, tournament, news.pairings, name),
                t("tournament.call", when=when) if has_games else "",
            ]
            buttons = [button(t, tournament, "opengame")] if tournament.is_open else []
    text = [lines(f"### {linked_title(t, tournament)}", lead), *rest]
    if by_dm:
        buttons = [notices_button(t, are_on=True)]
    elif others := [mention(t, e.user_id) for e in news.people if e.number not in named]:
        text.append("-# " + " ".join(others))
    return card(*filter(None, text), *[row(*buttons)] * bool(buttons), colour=tournament.colour)


def _lead(t: Texts, tournament: Tournament, names: KnownNames) -> str:
    if not tournament.is_open:
        return f"**{ending(t, tournament, names)}**"
    has_moved = tournament.thread_id and tournament.venue is Venue.CHANNEL
    moved = "-# " + t("tournament.thread_lost") if has_moved else None
    return lines(round_line(t, tournament), fewer_rounds(t, tournament), moved)


def _pairings(t: Texts, tournament: Tournament, pairings: Sequence[Pairing], namer: Namer) -> str:
    def name(number: int) -> str:
        return namer(tournament.numbered(number))

    games = [f"❌ {name(p.x)} ⭕ {name(p.o)}" for p in pairings if p.o is not None]
    byes = [t("tournament.bye", player=name(p.x)) for p in pairings if p.o is None]
    return lines(*(games if len(games) <= MOST_LINES else ["-# " + " · ".join(games)]), *byes)


def _forfeits(t: Texts, tournament: Tournament, forfeits: Sequence[Pairing], name: Namer) -> str:
    absent = [tournament.numbered(number) for pairing in forfeits for number in pairing.absent]
    if not absent:
        return ""
    return lines(
        t("tournament.forfeited", players=", ".join(map(name, absent))),
        way_back(t, tournament, absent),
    )

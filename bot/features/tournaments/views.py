"""A tournament's message, and the private cards that its buttons lead to."""

from collections.abc import Sequence
from hashlib import blake2b

from discord import ButtonStyle

from bot.boards.view import Extras, invitation_text
from bot.chat.parts import ButtonId, Component, View, beside, card, lines, pager, question, row
from bot.chat.people import MEDALS, KnownNames, listed
from bot.features.tournaments import rules
from bot.features.tournaments.rules import Entrant, Stage, Status, Tournament, Venue
from bot.features.tournaments.standings import Score, standings
from bot.features.tournaments.wording import (
    button,
    ending,
    fewer_rounds,
    linked_title,
    round_line,
    some,
    title,
    way_back,
)
from bot.games.game import Game
from bot.games.post import Post
from bot.i18n import RelativeTime, Texts, texts_for
from bot.paging import page_of

MOST_NAMED = 16
MOST_ROWS = 8
"""Any more would take the standings past a phone's screen."""
LONGEST_RIVAL = 12
"""An opponent's name is cut to this, so that a line of the standings stays short."""


def tournament_view(tournament: Tournament, names: KnownNames, skew: int) -> View:
    t, due = texts_for(tournament.language), RelativeTime(tournament.due_on_calendar(skew))
    if tournament.stage is Stage.JOINING:
        parts = _joining(t, tournament, names, due)
    elif not tournament.pairings:
        parts = [f"**{ending(t, tournament, names)}**"]
    else:
        parts = _standings(t, tournament, names, due)
    return card(_header(t, tournament), *parts, colour=tournament.colour)


def standings_view(t: Texts, tournament: Tournament, names: KnownNames, number: int) -> View:
    page = page_of(standings(tournament), number, MOST_ROWS)
    return card(
        _header(t, tournament),
        *_table(t, tournament, page.items, names, in_full=True),
        *pager(t, page, ButtonId("standings", tournament.id)),
    )


def manage_view(t: Texts, tournament: Tournament, *, unused_options: bool = False) -> View:
    actions = [*["startnow"] * (tournament.stage is Stage.JOINING), "reposttournament"]
    return card(
        lines(
            t("tournament.manage", link=tournament.link),
            t("tournament.unused") if unused_options else None,
        ),
        # The question's Yes lies beside its No, or on a phone below it, so never in this place.
        row(button(t, tournament, "askcalloff")),
        row(*(button(t, tournament, action) for action in actions)),
    )


def confirm_cancel_view(t: Texts, tournament: Tournament) -> View:
    keep = ButtonId("manage", tournament.id).button(t("button.keep_going"))
    return question(t("confirm.calloff"), button(t, tournament, "calloff"), keep)


def confirm_withdraw_view(t: Texts, tournament: Tournament) -> View:
    yes, no = (button(t, tournament, action) for action in ("sitout", "stayin"))
    return question(t("confirm.withdraw"), yes, no)


def tournament_pointer_view(tournament: Tournament) -> View:
    t = texts_for(tournament.language)
    moved = t("board.moved", link=tournament.link)
    return card(lines(_header(t, tournament), moved), colour=tournament.colour)


def list_entries(t: Texts, tournament: Tournament, user_id: int) -> list[Component]:
    name, repost = linked_title(t, tournament), button(t, tournament, "reposttournament")
    if tournament.stage is Stage.JOINING:
        place = tournament.place_of(user_id)
        return [beside(lines(name, t("tournament.place", place=place) if place else None), repost)]
    if not tournament.entrant(user_id):
        return []
    play = beside(lines(name, round_line(t, tournament)), button(t, tournament, "opengame"))
    # Where the bot can edit its message and has one, it knows that the link works.
    is_there = tournament.post.editable and tournament.post.message_id
    return [play] if is_there else [play, beside(name, repost)]


def board_extras(t: Texts, game: Game) -> Extras | None:
    if not game.event_id:
        return None
    if game.invited and not game.ending:
        # It gives any entrant their own game, whoever's card it is on.
        opening = ButtonId("opengame", game.event_id)
        play = opening.button(t("button.opengame"), style=ButtonStyle.success)
        return Extras("🏆 ", invitation_text(t, game, "tournament"), [play])
    # A tournament gives points even for a game that has no result.
    is_unclear = game.ending and not game.has_result
    return Extras("🏆 ", "-# " + t("board.in_standings") if is_unclear else None)


def _header(t: Texts, tournament: Tournament) -> str:
    return lines(
        f"### 🏆 {title(t, tournament)}",
        "-# " + t("tournament.terms", time=t.duration(tournament.move_time)),
    )


def _joining(
    t: Texts, tournament: Tournament, names: KnownNames, due: RelativeTime
) -> list[str | Component]:
    entrants, rounds = tournament.entrants, tournament.last_round
    waiting = t("tournament.waiting", number=len(tournament.waiting), most=rules.MOST_WAITING)
    return [
        lines(
            f"📅 <t:{due.at}:F>" if tournament.scheduled_at else None,
            t("tournament.starts", when=due, fewest=rules.FEWEST_PLAYERS),
            t("tournament.players", number=len(entrants), most=rules.MOST_PLAYERS, rounds=rounds),
            waiting if len(entrants) >= rules.MOST_PLAYERS else None,
            fewer_rounds(t, tournament),
            some(t, entrants, names, MOST_NAMED),
        ),
        row(*(button(t, tournament, a) for a in ("enter", "withdraw", "manage"))),
    ]


def _standings(
    t: Texts, tournament: Tournament, names: KnownNames, due: RelativeTime
) -> list[str | Component]:
    scores = standings(tournament)
    if tournament.is_open:
        waits = any(not (pairing.game_id or pairing.outcome) for pairing in tournament.this_round)
        call = t("tournament.call", when=due) if waits else None
        back = way_back(t, tournament, tournament.entrants)  # Their notice may be gone by now.
        thread = Post(tournament.games_channel_id, editable=True).link(tournament.guild_id)
        where = t("tournament.in_thread", link=thread) if tournament.venue is Venue.THREAD else None
        lead = lines(round_line(t, tournament), fewer_rounds(t, tournament), where, call, back)
        # Withdraw is not in the last row, which is where its question's Yes may appear.
        rows = [["withdraw", "manage"], ["opengame"]]
    else:
        lead, rows = f"**{ending(t, tournament, names)}**", [[]]
    if tournament.is_open or len(scores) > MOST_ROWS:
        rows[-1].append("standings")
    return [
        lead,
        *_table(t, tournament, scores[:MOST_ROWS], names, in_full=not tournament.is_open),
        *(row(*(button(t, tournament, action) for action in each)) for each in rows if each),
    ]


def _table(
    t: Texts, tournament: Tournament, scores: Sequence[Score], names: KnownNames, *, in_full: bool
) -> list[str]:
    """Only in full does it have the tie-breaks, and say how points are counted."""

    def line(score: Score) -> str:
        entrant, place = score.entrant, score.place
        medal = MEDALS.get(place) if tournament.stage is Stage.FINISHED and score.contends else None
        points, *tie_breaks = (t.number(figure, "0.##") for figure in score[1:4])
        facts = f"{listed(t, entrant.user_id, names)} · **{points}**"
        facts += f" ({' · '.join(tie_breaks)})" if in_full else ""
        return f"{medal or f'`{place}.`'} {facts} {_sign(t, tournament, entrant, names)}".rstrip()

    leaders = [score for score in scores if score.place == 1]
    is_shared = tournament.stage is Stage.FINISHED and len(leaders) > 1
    notes = [
        t("tournament.scoring") if in_full else None,
        t("tournament.flawless") if is_shared and any(s.is_flawless for s in leaders) else None,
        t("tournament.signs") if tournament.is_open else None,
    ]
    return [
        lines(*map(line, scores)),
        lines(*(f"-# {note}" for note in notes if note)),
    ]


def _sign(t: Texts, tournament: Tournament, entrant: Entrant, names: KnownNames) -> str:
    pairing = tournament.pairing_of(entrant)
    if not tournament.is_open:
        return ""
    rival = pairing.opponent_of(entrant.number) if pairing else None
    if pairing and rival is not None and not pairing.outcome:
        user_id = tournament.numbered(rival).user_id or 0
        name = names.get(user_id, "")
        short = name if len(name) <= LONGEST_RIVAL else name[: LONGEST_RIVAL - 1] + "…"
        return f"⏳ {listed(t, user_id, {user_id: short})}"
    if entrant.status is not Status.PLAYING:
        return "💤"
    return "☕" if pairing and rival is None else ""


def checksum(view: View) -> int:
    """It is never 0, and fits the database."""
    digest = blake2b(repr(view.to_components()).encode(), digest_size=7).digest()
    return int.from_bytes(digest) + 1

"""What a tournament's message and its news both say."""

from collections.abc import Iterable, Sequence

from discord import ButtonStyle

from bot.chat.parts import ButtonId, Component
from bot.chat.people import KnownNames, listed
from bot.features.tournaments import rules
from bot.features.tournaments.rules import Entrant, Stage, Status, Tournament
from bot.features.tournaments.standings import champions
from bot.i18n import Texts

MOST_CHAMPIONS = 6
STYLES = {"enter": ButtonStyle.success, "opengame": ButtonStyle.success}


def title(t: Texts, tournament: Tournament) -> str:
    key = "tournament.weekly" if tournament.scheduled_at else "tournament.title"
    return t(key, board=tournament.variant.name)


def way_back(t: Texts, tournament: Tournament, entrants: Iterable[Entrant]) -> str | None:
    """How to be paired again, if any of these can be."""
    has_more_rounds = tournament.is_open and tournament.round < tournament.last_round
    are_out = any(entrant.status is Status.WITHDRAWN for entrant in entrants)
    return t("tournament.come_back") if has_more_rounds and are_out else None


def linked_title(t: Texts, tournament: Tournament) -> str:
    return f"🏆 [{title(t, tournament)}]({tournament.link})"


def fewer_rounds(t: Texts, tournament: Tournament) -> str | None:
    """It is said until the first round ends."""
    if not tournament.is_open or tournament.round > 1 or tournament.rounds <= tournament.last_round:
        return None
    asked = tournament.rounds
    return "-# " + t("tournament.fewer_rounds", asked=asked, needed=2 * asked - 1)


def some(t: Texts, entrants: Sequence[Entrant], names: KnownNames, most: int) -> str:
    who = [listed(t, entrant.user_id, names) for entrant in entrants[:most]]
    return ", ".join([*who, *["…"] * (len(entrants) > most)])


def round_line(t: Texts, tournament: Tournament) -> str:
    return f"**{t('tournament.round', number=tournament.round, rounds=tournament.last_round)}**"


def ending(t: Texts, tournament: Tournament, names: KnownNames) -> str:
    if tournament.stage is Stage.TOO_FEW:
        return t("tournament.too_few", fewest=rules.FEWEST_PLAYERS)
    if tournament.stage is Stage.CANCELLED:
        return t("tournament.cancelled")
    if tournament.stage is Stage.MISSED:
        return t("tournament.missed")
    best = champions(tournament)
    if len(best) == 1:
        result = t("tournament.champion", player=listed(t, best[0].user_id, names))
    elif best:
        result = t("tournament.shared", players=some(t, best, names, MOST_CHAMPIONS))
    else:
        result = t("tournament.no_champion")
    was_cut_short = tournament.round < tournament.last_round
    return f"{result} {t('tournament.cut_short')}" if was_cut_short else result


def button(t: Texts, tournament: Tournament, action: str, value: int = 0) -> Component:
    label = {
        "enter": "join",
        "reposttournament": "repost",
        "askcalloff": "calloff",
        "sitout": "withdraw",
        "stayin": "playon",
    }.get(action, action)
    style = STYLES.get(action, ButtonStyle.secondary)
    return ButtonId(action, tournament.id, value=value).button(t(f"button.{label}"), style=style)

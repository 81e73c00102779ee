"""What a duel did to its players' points, a server's leaderboards, and the close of a season."""

from collections.abc import Sequence

from bot.boards.view import Extras, face
from bot.chat.naming import naming_button
from bot.chat.parts import ButtonId, Component, View, card, lines, pager, question, row
from bot.chat.people import MEDALS, KnownNames, listed
from bot.features.ratings.rankings import DUELS, KINDS, Chosen, Entry
from bot.features.ratings.rules import (
    RIVALS_TO_RANK,
    UNRATED,
    Standing,
    rated,
    was_given_up_early,
    why_unrated,
)
from bot.features.ratings.seasons import Leaderboard, Podiums
from bot.games.game import Game
from bot.i18n import Texts
from bot.paging import PAGE_SIZE, Page
from engine.variants import DEFAULT_VARIANT, AnyVariant


def changes_extras(t: Texts, game: Game) -> Extras | None:
    if not (sides := rated(game)):
        return _why_not_extras(t, game)
    changes = (
        f"{face(game, mark)} {t.number(each.points)} (**{t.signed(each.change)}**)"
        for mark, each in sides.items()
    )
    early = "-# " + t("board.early") if was_given_up_early(game) else None
    return Extras(note=lines("-# " + t("board.ratings"), *changes, early))


def _why_not_extras(t: Texts, game: Game) -> Extras | None:
    """What is known from the start is said from the start."""
    reason = why_unrated(game) if game.is_duel and not game.ending else UNRATED.of(game)
    return Extras(note="-# " + t(f"unrated.{reason}")) if reason else None


def leaderboard_view(
    t: Texts, board: Leaderboard, names: KnownNames, kinds: Sequence[str] | None
) -> View:
    """`kinds` are those that its buttons lead to. Without them it is to be posted, and has none."""
    variant, season, page = board.variant, board.season, board.page
    places = enumerate(page.items, page.number * PAGE_SIZE + 1)
    rows = lines(*(_standing(t, place, leader, names) for place, leader in places))
    which = t("season.closed" if board.is_closed else "season.present", season=season)
    parts: list[str | Component] = [
        lines(f"### {t('leaderboard.title', board=variant.name)}", which),
        rows or t("season.nobody" if board.is_closed else "leaderboard.none"),
        "-# " + t("leaderboard.rules"),
    ]
    if kinds:
        turn = ButtonId("leaders", season, variant.id)
        parts += _controls(t, page, turn, [kind for kind in kinds if kind != DUELS])
    return card(*parts)


def ranking_view(
    t: Texts,
    table: Chosen,
    page: Page[Entry],
    names: KnownNames,
    kinds: Sequence[str] | None,
    *,
    is_named: bool,
) -> View:
    """Any other kind of leaderboard. `is_named` is the wish of whoever looks at it."""
    kind = table.ranking.kind

    def line(entry: Entry) -> str:
        sign = MEDALS.get(entry.place, f"`{entry.place}.`")
        result = t(f"ranking.{kind}.entry", points=entry.points, played=entry.played)
        return f"{sign} {listed(t, entry.user_id, names)} · {result}"

    parts: list[str | Component] = [
        "### " + t(f"ranking.{kind}.title", board=table.variant.name),
        lines(*map(line, page.items)) or t(f"ranking.{kind}.none"),
        "-# " + t(f"ranking.{kind}.rules"),
    ]
    if kinds:
        turn = ButtonId("ranking", KINDS.index(kind), table.variant.id)
        parts += _controls(t, page, turn, [other for other in kinds if other != kind])
        parts.append(row(naming_button(t, is_named=is_named)))
    return card(*parts)


def _controls(
    t: Texts, page: Page[Standing] | Page[Entry], turn: ButtonId, others: Sequence[str]
) -> list[str | Component]:
    """`turn` shows a page of this table, and "share" before its action posts one."""

    def switch(kind: str) -> Component:
        target = ("leaders", 0) if kind == DUELS else ("ranking", KINDS.index(kind))
        return ButtonId(*target, turn.context).button(t(f"kind.{kind}"))

    share = turn._replace(action=f"share{turn.action}", value=page.number)
    buttons = [*map(switch, others), *([share.button(t("button.share"))] if page.items else [])]
    return [*pager(t, page, turn), *([row(*buttons)] if buttons else [])]


def titles_line(t: Texts, won: int, led: Sequence[AnyVariant]) -> str | None:
    facts = [t("season.won", number=won)] if won else []
    if led:
        facts.append(t("season.leading", boards=", ".join(variant.name for variant in led)))
    return "🥇 " + " · ".join(facts) if facts else None


def confirm_close_view(t: Texts, season: int, podiums: Podiums, names: KnownNames) -> View:
    close = ButtonId("closeseason", season)
    keep = ButtonId("leaders", season, DEFAULT_VARIANT.id)
    title = f"### {t('season.present', season=season)}"
    text = lines(title, *_podiums(t, podiums, names), t("season.warning"))
    return question(text, close.button(t("button.closeseason")), keep.button(t("button.back")))


def champions_view(t: Texts, season: int, podiums: Podiums, names: KnownNames) -> View:
    return card(
        f"### 🏆 {t('season.champions', season=season)}",
        *_podiums(t, podiums, names),
        "-# " + afresh(t, season),
    )


def afresh(t: Texts, season: int) -> str:
    return t("season.afresh", command=f"`/ttt leaderboard season:{season}`")


def _podiums(t: Texts, podiums: Podiums, names: KnownNames) -> list[str]:
    return [
        lines(f"**{t.in_order(variant.name)}**", *(_standing(t, *medal, names) for medal in medals))
        for variant, medals in podiums.items()
    ] or [t("season.no_medals")]


def _standing(t: Texts, place: int, leader: Standing, names: KnownNames) -> str:
    medal = MEDALS.get(place) if leader.may_have_a_medal else None
    sign, facts = medal or f"`{place}.`", [t("why.games", **leader._asdict())]
    if not leader.is_ranked:
        sign = "▫️"
        facts.append(t("leaderboard.needs", count=RIVALS_TO_RANK - leader.rivals))
    who = listed(t, leader.user_id, names)
    return lines(f"{sign} {who} · **{t.number(leader.points)}**", "-# " + " · ".join(facts))

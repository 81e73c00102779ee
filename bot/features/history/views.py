"""A person's record, their finished games, and the replay of one."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from bot.boards.view import layout_of, players, status
from bot.chat.parts import ButtonId, Component, View, card, lines, pager, picture, question, row
from bot.features import Charted, InHistory
from bot.features.history.tallies import PEOPLE, Tally
from bot.features.ratings.rules import rated
from bot.games.game import Game
from bot.games.levels import LEVELS
from bot.i18n import RelativeTime, Texts
from bot.paging import Page, page_of
from engine.variants import VARIANTS

REPLAY = "replay.gif"
ROOM, PAGER_HEIGHT, CHART_HEIGHT = 21, 3, 7
"""In lines on a phone, whose screen must also hold a record's heading and buttons."""
LINE_LENGTH = 31


class _Entry(NamedTuple):
    part: str | Charted
    heading: str | None = None
    """Neighbours on a page that have the same one share it."""


def record_page(
    t: Texts,
    tallies: Mapping[tuple[int, str], Tally],
    ratings: Mapping[int, float],
    others: Sequence[str | Charted],
    number: int,
) -> Page[str | Charted]:
    """Titles and streaks come first. `others` are the parts that features add."""
    duels: list[_Entry] = []
    against_ai: list[_Entry] = []
    for variant in VARIANTS:
        points = ratings.get(variant.id)
        rating = "" if points is None else f" · {t('stats.rating', points=round(points))}"
        for opponent in (PEOPLE, *LEVELS):
            if tally := tallies.get((variant.id, opponent)):
                entry = _Entry(_tally(t, opponent, tally), f"**{variant.name}**{rating}")
                (duels if opponent == PEOPLE else against_ai).append(entry)
    texts = [_Entry(part) for part in others if isinstance(part, str)]
    charts = [_Entry(part) for part in others if isinstance(part, Charted)]
    page = page_of(_in_pages([*texts, *duels, *against_ai, *charts]), number, 1)
    return page.of(_under_headings(page.items[0]))


def stats_view(t: Texts, user_id: int, page: Page[str | Charted], *, own: bool) -> View:
    parts: list[str | Component] = []
    for part in page.items:
        parts += [part.text, picture(part.alt)] if isinstance(part, Charted) else [part]
    erase = row(ButtonId("erase").button(t("button.erase")))
    return card(
        f"### {t('stats.title', player=f'<@{user_id}>')}",
        *(parts or [t("stats.none")]),
        *pager(t, page, ButtonId("stats", user_id)),
        *([erase] if own and page.number == 0 else []),
    )


def confirm_erase_view(t: Texts) -> View:
    yes, no = (ButtonId(action).button(t(f"button.{action}")) for action in ("erased", "keep"))
    return question(t("erase.warning"), yes, no)


def history_view(t: Texts, user_id: int, page: Page[Game], more: Sequence[InHistory]) -> View:
    games: list[str | Component] = []
    for game in page.items:
        replay = ButtonId("replay", game.id).button(t("button.replay"), disabled=not game.moves)
        buttons = [button for add in more if (button := add(t, game))]
        games += [_entry(t, user_id, game), row(replay, *buttons)]
    return card(
        f"### {t('history.title')}",
        *(games or [t("stats.none")]),
        *pager(t, page, ButtonId("history")),
    )


def replay_view(t: Texts, game: Game, gif: bytes, *, private: bool) -> View:
    share = ButtonId("sharereplay", game.id).button(t("button.share"))
    return card(
        lines(f"### {layout_of(game.variant).title(t, game.variant)}", players(t, game)),
        picture(t("history.alt"), REPLAY),
        f"**{status(t, game)}**",
        row(share if private else ButtonId("play").button(t("button.play_now"))),
        colour=game.look.colour,
    ).with_file(gif, REPLAY)


def _in_pages(entries: list[_Entry]) -> list[list[_Entry]]:
    if _height(entries) <= ROOM:
        return [entries]
    pages = [entries[:1]]
    for entry in entries[1:]:
        if _height([*pages[-1], entry]) > ROOM - PAGER_HEIGHT:
            pages.append([])
        pages[-1].append(entry)
    return pages


def _under_headings(entries: list[_Entry]) -> list[str | Charted]:
    parts: list[str | Charted] = []
    for heading, group in groupby(entries, lambda entry: entry.heading):
        rows = [entry.part for entry in group]
        parts += [lines(heading, *map(str, rows))] if heading else rows
    return parts


def _height(entries: list[_Entry]) -> int:
    """An estimate, since only the reader's app knows where a line breaks."""
    parts = _under_headings(entries)
    text = lines(*(part.text if isinstance(part, Charted) else part for part in parts))
    rows = text.replace("**", "").splitlines()
    charts = sum(isinstance(part, Charted) for part in parts)
    return sum(math.ceil(len(each) / LINE_LENGTH) for each in rows) + charts * CHART_HEIGHT


def _tally(t: Texts, opponent: str, tally: Tally) -> str:
    name = t("stats.people") if opponent == PEOPLE else t("board.ai", level=t(f"level.{opponent}"))
    facts = [
        t("why.games", **tally._asdict()),
        t("stats.streak", streak=tally.streak, best=tally.best_streak),
    ]
    if tally.helped:
        facts.append(t("stats.helped", count=tally.helped))
    return f"- **{name}** · " + " · ".join(facts)


def _entry(t: Texts, user_id: int, game: Game) -> str:
    mark = game.mark_of(user_id)
    result = {mark: "won", None: "drawn"}.get(game.winner, "lost")
    rating = rated(game).get(mark)
    facts = [
        t(f"history.{result}") + (f" ({t.signed(rating.change)})" if rating else ""),
        f"[{game.variant.name}]({game.link})",
    ]
    how = t(f"history.ending.{game.ending}")
    when = RelativeTime(game.ended_at or game.started_at)
    return lines(" · ".join(facts), players(t, game), f"-# {how} · {when}")

"""Why?, Hint and Review: a picture, and the same facts in words."""

from bot.chat.views.board import face, name
from bot.chat.views.parts import View, card, lines, picture
from bot.domain.game import Game
from bot.i18n import Texts
from engine.decision import Basis, Candidate, Decision, Tag
from engine.evaluation.review import Mistake

MOST_MISTAKES = 10
"""A message holds 4,000 characters, and the last mistakes are the ones that decided it."""


def why_view(t: Texts, decision: Decision) -> View:
    return _decision_view(t, t("why.title", cell=decision.move + 1), decision)


def hint_view(t: Texts, decision: Decision) -> View:
    title = "why.hopeless_title" if decision.is_hopeless else "why.hint_title"
    return _decision_view(t, t(title, cell=decision.move + 1), decision)


def _decision_view(t: Texts, title: str, decision: Decision) -> View:
    ranked = sorted(decision.candidates, key=lambda c: (c.cell != decision.move, -(c.score or 0)))
    signs = dict.fromkeys(decision.filtered_out(), "🚫")
    if not decision.is_hopeless:
        signs[decision.move] = "⭐"
    rows: dict[tuple[str, str], list[str]] = {}  # Cells with the same facts share a line.
    for c in ranked:
        rows.setdefault((signs.get(c.cell, "▫️"), _facts(t, c)), []).append(str(c.cell + 1))
    return card(
        lines(f"### {title}", _how_it_chose(t, decision)),
        picture(t("why.alt")),
        lines(
            *(f"{sign} **{', '.join(cells)}** · {facts}" for (sign, facts), cells in rows.items())
        ),
        f"-# {t('why.legend')}",
    )


def _how_it_chose(t: Texts, decision: Decision) -> str:
    scoring = t(f"basis.{decision.basis}")
    if decision.basis not in (Basis.NETWORK, Basis.FRESH_GAMES):
        return scoring
    found = "hopeless" if decision.is_hopeless else "some" if decision.filtered_out() else "none"
    return f"{t(f'filter.{found}')} {scoring}"


def review_view(t: Texts, game: Game, mistakes: list[Mistake], pictured: Mistake | None) -> View:
    title = f"### {t('review.title')}"
    if pictured is None:
        return card(title, t("review.flawless" if game.variant.solved else "review.nothing_proved"))
    return card(
        title,
        lines(*(_mistake(t, game, mistake) for mistake in mistakes[-MOST_MISTAKES:])),
        picture(t("review.alt")),
        "-# " + t("review.legend", number=pictured.board.ply + 1),
    )


def _facts(t: Texts, c: Candidate) -> str:
    facts = [t("why.games", wins=c.wins, draws=c.draws, losses=c.losses)] if c.games else []
    if c.score is not None:
        facts.append(t("why.score", score=t.number(c.score, "0.000")))
    # A forced loss says why the move is unacceptable, so there is no need to say both.
    found = c.tags - {Tag.UNACCEPTABLE} if Tag.LOSING in c.tags else c.tags
    if found:
        facts.append(", ".join(t(f"tag.{tag}") for tag in sorted(found)))
    return " · ".join(facts)


def _mistake(t: Texts, game: Game, mistake: Mistake) -> str:
    mark = mistake.board.turn
    return "- " + t(
        f"review.{mistake.kind}",
        number=mistake.board.ply + 1,
        player=f"{face(game, mark)} {name(t, game, mark)}",
        played=mistake.played + 1,
        better=mistake.better + 1,
    )

"""Why? and Hint: a picture, and the same facts in words."""

from bot.chat.views.board import face
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.cells import place_of
from bot.chat.views.parts import View, card, lines, picture, row
from bot.domain.game import Game
from bot.i18n import Texts
from engine.decision import Basis, Candidate, Decision, Tag
from engine.evaluation.tactics import reason_for
from engine.position import Position


def hint_view(t: Texts, game: Game, decision: Decision) -> View:
    """The move, one reason and a picture, which together fit a phone's screen."""
    board = game.board
    reason = t(f"reason.{reason_for(board, decision)}")
    return card(
        lines(_title(t, _hint_title(decision), board, decision), reason),
        picture(t("why.hint_alt", cell=decision.move + 1)),
        row(ButtonId(Action.FIGURES, game.id, board.ply).button(t("button.figures"))),
    )


def figures_view(t: Texts, game: Game, board: Position, decision: Decision) -> View:
    return _decision_view(t, _hint_title(decision), game, board, decision)


def why_view(t: Texts, game: Game, board: Position, decision: Decision) -> View:
    return _decision_view(t, "why.title", game, board, decision)


def _hint_title(decision: Decision) -> str:
    return "why.hopeless_title" if decision.is_hopeless else "why.hint_title"


def _title(t: Texts, key: str, board: Position, decision: Decision) -> str:
    return f"### {t(key, cell=decision.move + 1)}\n📍 {place_of(t, board, decision.move)}"


def _decision_view(t: Texts, title: str, game: Game, board: Position, decision: Decision) -> View:
    ranked = sorted(decision.candidates, key=lambda c: (c.cell != decision.move, -(c.score or 0)))
    signs = dict.fromkeys(decision.filtered_out(), "🚫")
    if not decision.is_hopeless:
        signs[decision.move] = "⭐"
    rows: dict[tuple[str, str], list[str]] = {}  # Cells with the same facts share a line.
    for c in ranked:
        rows.setdefault((signs.get(c.cell, "▫️"), _facts(t, c)), []).append(str(c.cell + 1))
    return card(
        lines(_title(t, title, board, decision), _how_it_chose(t, decision)),
        picture(t("why.alt")),
        lines(
            *(f"{sign} **{', '.join(cells)}** · {facts}" for (sign, facts), cells in rows.items())
        ),
        "-# " + t("why.legend", mark=face(game, board.turn)),
    )


def _how_it_chose(t: Texts, decision: Decision) -> str:
    scoring = t(f"basis.{decision.basis}")
    if decision.basis not in (Basis.NETWORK, Basis.FRESH_GAMES):
        return scoring
    found = "hopeless" if decision.is_hopeless else "some" if decision.filtered_out() else "none"
    return f"{t(f'filter.{found}')} {scoring}"


def _facts(t: Texts, c: Candidate) -> str:
    facts = [t("why.games", wins=c.wins, draws=c.draws, losses=c.losses)] if c.games else []
    if c.score is not None:
        facts.append(t("why.score", score=t.number(c.score, "0.000")))
    # A forced loss says why the move is unacceptable, so there is no need to say both.
    found = c.tags - {Tag.UNACCEPTABLE} if Tag.LOSING in c.tags else c.tags
    if found:
        facts.append(", ".join(t(f"tag.{tag}") for tag in sorted(found)))
    return " · ".join(facts)

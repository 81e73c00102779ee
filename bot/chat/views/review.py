"""Review: one move of a finished game at a time, with what was wrong with it."""

from bot.chat.views.board import face, name
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.cells import cell_name
from bot.chat.views.parts import View, card, lines, picture, row
from bot.domain.game import Game
from bot.i18n import Texts
from engine.evaluation.review import Mistake, Review
from engine.evaluation.tactics import cause_of


def review_view(t: Texts, game: Game, review: Review, ply: int) -> View:
    """The move to show is the one that was made after `ply` others."""
    board, last, mistake = game.board_after(ply), len(game.moves) - 1, review.mistake_at(ply)
    facts = {
        "number": ply + 1,
        "player": f"{face(game, board.turn)} {name(t, game, board.turn)}",
        "played": cell_name(board, game.moves[ply]),
    }
    if mistake:
        cause, better = cause_of(mistake), cell_name(board, mistake.better)
        verdict = lines(
            t(f"review.{mistake.kind}", better=better, **facts),
            cause and t(f"cause.{cause}", better=better),
        )
    else:
        verdict = t("review.played", **facts)
    notes = [t("review.legend")] if mistake else []
    if review.chances:
        x, (before, after) = face(game, "X"), review.chances[ply : ply + 2]
        change = {"before": t.percent(round(before, 2)), "after": t.percent(round(after, 2))}
        verdict = lines(verdict, t("review.chance", mark=x, **change))
        notes.append(t("review.chart", mark=x))
    back = ButtonId(Action.REVIEW_STEP, game.id, max(ply - 1, 0), value=0)
    forward = ButtonId(Action.REVIEW_STEP, game.id, min(ply + 1, last), value=1)
    return card(
        lines(f"### {t('review.title')}", _summary(t, game, review.mistakes)),
        picture(t("review.alt")),
        lines(verdict, *(f"-# {note}" for note in notes)),
        row(
            back.button(t("button.previous"), disabled=ply == 0),
            forward.button(t("button.next"), disabled=ply == last),
        ),
    )


def _summary(t: Texts, game: Game, mistakes: list[Mistake]) -> str:
    if not mistakes:
        return t("review.flawless" if game.variant.solved else "review.nothing_found")
    numbers = (f"#{m.board.ply + 1} {face(game, m.board.turn)}" for m in mistakes)
    return t("review.summary", moves=len(game.moves), mistakes=", ".join(numbers))

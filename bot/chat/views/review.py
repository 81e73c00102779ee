"""Review: one move of a finished game at a time, with what was wrong with it."""

from bot.chat.views.board import face, name
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.parts import View, card, lines, picture, row
from bot.domain.game import Game
from bot.i18n import Texts
from engine.evaluation.review import Mistake
from engine.evaluation.tactics import cause_of


def review_view(t: Texts, game: Game, mistakes: dict[int, Mistake], ply: int) -> View:
    """`mistakes` are by the number of marks before them, and so is the move to show."""
    mark, last, mistake = game.board_after(ply).turn, len(game.moves) - 1, mistakes.get(ply)
    facts = {
        "number": ply + 1,
        "player": f"{face(game, mark)} {name(t, game, mark)}",
        "played": game.moves[ply] + 1,
    }
    if mistake:
        cause = cause_of(mistake)
        verdict = lines(
            t(f"review.{mistake.kind}", better=mistake.better + 1, **facts),
            cause and t(f"cause.{cause}", better=mistake.better + 1),
        )
    else:
        verdict = t("review.played", **facts)
    back = ButtonId(Action.REVIEW_STEP, game.id, max(ply - 1, 0), value=0)
    forward = ButtonId(Action.REVIEW_STEP, game.id, min(ply + 1, last), value=1)
    return card(
        lines(f"### {t('review.title')}", _summary(t, game, mistakes)),
        picture(t("review.alt")),
        lines(verdict, "-# " + t("review.legend") if mistake else None),
        row(
            back.button(t("button.previous"), disabled=ply == 0),
            forward.button(t("button.next"), disabled=ply == last),
        ),
    )


def _summary(t: Texts, game: Game, mistakes: dict[int, Mistake]) -> str:
    if not mistakes:
        return t("review.flawless" if game.variant.solved else "review.nothing_proved")
    numbers = (f"#{ply + 1} {face(game, m.board.turn)}" for ply, m in mistakes.items())
    return t("review.summary", moves=len(game.moves), mistakes=", ".join(numbers))

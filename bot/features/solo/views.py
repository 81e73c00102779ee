"""What a result against the AI says and offers, and a person's ratings with their curves."""

import math
from collections.abc import Mapping
from functools import partial

from bot import pictures
from bot.boards.view import Extras, play_button
from bot.chat.parts import lines
from bot.features import Charted
from bot.features.solo.rules import (
    CHANGE,
    CURVE_GAMES,
    Skill,
    holds_master,
    next_board,
    next_steps,
)
from bot.games.game import Game
from bot.i18n import Texts
from bot.pictures.colours import GOLD, GREEN, O_COLOUR
from engine.rating import RANDOM
from engine.variants import VARIANTS, AnyVariant

FEWEST_GAMES = 10
GRID_LINES = 4
_KEYS = dict(zip(VARIANTS, [("🟢", GREEN), ("🟡", GOLD), ("🔵", O_COLOUR)], strict=True))
"""Each board's curve has a colour, and its line of text has the matching sign."""


def result_extras(t: Texts, game: Game) -> Extras | None:
    if game.is_duel or not game.has_result:
        return None
    buttons = []
    for variant, level in next_steps(game):
        what = t(f"level.{level}") if variant is game.variant else variant.name
        buttons.append(play_button(variant, level, game.id).button(t("button.play", what=what)))
    change = CHANGE.of(game)
    rating = change and t("skill.change", points=change.points, change=t.signed(change.by))
    return Extras(note=lines(rating, _praise(t, game)), second_row=buttons)


def _praise(t: Texts, game: Game) -> str | None:
    if not holds_master(game):
        return None
    is_best = game.variant.solved and game.winner is None
    there = next_board(game)
    onward = t("skill.next_board", board=there.name) if there else t("skill.held_master")
    return lines(t("board.best_possible") if is_best else None, onward)


def skills_section(t: Texts, skills: Mapping[int, Skill]) -> Charted:
    played = {variant: skills[variant.id] for variant in VARIANTS if variant.id in skills}
    rows = (
        f"{_KEYS[variant][0]} "
        + t(
            "skill.board",
            board=variant.name,
            points=skill.points,
            count=skill.games,
            top=variant.ratings["master"],
        )
        for variant, skill in played.items()
    )
    text = lines(f"**{t('skill.title')}**", *rows)
    return Charted(text, t("skill.alt", most=CURVE_GAMES), partial(_curves, played))


def _curves(skills: Mapping[AnyVariant, Skill]) -> bytes:
    """The ratings after each of the latest games, from the left."""
    curves = {variant: skill.curve for variant, skill in skills.items()}
    games = max(FEWEST_GAMES, *(len(curve) - 1 for curve in curves.values()))
    lowest = min(RANDOM, *map(min, curves.values())) // 100 * 100
    highest = max(map(max, curves.values()))
    step = 50 * max(math.ceil((highest - lowest) / GRID_LINES / 50), 1)
    grid = {float(up): str(lowest + up) for up in range(0, GRID_LINES * step + 1, step)}
    chart = pictures.Chart(games, GRID_LINES * step, grid)
    for at in (0, games // 2, games):
        chart.label_below(at, str(at))
    for variant, curve in curves.items():
        chart.curve([(at, rating - lowest) for at, rating in enumerate(curve)], _KEYS[variant][1])
    return chart.png()

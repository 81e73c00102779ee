"""The dial of strength, on every board."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Board, EngineError, UltimateBoard, choose_move, match
from engine.dial import Dial
from engine.rating import RANDOM
from engine.variants import BY_KEY, VARIANTS
from tests.engine.test_every_variant import log_of, random_game

pytestmark = pytest.mark.usefixtures("quick_ultimate")

GAMES = 50_000


@pytest.fixture(params=VARIANTS, ids=lambda variant: variant.key)
def variant(request):
    return request.param


def decide(variant, position, level, seed=0):
    return choose_move(position, log_of(variant, GAMES), level, seed)


def score(key, ours, theirs, games):
    return match(ours, theirs, key, games, cores=1).score


def test_every_step_is_rated_above_the_last_from_about_random_play(variant):
    ratings = variant.dial.step_ratings
    assert len(ratings) == len(variant.dial.steps)
    assert all(lower < upper for lower, upper in pairwise(ratings))
    assert abs(ratings[0] - RANDOM) < 60
    assert sorted(variant.ratings, key=variant.ratings.get) == ["easy", "medium", "hard", "master"]
    assert variant.ratings["master"] == ratings[-1]


def test_between_two_steps_the_nearer_plays_more_of_the_moves():
    dial, rng = Dial("any", {"master": 3}, steps=[1, 2, "master"]), np.random.default_rng(0)
    dial.step_ratings = [400, 500, 900]
    played = Counter(dial.effort(600, rng) for _ in range(2_000))
    assert played == pytest.approx({2: 1_500, 3: 500}, abs=60)


@pytest.mark.parametrize(("key", "games"), [("3x3", 60), ("5x5", 14), ("ultimate", 14)])
def test_a_higher_rating_wins_the_match(key, games):
    ratings = np.linspace(RANDOM, BY_KEY[key].ratings["hard"], 3).astype(int).tolist()
    for lower, upper in pairwise(ratings):
        assert score(key, upper, lower, games) > 0.65


def test_the_lowest_rating_is_level_with_random_play():
    assert 0.42 < score("3x3", RANDOM, "random", 300) < 0.58


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.key)
@settings(max_examples=40)
@given(share=st.floats(0, 1), seed=st.integers(0, 2**32))
def test_every_rating_takes_a_win_in_hand(variant, share, seed):
    rating = RANDOM + round(share**2 * (variant.ratings["master"] - RANDOM))  # Most are low.
    for position in random_game(variant, seed)[1]:
        if position.threats(position.turn):
            assert position.play(decide(variant, position, rating, seed).move).winner


def test_the_seed_repeats_a_decision_and_varies_it(variant):
    position = random_game(variant, 0)[1][2]
    first, again = ([decide(variant, position, 555, seed) for seed in range(8)] for _ in "12")
    assert first == again
    assert len({decision.move for decision in first}) > 1


def test_a_levels_rating_plays_as_its_name(variant):
    position = random_game(variant, 0)[1][4]
    for name, rating in variant.ratings.items():
        assert decide(variant, position, rating) == decide(variant, position, name)
    for above in (np.int64(variant.ratings["master"] + 1), 10**400):
        assert decide(variant, position, above) == decide(variant, position, "master")


PINNED = {
    "3x3": {"easy": [1, 8, 4, 7, 5], "medium": [1, 8, 4, 5, 5], "hard": [4, 8, 4, 5, 5]},
    "5x5": {"easy": [14, 8, 3, 5, 6], "medium": [12, 17, 6, 6, 6], "hard": [12, 12, 6, 9, 6]},
    "ultimate": {
        "easy": [22, 35, 20, 47, 69],
        "medium": [22, 35, 20, 47, 70],
        "hard": [22, 35, 20, 47, 70],
    },
}


def test_the_named_levels_keep_their_moves_for_a_seed(variant):
    positions, log = random_game(variant, 3)[1][:5], log_of(variant, GAMES)
    for level, moves in PINNED[variant.key].items():
        assert [choose_move(p, log, level, 7, network="numpy").move for p in positions] == moves


def test_a_blurred_score_comes_with_no_parts_to_rank():
    five = BY_KEY["5x5"]
    for level, has_parts in ((RANDOM, False), (five.ratings["easy"], True)):
        assert bool(decide(five, five.start, level).chosen.parts) == has_parts


@pytest.mark.parametrize(
    ("level", "reason"),
    [(399, "start at 400"), (-1200, "start at 400")]
    + [(level, "whole number") for level in (True, 1200.0, float("nan"), "1200", None)],
)
def test_what_is_no_rating_is_refused(level, reason):
    with pytest.raises(EngineError, match=reason):
        choose_move(UltimateBoard(), level=level)


def test_only_the_dial_of_3x3_is_quick():
    assert [variant.key for variant in VARIANTS if variant.is_quick(700)] == ["3x3"]
    three = BY_KEY["3x3"]
    assert set(filter(three.is_quick, three.levels)) == set(three.ratings)


def test_the_chance_is_with_the_side_that_can_win_at_once(variant):
    games = (random_game(variant, seed)[1] for seed in range(12))
    chances = {(p[-1].winner, variant.chance(p[-2])) for p in games if p[-1].winner}
    assert chances == {("X", 1), ("O", 0)}
    assert 0.35 < variant.chance(variant.start) == variant.chance(variant.start) < 0.65


def test_the_chance_on_3x3_is_exact():
    assert BY_KEY["3x3"].chance(Board.parse(".O./.X./...")) == 1
    assert BY_KEY["3x3"].chance(Board.parse("O../.X./...")) == 0.5


def test_the_command_line_takes_a_rating(cli):
    log_option = "--games 300 --seed 1"
    assert cli(f"move X../.O./... --level 650 {log_option} --json")["level"] == 650
    assert "against 650" in cli(f"play --level 650 --first ai {log_option}", typed="q\n")
    assert cli("audit --level 400 --games 0 --json")["level"] == 400
    assert "start at 400" in cli("move ......... --level 399", fails=True)
    assert "whole number" in cli("play --level 650.5", fails=True)

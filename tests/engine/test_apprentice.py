import random
from collections import Counter
from functools import cache
from itertools import cycle, islice, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.learners import Apprentice, TableAlone, erring, play, worst_fall
from engine import Board, EngineError, SelfPlayLog, choose_move
from engine.board import symmetries
from engine.learning.numpy_network import NumpyNetwork
from engine.variants import DEFAULT_VARIANT
from engine.variants.three import solver
from engine.variants.three.apprentice import model
from engine.variants.three.apprentice.lessons import MOST_GAMES, Lesson, study
from engine.variants.three.apprentice.model import Knowledge
from engine.variants.three.apprentice.player import weights
from engine.variants.three.apprentice.positions import COUNT, number, numbers_after, positions
from engine.variants.three.apprentice.strength import errors, measure

EMPTY = SelfPlayLog.from_games([])
X_WINS_THE_TOP_ROW = [0, 3, 1, 4, 2]
FORKED = [2, 4, 6, 0, 8, 1, 7]
"""O's corner at move 4 lets X block with a fork."""


def chances(board, known):
    odds = weights(known, known.fit("auto").scores, numbers_after(board))
    return {cell: p / odds.sum() for cell, p in zip(board.legal_moves, odds, strict=True) if p}


def moves_chosen(board, log):
    return {choose_move(board, log, "apprentice", seed).move for seed in range(60)}


def raised(learner, opponent, games, rng):
    """Gives each game's side, moves and lesson."""
    return [(side, *play(learner, opponent, side, rng)) for side in islice(cycle("XO"), games)]


def test_the_error_on_unseen_positions_is_against_perfect_play():
    @cache
    def worth(board):
        if board.is_over:
            return float(board.winner is not None)
        return -model.FADE * max(worth(board.play(cell)) for cell in board.legal_moves)

    known = Knowledge(SelfPlayLog.from_games([FORKED]))
    truth = model.as_score(np.array([worth(board) for board in positions().boards]))
    assert errors(known, truth) == pytest.approx((0, 0))
    assert errors(known, truth + 0.1 * known.seen) == pytest.approx((0.01, 0))
    assert errors(known, truth + 0.1 * ~known.seen) == pytest.approx((0, 0.01))
    assert errors(Knowledge(EMPTY), truth).seen is None


def test_mirror_images_share_a_number_and_no_others_do():
    reached = {board.play(cell) for board in solver.open_positions() for cell in board.legal_moves}
    assert {number(board) for board in reached} == set(range(1, COUNT))
    mirrored = (Board.from_moves(way[cell] for cell in (0, 1, 5)) for way in symmetries(3))
    assert len(set(map(number, mirrored))) == 1


@pytest.mark.parametrize("text", ["XX./OO./...", "XX./.O./..."])
def test_with_an_empty_log_it_misses_wins_and_blocks(text):
    board = Board.parse(text)
    assert moves_chosen(board, EMPTY) == set(board.legal_moves)


def test_one_loss_is_avoided_in_every_orientation():
    log, lesson = study(EMPTY, X_WINS_THE_TOP_ROW, "O")
    assert lesson == Lesson("avoids", 2)
    for way in symmetries(3):
        board = Board.from_moves(way[cell] for cell in X_WINS_THE_TOP_ROW[:3])
        assert way[4] not in moves_chosen(board, log)
        assert study(log, [way[cell] for cell in X_WINS_THE_TOP_ROW], "O") == (log, lesson)
    assert study(log, X_WINS_THE_TOP_ROW, "X") == (log, ("nothing", 0))


@pytest.mark.parametrize("earlier", [[], [[3, 2, 0, 7, 6]], [[4, 5, 2, 6, 3, 8, 7, 0, 1]]])
def test_it_blames_the_move_that_the_review_does_and_sees_the_same_fork_in_a_mirror(earlier):
    log, lesson = study(SelfPlayLog.from_games(earlier), FORKED, "O")
    (blamed,) = DEFAULT_VARIANT.review(FORKED).mistakes
    assert lesson == Lesson("avoids", blamed.board.ply + 1) == ("avoids", 4)
    assert moves_chosen(Board.from_moves([0, 4, 8]), log) <= {1, 3, 5, 7}
    assert study(log, FORKED, "O") == (log, lesson)


def test_of_two_losing_moves_it_blames_the_one_that_was_punished():
    let_off_once = [0, 1, 2, 3, 4, 5, 8]
    assert [m.board.ply for m in DEFAULT_VARIANT.review(let_off_once).mistakes] == [1, 2, 3]
    assert study(EMPTY, let_off_once, "O")[1] == ("avoids", 4)


def test_it_keeps_an_opening_that_has_served_and_leaves_the_line_at_its_second_move():
    drawn = [[0, 4, 1, 2, 6, 3, 5, 7, 8], [0, 4, 2, 1, 7, 3, 5, 8, 6]]
    known = Knowledge(SelfPlayLog.from_games([*drawn, FORKED]))
    assert 4 in chances(Board().play(0), known)
    assert set(chances(Board.from_moves([0, 4, 8]), known)) <= {1, 3, 5, 7}
    assert 4 not in chances(Board().play(0), Knowledge(SelfPlayLog.from_games([FORKED])))


def test_it_promises_never_again_once_the_log_proves_the_loss():
    assert study(EMPTY, [0, 4, 1, 8, 2], "O")[1] == ("loses", 4)


def test_it_promises_nothing_about_a_move_that_it_may_play_again():
    once_let_off = SelfPlayLog.from_games([[2, 4, 6, 0, 8, 7, 1, 5, 3]])
    log, lesson = study(once_let_off, FORKED, "O")
    assert lesson == ("lost", 4)
    assert 0 in moves_chosen(Board.from_moves(FORKED[:3]), log)


@settings(max_examples=12)
@given(st.integers(0, 10_000), st.integers(1, 40))
def test_it_walks_into_no_lost_line_in_any_orientation_while_it_has_another(seed, count):
    log = SelfPlayLog.generate(count, seed)
    games = [game[game >= 0].tolist() for game in log.moves]
    logged = {
        Board.from_moves(way[cell] for cell in game[:ply])
        for game in games
        for way in symmetries(3)
        for ply in range(1, len(game) + 1)
    }

    def following(board):
        return [board.play(cell) for cell in board.legal_moves]

    @cache
    def result(board):
        """For the side that has just moved, if both keep to logged moves."""
        if board.is_over:
            return int(bool(board.winner))
        return -max(result(after) for after in following(board) if after in logged)

    def all_lost(boards):
        return all(board in logged and result(board) < 0 for board in boards)

    for game, way in product(games[:2], symmetries(3)):
        for ply in range(len(game)):
            board = Board.from_moves(way[cell] for cell in game[:ply])
            decision = choose_move(board, log, "apprentice", seed)
            for after in (board.play(c.cell) for c in decision.candidates if c.score is not None):
                if all_lost([after]) and not all_lost(following(board)):
                    assert ply < 2
                    assert not any(all_lost(following(reply)) for reply in following(after))
            assert decision.chosen.score is not None


def test_it_tries_many_moves_while_young_and_settles_as_its_log_grows():
    young, grown = (SelfPlayLog.generate(games, seed=1) for games in (2, 300))
    board = Board().play(4).play(0)
    assert len(moves_chosen(board, young)) > 2 >= len(moves_chosen(board, grown))
    assert choose_move(board, young, "apprentice", 7) == choose_move(board, young, "apprentice", 7)


def test_the_networks_output_picks_the_move(monkeypatch):
    def chosen_and_scores():
        log = SelfPlayLog.generate(3000, 1)
        decision = choose_move(Board(), log, "apprentice", network="numpy")
        scores = {c.cell: abs(c.score) for c in decision.candidates if c.score is not None}
        return scores[decision.move], sorted(scores.values())

    monkeypatch.setattr(model, "ROUNDS", 1)
    chosen, scores = chosen_and_scores()
    run = NumpyNetwork.run
    monkeypatch.setattr(NumpyNetwork, "run", lambda *args: [-score for score in run(*args)])
    assert chosen == scores[-1] > scores[0] == chosen_and_scores()[0]


def test_the_network_finds_wins_in_positions_that_the_log_lacks():
    log = SelfPlayLog.generate(30, seed=1)
    known = Knowledge(log)
    unseen = [
        board
        for board in solver.open_positions()[::7]
        if solver.immediate_wins(board)
        and not any(known.seen[number(board.play(cell))] for cell in board.legal_moves)
    ]
    found = sum(board.play(choose_move(board, log, "apprentice").move).is_over for board in unseen)
    assert found > 0.9 * len(unseen) > 50


@given(st.integers(0, 10_000), st.integers(1, 3000))
def test_no_games_however_badly_played_prove_anything_false(seed, games):
    known = Knowledge(SelfPlayLog.generate(games, seed))
    for board in random.Random(seed).sample(solver.open_positions()[1:], 100):
        assert known.at_least[number(board)] <= -solver.value(board) <= known.at_most[number(board)]


@pytest.mark.parametrize("opponent", [solver.best_moves, erring(random.Random(1))])
def test_it_never_loses_the_same_way_twice_and_each_lesson_is_true(opponent):
    rng, losses, never_again = random.Random(1), [], []
    apprentice = Apprentice(rng)
    for side in "XO" * 40:
        moves, lesson = play(apprentice, opponent, side, rng)
        boards = [Board.from_moves(moves[:ply]) for ply in range(len(moves) + 1)]
        is_lost = boards[-1].winner not in (side, None)
        assert is_lost == (lesson.kind in ("loses", "avoids", "lost"))
        if lesson.kind == "wins":
            assert (boards[lesson.number].turn != side, solver.value(boards[lesson.number])) == (
                True,
                -1,
            )
        if is_lost:
            losses.append(number(boards[-2]))
            before, after = boards[lesson.number - 1 : lesson.number + 1]
            assert (before.turn, solver.value(before) >= 0, solver.value(after)) == (side, True, 1)
            blamed = moves[lesson.number - 1]
            assert lesson.kind == "lost" or blamed not in chances(before, apprentice.known)
            never_again += [(before, blamed)] * (lesson.kind == "loses")
        assert not any(cell in chances(board, apprentice.known) for board, cell in never_again)
    assert len(set(losses)) == len(losses) > 0
    assert len(apprentice.log) < 80


def test_its_curve_seldom_falls_far_with_a_teacher_who_errs():
    rngs = map(random.Random, range(7))
    assert np.median([worst_fall(Apprentice(rng), erring(rng), 30, rng) for rng in rngs]) <= 15


def test_its_strength_is_that_of_the_moves_that_it_plays():
    log = SelfPlayLog.generate(4, seed=1)
    known, opened = Knowledge(log), Board().play(0)
    played = Counter(choose_move(opened, log, "apprentice", seed).move for seed in range(1500))
    assert {c: n / 1500 for c, n in played.items()} == pytest.approx(
        chances(opened, known), abs=0.03
    )

    @cache
    def loses(board, side):
        if board.is_over:
            return board.winner not in (side, None)
        if board.turn == side:
            return sum(p * loses(board.play(c), side) for c, p in chances(board, known).items())
        return np.mean([loses(board.play(cell), side) for cell in solver.best_moves(board)])

    holds = 1 - (loses(Board(), "X") + loses(Board(), "O")) / 2
    assert measure(known, "auto").holds_perfect == pytest.approx(holds)


def test_it_learns_far_faster_than_its_table_alone(backend):
    def losses(learner, rng):
        games = raised(learner, solver.best_moves, 100, rng)
        return sum(Board.from_moves(moves).winner is not None for _, moves, _ in games)

    rng = random.Random(0)
    assert losses(Apprentice(rng, backend), rng) <= 12 < 40 <= losses(TableAlone(rng), rng)


def test_a_log_stays_within_its_bound_and_forgets_nothing():
    everything, log = SelfPlayLog.generate(1500, seed=1), EMPTY
    for game in everything.moves:
        log, _ = study(log, game[game >= 0].tolist(), "X")
    assert len(log) < MOST_GAMES
    for name in ("seen", "at_least", "at_most", "estimate"):
        assert np.array_equal(getattr(Knowledge(log), name), getattr(Knowledge(everything), name))


def test_its_strength_at_birth_is_a_random_players():
    beats_random, _, loses = measure(Knowledge(EMPTY), "auto")
    assert beats_random == pytest.approx(loses) == pytest.approx((737 / 1260 + 121 / 420) / 2)


@pytest.mark.parametrize("games", [5, 50, 20_000])
def test_it_is_called_unbeatable_only_if_no_choice_of_its_can_lose(games):
    known = Knowledge(SelfPlayLog.generate(games, seed=1))

    def can_lose(board, side):
        if board.is_over:
            return board.winner not in (side, None)
        moves = chances(board, known) if board.turn == side else board.legal_moves
        return any(can_lose(board.play(cell), side) for cell in moves)

    beatable = can_lose(Board(), "X") or can_lose(Board(), "O")
    assert (measure(known, "auto").loses_to_random > 0) == beatable
    assert games < 20_000 or not beatable


def test_logs_are_made_from_games_and_added():
    log = SelfPlayLog.from_games([X_WINS_THE_TOP_ROW]) + SelfPlayLog.from_games([(4, 0, 2, 1, 6)])
    assert (len(log + EMPTY), log.results) == (2, (2, 0, 0))
    assert len(SelfPlayLog.unpack(EMPTY.pack(), 3)) == 0
    with pytest.raises(EngineError, match="different boards"):
        log + SelfPlayLog.from_games([], size=5)


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ([0, 3, 1], "unfinished"),
        ([], "unfinished"),
        ([0, 0], "taken"),
        ([9], "off the"),
        ([*X_WINS_THE_TOP_ROW, 5], "is over"),
        ("03142", "whole number"),
        (4, "list of cells"),
    ],
)
def test_a_game_that_breaks_the_rules_is_named(game, cause):
    with pytest.raises(EngineError, match=f"Game 2: .*{cause}"):
        SelfPlayLog.from_games([X_WINS_THE_TOP_ROW, game])

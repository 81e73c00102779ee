import random
from itertools import cycle, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.learners import Apprentice, TableAlone, play
from engine import Board, EngineError, SelfPlayLog, choose_move
from engine.board import symmetries
from engine.evaluation.audit import at_random
from engine.learning.numpy_network import NumpyNetwork
from engine.variants.three import solver
from engine.variants.three.apprentice.lessons import MOST_GAMES, Lesson, study
from engine.variants.three.apprentice.model import Knowledge
from engine.variants.three.apprentice.player import best_moves
from engine.variants.three.apprentice.positions import COUNT, number
from engine.variants.three.apprentice.strength import measure

EMPTY = SelfPlayLog.from_games([])
X_WINS_THE_TOP_ROW = [0, 3, 1, 4, 2]


def moves_chosen(board, log):
    return {choose_move(board, log, "apprentice", seed).move for seed in range(60)}


def raised(learner, opponent, games, rng):
    """Gives each game's side, moves and lesson."""
    return [(side, *play(learner, opponent, side, rng)) for side in islice(cycle("XO"), games)]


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
    assert lesson == Lesson("loses", 4)
    for way in symmetries(3):
        board = Board.from_moves(way[cell] for cell in X_WINS_THE_TOP_ROW[:3])
        assert way[4] not in moves_chosen(board, log)
        assert study(log, [way[cell] for cell in X_WINS_THE_TOP_ROW], "O") == (log, ("nothing", 0))


def test_the_networks_output_picks_the_move(monkeypatch):
    def chosen_and_scores():
        decision = choose_move(
            Board().play(0), SelfPlayLog.generate(50, 1), "apprentice", network="numpy"
        )
        scores = {c.cell: abs(c.score) for c in decision.candidates if c.score is not None}
        return scores[decision.move], sorted(scores.values())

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


@pytest.mark.parametrize("opponent", [solver.best_moves, at_random])
def test_it_never_loses_the_same_way_twice_and_each_lesson_is_true(opponent):
    rng, losses = random.Random(1), []
    for side, moves, lesson in raised(apprentice := Apprentice(rng), opponent, 150, rng):
        boards = [Board.from_moves(moves[:ply]) for ply in range(len(moves) + 1)]
        if boards[-1].winner not in (side, None):
            losses.append(number(boards[-2]))
            assert lesson.kind == "loses"
        if lesson.kind in ("loses", "wins"):
            after = boards[lesson.number]
            assert after.turn != side
            assert solver.value(after) == (1 if lesson.kind == "loses" else -1)
    assert len(set(losses)) == len(losses) > 0
    assert len(apprentice.log) < 150


def test_it_learns_far_faster_than_its_table_alone(backend):
    def losses(learner, rng):
        games = raised(learner, solver.best_moves, 100, rng)
        return sum(Board.from_moves(moves).winner is not None for _, moves, _ in games)

    rng = random.Random(0)
    assert losses(Apprentice(rng, backend), rng) <= 14 < 50 <= losses(TableAlone(rng), rng)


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
        moves = best_moves(board, known, "auto") if board.turn == side else board.legal_moves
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

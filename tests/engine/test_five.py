import random

import numpy as np
import pytest

from engine import Board, SelfPlayLog, choose_move
from engine.board import lines
from engine.evaluation.tactics import reason_for
from engine.learning.network import NumpyNetwork, Trainer
from engine.learning.scoring import decide
from engine.variants.five import bits, exact
from engine.variants.five import player as five_player
from engine.variants.five.audit import sample_positions
from engine.variants.five.playouts import play_out
from engine.variants.five.review import review
from tests import plain_solver

LEVELS = list(five_player.EFFORT)


@pytest.fixture(scope="module")
def log():
    return SelfPlayLog.generate(20_000, seed=1, size=5)


def cells(mask):
    return {cell for cell in range(25) if int(mask[0]) >> cell & 1}


def test_the_bit_tricks_agree_with_the_plain_rules():
    forks_seen = 0
    for board in sample_positions():
        mine, theirs = bits.sides(board)
        found = bits.threats(bits.open_lines(mine, theirs), bits.free(mine, theirs))
        wins = set(board.threats(board.turn))
        assert cells(found.wins) == cells(bits.wins_at(mine, theirs)) == wins
        if not wins:
            made = {cell: len(board.play(cell).threats(board.turn)) for cell in board.free}
            assert cells(found.forks) == {cell for cell in made if made[cell] > 1}
            forks_seen += bool(cells(found.forks))
    assert forks_seen > 30


def test_a_random_cell_is_uniform():
    picked = bits.random_cell(
        np.full(3000, 1 | 1 << 12 | 1 << 24, np.uint32), np.random.default_rng(0)
    )
    found, counts = np.unique(picked, return_counts=True)
    assert found.tolist() == [1, 1 << 12, 1 << 24]
    assert counts.min() > 900


def test_fresh_games_are_scored_for_the_side_to_move():
    rng = np.random.default_rng(0)
    doomed = Board.parse("O..../.XXX./...../...../....O")
    assert set(play_out(*(side.repeat(50) for side in bits.sides(doomed)), rng)) == {-2}


def from_one(*cells):
    return Board.from_moves([cell - 1 for cell in cells], 5)


def test_a_plain_solver_agrees_with_every_value_and_finds_no_fault_with_master(log):
    reasons = set()
    for board in sample_positions(70):
        values, decision = exact.move_values(board), choose_move(board, log)
        if board.ply > exact.TABLE_MARKS:
            assert {c: np.sign(values[c]) for c in values} == plain_solver.move_values(board)
        truth = plain_solver.value(board)
        assert truth == np.sign(max(values.values())) == np.sign(values[decision.move]), board
        assert truth == -plain_solver.value(board.play(decision.move))
        reasons.add(reason := reason_for(board, decision, exact=True))
        claimed = {"wins": 1, "forks": 1, "forces": 1, "holds": 0, "only": 0, "hopeless": -1}
        assert claimed.get(reason, truth) == truth
    assert reasons == {*claimed, "blocks"}


def test_each_value_in_the_table_of_openings_follows_from_those_after_it():
    """From the fifth mark, those come from the search."""
    rng, results = random.Random(0), set()
    for marks in [0, *range(1, exact.TABLE_MARKS + 1)] + [2, 3, 4] * 20 + [5] * 5:
        board = Board.from_moves(rng.sample(range(25), marks), 5)
        (wins,), (loses,) = (
            exact.plies_to_end(*bits.sides(board), mover_wins=who) for who in (True, False)
        )
        best = max(exact.move_values(board).values())
        assert best == (exact.FAR - wins if wins else loses - exact.FAR if loses else 0), board
        results.add(np.sign(best))
    assert results == {-1, 0, 1}


def test_the_game_is_a_draw_and_master_holds_it_where_few_moves_do(log):
    assert max(exact.move_values(Board(5)).values()) == 0
    values = exact.move_values(board := from_one(11, 13))
    assert [cell + 1 for cell in values if values[cell] == 0] == [7, 9, 17, 19]
    for board in (from_one(11, 13), from_one(10, 13)):
        assert exact.move_values(board)[choose_move(board, log).move] == 0


def test_master_carries_a_win_through_against_the_longest_defence(log):
    board = from_one(11, 13, 16)
    plies = exact.FAR - max(exact.move_values(board).values())
    for _ in range(plies):
        assert not board.is_over
        board = board.play(choose_move(board, log).move)
    assert (board.winner, plies > 7) == ("O", True)


@pytest.mark.parametrize("level", LEVELS[:-1])
def test_a_lower_level_does_not_see_a_distant_loss(log, level):
    assert not any(c.tags for c in choose_move(from_one(11, 13), log, level).candidates)


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_takes_a_win_and_all_but_easy_block(log, level):
    assert choose_move(Board.parse("XXX../OOO../...../...../....."), log, level).move == 3
    blocked = choose_move(Board.parse("XXX../OO.../...../...../....."), log, level)
    assert sum(c.score is not None for c in blocked.candidates) == (20 if level == "easy" else 1)


def test_the_networks_output_picks_the_move(log, monkeypatch):
    assert choose_move(Board(5), log, network="numpy").move == 12
    monkeypatch.setattr(NumpyNetwork, "run", lambda self, inputs: inputs[:, 3].tolist())
    assert choose_move(Board(5), log, "hard", network="numpy").move == 3


def test_review_blames_the_move_that_lost():
    game = [11, 13, 16, 6, 7, 12, 24, 20, 14, 18, 23, 3, 8, 17, 19, 9, 21, 5]
    first = review([cell - 1 for cell in game])[0]
    assert (first.board.ply + 1, first.kind) == (3, "lost")
    assert first.better + 1 in (7, 9, 17, 19)


def test_master_answers_the_centre_on_its_diagonals(log):
    """The cells beside the centre look much the same to a random game, and lose far more often."""
    replies = [choose_move(Board.from_moves([12], 5), log, seed=seed).move for seed in range(4)]
    assert set(replies) <= {6, 8, 16, 18}


def test_master_sets_a_trap_that_most_replies_fall_into(log):
    board = Board.from_moves([12, 6], 5)
    replies = exact.move_values(board.play(choose_move(board, log).move))
    assert 0 < list(replies.values()).count(0) <= 3


def test_a_network_that_gets_stuck_is_trained_again(backend):
    board, rates = Board(5), [sum(c in line for line in lines(5)) / 8 - 0.3 for c in range(25)]
    values, tally = dict.fromkeys(board.free, 0), [(0, 0, 0)] * 25
    for seed in range(300 if backend == "fann" else 20):
        trainer = Trainer(backend, np.random.default_rng(seed))
        scores = [c.score for c in decide(board, values, tally, rates, trainer).candidates]
        assert scores == pytest.approx([0.1 + 0.8 * rate for rate in rates], abs=0.1)

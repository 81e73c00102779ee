import random

import numpy as np
import pytest

from engine import Board, SelfPlayLog, choose_move
from engine.board import lines, mirror_moves
from engine.learning.network import NumpyNetwork, Trainer
from engine.learning.scoring import decide
from engine.play import model_of
from engine.variants.five import bits, forcing, solver
from engine.variants.five import player as five_player
from engine.variants.five.audit import sample_positions
from engine.variants.five.grade import grade
from engine.variants.five.playouts import play_out
from engine.variants.five.review import review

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
        assert cells(found.wins) == cells(bits.wins_at(mine, theirs)) == solver.own_wins(board)
        if not cells(found.wins):
            made = {cell: len(solver.threats(board.play(cell))) for cell in board.free}
            assert cells(found.threatens) == {cell for cell in made if made[cell]}
            assert cells(found.forks) == {cell for cell in made if made[cell] > 1}
            forks_seen += bool(cells(found.forks))
        has_run = forcing.run_length(mine, theirs)[0] < forcing.NEVER
        assert has_run == bool(solver.winning_runs(board))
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


def test_whatever_the_filter_calls_forced_is_so_by_full_search():
    def value(board, known={}):  # noqa: B006
        if board not in known:
            known[board] = -1 if board.winner else 0 if board.is_over else -1
            for cell in () if board.is_over else solver.own_wins(board) or board.free:
                known[board] = max(known[board], -value(board.play(cell)))
                if known[board] == 1:
                    break
        return known[board]

    rng, claims = random.Random(1), 0
    while claims < 150:
        board = Board(5)
        while board.ply < 17 and not board.is_over:
            board = board.play(rng.choice(sorted(solver.threats(board)) or board.free))
        if not (board.is_over or solver.own_wins(board) or solver.threats(board)):
            for cell, claimed in forcing.move_values(board).items():
                if claimed := claimed or forcing.deep_loss(board, cell):
                    assert np.sign(claimed) == -value(board.play(cell)), (board, cell)
                    claims += 1


def test_master_wins_blocks_and_carries_a_forced_run_through(log):
    rng, runs = random.Random(0), 0
    for board in sample_positions()[:70]:
        wins, threats = solver.own_wins(board), solver.threats(board)
        if wins or len(threats) == 1:
            assert choose_move(board, log).move in (wins or threats)
        elif solver.winning_runs(board):
            runs, side = runs + 1, board.turn
            while not board.is_over:
                defence = sorted(solver.own_wins(board) or solver.threats(board) or board.free)
                ours = board.turn == side
                board = board.play(choose_move(board, log).move if ours else rng.choice(defence))
            assert board.winner == side
    assert runs > 10


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_takes_a_win_and_all_but_easy_block(log, level):
    assert choose_move(Board.parse("XXX../OOO../...../...../....."), log, level).move == 3
    blocked = choose_move(Board.parse("XXX../OO.../...../...../....."), log, level)
    assert sum(c.score is not None for c in blocked.candidates) == (20 if level == "easy" else 1)


def test_the_networks_output_picks_the_move(log, monkeypatch):
    assert choose_move(Board(5), log, network="numpy").move == 12
    monkeypatch.setattr(NumpyNetwork, "run", lambda self, inputs: inputs[:, 3].tolist())
    assert choose_move(Board(5), log, "hard", network="numpy").move == 3


def test_the_deadline_only_cuts_second_looks(log, monkeypatch):
    monkeypatch.setattr(five_player, "TIME_LIMIT", -1)
    monkeypatch.setattr(forcing, "deep_loss", None)
    assert choose_move(Board(5), log).move == 12


def test_the_log_is_what_the_network_knows(log):
    tiny = SelfPlayLog.generate(10, seed=1, size=5)
    good, poor = (grade(model_of(each), "auto") for each in (log, tiny))
    assert poor.mistakes > good.mistakes + good.margin


def test_review_tells_proof_from_estimate():
    found = {m.board.ply: m for m in review([12, 6, 11, 0, 13, 10, 24])}
    assert found[3].kind == "lost_perhaps_needlessly"
    assert (found[6].kind, found[6].better) == ("perhaps_missed", 14)
    assert not solver.winning_runs(found[3].board.play(found[3].better))


def test_master_answers_the_centre_on_its_diagonals(log):
    """The cells beside the centre look much the same to a random game, and lose far more often."""
    replies = [choose_move(Board.from_moves([12], 5), log, seed=seed).move for seed in range(4)]
    assert set(replies) <= {6, 8, 16, 18}


def test_master_prefers_a_trap_that_takes_a_quiet_move_to_spring(log):
    board = Board.from_moves([12, 6], 5)
    after = board.play(choose_move(board, log).move)
    mine, theirs = np.hstack([bits.sides(after.play(reply)) for reply in after.free])
    assert (forcing.forced_win(mine, theirs) == forcing.NEVER).all()
    assert (forcing.quiet_win(mine, theirs, 1) < forcing.NEVER).sum() >= len(after.free) - 3


def test_a_network_that_gets_stuck_is_trained_again(backend):
    board, rates = Board(5), [sum(c in line for line in lines(5)) / 8 - 0.3 for c in range(25)]
    values, tally = dict.fromkeys(board.free, 0), [(0, 0, 0)] * 25
    for seed in range(300 if backend == "fann" else 20):
        trainer = Trainer(backend, np.random.default_rng(seed))
        scores = [c.score for c in decide(board, values, tally, rates, trainer).candidates]
        assert scores == pytest.approx([0.1 + 0.8 * rate for rate in rates], abs=0.1)


def test_mirror_moves_are_the_same_move_in_a_mirror():
    assert mirror_moves(Board.from_moves([12], 5), 7) == {7, 11, 13, 17}
    assert mirror_moves(Board.from_moves([12, 6], 5), 7) == {7, 11}
    assert mirror_moves(Board.from_moves([12, 6, 7], 5), 3) == {3}

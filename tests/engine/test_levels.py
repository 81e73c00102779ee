from fractions import Fraction
from statistics import fmean

import pytest

from engine import Board, EngineError, SelfPlayLog, choose_move
from engine.evaluation.audit import at_random, exact_odds
from engine.learning import network, scoring
from engine.play import model_of, player
from engine.position import SIDES
from engine.variants import BY_KEY, LEVELS
from engine.variants.three import solver
from engine.variants.three.audit import audit


def grade(log, backend="auto"):
    return BY_KEY["3x3"].grade(model_of(log), backend)


@pytest.mark.parametrize("seed", [11, 12])
def test_master_is_flawless_and_sets_the_best_traps(fann, seed):
    found = audit(player(SelfPlayLog.generate(50_000, seed), "master", seed, fann))
    assert (found.positions, found.mistakes, found.delayed_wins) == (4520, 0, 0)
    assert found.beaten_by == {"X": None, "O": None}
    assert found.against_random["X"].wins >= Fraction(191, 192) - Fraction(1, 1000)
    assert found.against_random["O"].wins >= Fraction(866, 945) - Fraction(2, 1000)


def test_master_is_as_strong_on_numpy(log):
    found = grade(log, "numpy")
    assert found.mistakes == 0
    assert found.wins_against_random == pytest.approx((191 / 192, 866 / 945), abs=0.001)


def test_master_knows_only_the_log():
    log = SelfPlayLog.generate(30, seed=1)
    master = player(log, "master")
    found = audit(master)
    assert 1000 < found.mistakes <= grade(log).mistakes
    assert found.delayed_wins > 1000
    for side, line in found.beaten_by.items():
        assert Board.from_moves(line).winner not in (None, side)
        for ply in range(SIDES.index(side), len(line), 2):
            assert master(Board.from_moves(line[:ply])) == line[ply]


def test_the_seed_varies_play_among_equal_moves(log):
    board = Board.parse("X../.O./..X")
    assert {choose_move(board, log, seed=seed).move for seed in range(40)} == {1, 3, 5, 7}


@pytest.mark.parametrize("level", sorted(set(LEVELS) - {"apprentice"}))
def test_the_networks_output_picks_the_move(log, level, monkeypatch):
    board = Board.parse("X../.O./..X")
    honest = choose_move(board, log, level, network="numpy")
    run = network.NumpyNetwork.run
    monkeypatch.setattr(scoring, "TRIES", 1)  # Or it would take this network for a stuck one.
    monkeypatch.setattr(network.NumpyNetwork, "run", lambda *args: [-s for s in run(*args)])
    scored = [c for c in honest.candidates if c.score is not None]
    assert honest.move == max(scored, key=lambda c: c.score).cell
    worst = min(scored, key=lambda c: c.score).cell
    assert choose_move(board, log, level, network="numpy").move == worst != honest.move


def test_folding_counts_each_game_once(log):
    corner, edge, centre = (choose_move(Board(), log).candidates[cell] for cell in (0, 1, 4))
    assert corner.games + edge.games + centre.games == len(log)
    assert corner.wins + edge.wins + centre.wins == log.results.x_wins


@pytest.mark.parametrize(
    ("level", "least", "most"), [("easy", 0.6, 0.9), ("medium", 0.3, 0.55), ("hard", 0.05, 0.2)]
)
def test_lower_levels_lose_their_share_to_a_perfect_player(fann, log, level, least, most):
    players = [player(log, level, seed) for seed in range(40)]
    losses = fmean(
        exact_odds(Board(), move, side, solver.best_moves).losses
        for move in players
        for side in SIDES
    )
    assert least < losses < most


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_all_take_a_win_and_all_but_easy_block_one(fann, log, level):
    move, unblocked = player(log, level), 0
    for board in solver.open_positions():
        safe = [cell for cell in board.free if not threatened(board.play(cell))]
        if wins := solver.immediate_wins(board):
            assert move(board) in wins
        elif safe:
            unblocked += move(board) not in safe
    assert bool(unblocked) == (level == "easy")


def threatened(board):
    return not board.is_over and solver.immediate_wins(board)


def test_the_audit_of_a_known_player():
    first_free = audit(lambda board: board.free[0])
    assert len(first_free.beaten_by["O"]) == 5
    assert sum(first_free.against_random["X"]) == 1
    perfect = exact_odds(Board(), lambda board: solver.best_moves(board)[0], "O", at_random)
    assert perfect.losses == 0


@pytest.mark.parametrize(
    ("board", "level", "reason"),
    [
        ("XXXOO....", "master", "over"),
        ("." * 9, "best", "no level"),
        ("." * 25, "classic", "3×3 only"),
        ("." * 25, "master", "size=5"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(log, board, level, reason):
    with pytest.raises(EngineError, match=reason):
        choose_move(Board.parse(board), log, level)

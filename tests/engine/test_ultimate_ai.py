import random
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from engine import Board, EngineError, SelfPlayLog, UltimateBoard, choose_move
from engine.learning.taught import Plan, Round, TaughtNetwork
from engine.variants import BY_KEY
from engine.variants.ultimate import network, path, player, rounds, solver, state, weights
from engine.variants.ultimate.audit import endings
from engine.variants.ultimate.endgame import outcomes
from engine.variants.ultimate.levels import Effort
from engine.variants.ultimate.search import mind_of, search

ULTIMATE = BY_KEY["ultimate"]


def random_moves(seed, most=81):
    rng, board, moves = random.Random(seed), UltimateBoard(), []
    while not board.is_over and len(moves) < most:
        moves.append(rng.choice(board.legal_moves))
        board = board.play(moves[-1])
    return moves


def test_the_shipped_network_is_small_and_has_had_many_rounds():
    assert Path(weights.__file__).with_name("network.npz").stat().st_size < 1_000_000
    assert ULTIMATE.shipped().rounds >= 20


def test_the_searchs_shortcut_gives_what_the_whole_network_does_with_no_overflow():
    table, rows = ULTIMATE.shipped().weights, np.empty(network.MOST_ROWS + 1, np.int16)
    wide, line = table.astype(np.int64), mind_of(table).path
    for seed in range(12):
        board = UltimateBoard()
        line["states"][0], line["sums"][0] = state.state_of(board), 0
        for ply, move in enumerate(random_moves(seed)[:-1]):
            value, _ = path.look(line, ply, move)
            assert path.enter(line, ply, move)
            after = state.state_of(board := board.play(move))
            count, target = network.list_rows(after, after[state.SIDE], rows), after[state.TARGET]
            fired = (wide[rows[:count]].sum(axis=0) + wide[weights.BIASES + target]).clip(0)
            total = fired @ wide[weights.OUTPUTS + target] / weights.SCALE**2
            assert -value == pytest.approx(total / np.hypot(1, total), abs=1e-5)


def test_a_seed_repeats_a_move_and_no_other_move_is_shown_as_clearly_better():
    for seed in range(12):
        board = UltimateBoard.from_moves(random_moves(seed, most=3 * seed))
        effort = Effort(work=player.SURVEY + 3_000 * seed, noise=0.003)
        decision, again = (
            player.choose(board, ULTIMATE.shipped(), effort, np.random.default_rng(seed))
            for _ in range(2)
        )
        assert decision == again
        assert [c.cell for c in decision.candidates] == list(board.legal_moves)
        assert max(c.score for c in decision.candidates) < decision.chosen.score + 0.01


def test_in_endings_every_proof_is_true_and_master_makes_no_mistake():
    proofs = 0
    for board in endings(30):
        truth, decision = solver.move_values(board), choose_move(board)
        assert truth[decision.move] == max(truth.values())
        for c in decision.candidates:
            claimed = ("winning" in c.tags) - ("losing" in c.tags)
            assert claimed in (0, truth[c.cell])
            assert (c.score in (0, 1)) == bool(claimed)
            proofs += bool(claimed)
        winner = {1: board.turn, 0: None, -1: board.play(decision.move).turn}[max(truth.values())]
        assert ULTIMATE.forced_winner(board) == winner
    assert proofs > 30


def test_the_expected_line_is_legal_and_starts_with_the_move():
    decision = choose_move(UltimateBoard().play(40), seed=0)
    assert (decision.line[0], len(decision.line)) == (decision.move, 6)
    assert UltimateBoard.from_moves([40, *decision.line]).ply == 7


def test_ambition_steers_away_from_draws_but_does_not_bend_the_chances_shown():
    steered = 0
    for seed in range(40):
        board = UltimateBoard.from_moves(random_moves(seed)[:-15])
        plain, keen = (
            player.choose(
                board, ULTIMATE.shipped(), Effort(1, 0, ambition), np.random.default_rng(0)
            )
            for ambition in (0.0, 0.3)
        )
        shown = [c.score for c in keen.candidates]
        assert shown == pytest.approx([c.score for c in plain.candidates], abs=0.02)
        leaves = search(mind_of(ULTIMATE.shipped().weights), state.state_of(board), 1, 1, 0.0)
        draw = dict(leaves[["move", "draw"]].tolist())
        assert draw[keen.move] <= draw[plain.move]
        steered += keen.move != plain.move
    assert steered


def test_the_networks_output_decides_the_play():
    shipped = ULTIMATE.shipped()
    contrary = TaughtNetwork(shipped.weights.copy(), 0)
    contrary.weights[weights.OUTPUTS : weights.DRAWS] *= -1
    assert ULTIMATE.match(shipped, contrary, 20) > 0.95


@pytest.mark.parametrize(("lower", "upper"), list(pairwise(ULTIMATE.levels[:-1])))
def test_each_level_beats_the_one_below(lower, upper):
    points = 0
    for seed in range(16):
        board, side = UltimateBoard(), "XO"[seed % 2]
        while not board.is_over:
            level = upper if board.turn == side else lower
            board = board.play(choose_move(board, level=level, seed=seed).move)
        points += {side: 1, None: 0.5}.get(board.winner, 0)
    assert points >= 11


def test_a_review_plots_every_move_and_ends_on_the_result(quick_ultimate):
    moves = next(
        m for m in map(random_moves, range(9)) if UltimateBoard.from_moves(m).winner == "O"
    )
    review = ULTIMATE.review(moves)
    assert (len(review.chances), review.chances[-1]) == (len(moves) + 1, 0)
    assert 0.5 < review.chances[0] < 0.7
    for mistake in review.mistakes:
        before, after = review.chances[mistake.board.ply : mistake.board.ply + 2]
        assert (after < before) == (mistake.board.turn == "X")
        assert mistake.kind == "slipped" or {before, after} <= {0, 0.5, 1}


def test_training_learns_from_nothing_repeats_and_crowns_only_winners(monkeypatch):
    monkeypatch.setattr(rounds, "RANDOM_GAMES", 1_000)
    monkeypatch.setattr(rounds, "FEWEST_PAIRS", 40)

    def run(champion, plan):
        return [news for news in ULTIMATE.train(champion, plan) if isinstance(news, Round)]

    first, second = run(None, Plan(rounds=1, games=150, seed=1))
    assert (first.number, second.winner.rounds, second.score > 0.6) == (0, 1, True)
    again = run(None, Plan(rounds=0, games=150, seed=1))[0]
    assert np.array_equal(again.winner.weights, first.winner.weights)

    monkeypatch.setattr(rounds, "RATE", 0.3)  # Steps this long ruin a network.
    (ruined,) = run(ULTIMATE.shipped(), Plan(rounds=1, games=10, seed=1))
    assert (ruined.winner, ruined.score < 0.5) == (None, True)


def test_a_packed_network_comes_back_whole_and_damage_is_noticed():
    packed = ULTIMATE.shipped().pack()
    assert np.array_equal(ULTIMATE.unpack(packed).weights, ULTIMATE.shipped().weights)
    small = TaughtNetwork(np.zeros((2, 2), np.int16), 1).pack()
    for damaged in (b"", b"text", packed[:-50], packed[:999] + b"\0" * 9 + packed[1008:], small):
        with pytest.raises(EngineError, match="damaged"):
            ULTIMATE.unpack(damaged)


def test_only_ultimate_plays_without_a_log():
    with pytest.raises(EngineError, match="leave out `log`"):
        choose_move(UltimateBoard(), SelfPlayLog.generate(1))
    with pytest.raises(EngineError, match=r"SelfPlayLog\.generate"):
        choose_move(Board())


def test_3x3_never_imports_numba():
    program = (
        "import sys, bot.cli, bot.process, engine\n"
        "engine.choose_move(engine.Board(), engine.SelfPlayLog.generate(9))\n"
        "engine.variants.DEFAULT_VARIANT.review([0, 1, 2]), engine.UltimateBoard().play(40)\n"
        "sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, cwd=Path(__file__).parents[2])


def test_master_sees_a_forced_loss_that_its_network_takes_for_a_draw():
    """4-5 loses in six plies."""
    board = UltimateBoard.parse(
        "5-3 3-4 4-8 8-5 5-6 6-8 8-3 3-2 2-4 4-9 9-2 2-6 6-6 6-2 2-1 1-9 9-1 1-4 4-4 4-1 1-8 8-8"
        " 8-1 1-6 6-1 1-3 3-5 5-9 9-9 9-5 5-2 2-3 3-6 6-5 5-1 3-3 3-1 3-9 9-3 3-7 7-3 3-8 8-4"
    )
    assert board.name_of(choose_move(board).move) != "4-5"


def test_a_result_that_the_search_proves_is_true_and_never_said_to_come_too_soon():
    # Here 47 wins later than 49 and 50 do, by way of a position that they reach sooner.
    rows = "OXXOXO..O/OOX.OXOOX/.XX.XXXXX/XOOOOXXO./XOOXXOX../"
    rows += ".XXOXXOOX/O..OX..OO/....OOOXO/XXXXOOOXO"
    mind, proofs = mind_of(ULTIMATE.shipped().weights), 0
    for board in (UltimateBoard.parse(rows), *endings(60)):
        truth = outcomes(board)
        options = search(mind, state.state_of(board), 3000, 3000, 0.0)
        for move, value in options[abs(options["value"]) > 1][["move", "value"]].tolist():
            plies = 1 + round((path.WIN - abs(value)) / path.PER_PLY)
            assert truth[move] * value > 0
            assert plies >= abs(truth[move])
            proofs += 1
    assert proofs > 50

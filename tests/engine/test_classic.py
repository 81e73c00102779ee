import json
import zlib
from pathlib import Path

import numpy as np
import pytest

from engine import Board, SelfPlayLog, choose_move
from engine.learning.network import Trainer
from engine.play import model_of
from engine.variants.three import classic
from engine.variants.three.solver import open_positions

GOLDEN = Path(__file__).parents[1] / "fixtures" / "classic.json"


def assert_lists_and_samples(log, expected):
    index = model_of(log).index
    for position, theirs in expected.items():
        board = Board.parse(position)
        rows = index.rows(board)
        lists = classic.three_lists(board, rows)
        ours = {name: sorted(c + 1 for c in cells) for name, cells in lists._asdict().items()}
        counted = classic.samples(board, rows, lists)
        ours["samples"] = sorted([cell + 1, target, n] for (cell, target), n in counted.items())
        assert ours == theirs, position


def test_lists_and_samples_equal_the_articles(reference):
    expected = json.loads((reference / "expected-10k.json").read_text())
    assert len(expected) == 2087
    assert_lists_and_samples(SelfPlayLog.from_csv(reference / "original-10k.csv.gz"), expected)


def test_lists_and_samples_equal_the_golden_file():
    """Release 5123ea2 wrote this file, while it passed the test above."""
    golden = json.loads(GOLDEN.read_text())
    # Cells count from 1 in the file, so a 0 becomes the -1 that pads a short game.
    moves = np.array([[int(c) - 1 for c in game.ljust(9, "0")] for game in golden["games"]], "int8")
    assert len(golden["positions"]) > 100
    assert_lists_and_samples(SelfPlayLog.unpack(zlib.compress(moves), 3), golden["positions"])


@pytest.mark.parametrize(("position", "move"), [("." * 9, 4), ("X........", 4), ("....X....", 0)])
def test_it_opens_by_the_articles_rule(log, position, move):
    decision = choose_move(Board.parse(position), log, "classic")
    assert (decision.move, decision.basis) == (move, "opening")


def test_opposite_corners_bar_the_other_corners(log, backend):
    decision = choose_move(Board.parse("X../.O./..X"), log, "classic", network=backend)
    assert {c.cell for c in decision.candidates if "unacceptable" in c.tags} == {2, 6}
    assert decision.move in (1, 3, 5, 7)


@pytest.mark.parametrize(("position", "move"), [("XX./OO./...", 2), ("XX./.O./...", 2)])
def test_it_wins_as_x_and_blocks_as_o(log, backend, position, move):
    decision = choose_move(Board.parse(position), log, "classic", network=backend)
    assert decision.move == move
    assert max((c.score, c.cell) for c in decision.candidates if c.score is not None)[1] == move


def test_a_log_of_one_game_always_gives_a_legal_move():
    log = SelfPlayLog.generate(games=1, seed=1)
    decisions = {board: choose_move(board, log, "classic") for board in open_positions()}
    assert all(decision.move in board.free for board, decision in decisions.items())
    assert {decision.basis for decision in decisions.values()} == {"opening", "network", "fallback"}


def test_a_large_log_costs_no_more_training_and_keeps_its_exact_lists(log, monkeypatch):
    sizes, fit = [], Trainer.fit
    monkeypatch.setattr(Trainer, "fit", lambda *a: sizes.append(len(a[1])) or fit(*a))
    large, board = SelfPlayLog.generate(500_000, seed=1), Board.from_moves([0, 4])
    decision = choose_move(board, large, "classic")
    assert sum(c.games for c in decision.candidates) > 6000
    assert sizes == [pytest.approx(classic.BRIEF.most_samples, abs=15)]
    # A log of the usual size is never thinned, so there it is the article's method to the letter.
    index = model_of(log).index
    rows = (index.rows(board) for board in open_positions() if board.ply == 2)
    assert max(sum(row.times for row in each) for each in rows) <= classic.ARTICLES.most_samples

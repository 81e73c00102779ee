import json

import pytest

from engine import Board, SelfPlayLog, choose_move
from engine.players import classic
from engine.solver import open_positions


def test_lists_and_samples_equal_the_articles(reference):
    log = SelfPlayLog.from_csv(reference / "original-10k.csv.gz")
    expected = json.loads((reference / "expected-10k.json").read_text())
    assert len(expected) == 2087
    for position, theirs in expected.items():
        board = Board.parse(position)
        rows = log.lessons.index.rows(board)
        lists = classic.three_lists(board, rows)
        ours = {name: sorted(c + 1 for c in cells) for name, cells in lists._asdict().items()}
        counted = classic.samples(board, rows, lists)
        ours["samples"] = sorted([cell + 1, target, n] for (cell, target), n in counted.items())
        assert ours == theirs, position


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

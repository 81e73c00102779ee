import zlib

import numpy as np
import pytest

from engine import Board, SelfPlayLog, choose_move
from engine.errors import EngineError


def test_results_match_the_exact_odds_of_random_play(log):
    shares = [count / len(log) for count in log.results]
    assert shares == pytest.approx([737 / 1260, 121 / 420, 8 / 63], abs=0.007)


def test_the_seed_decides_the_games():
    first, again, another = (SelfPlayLog.generate(200, seed).moves for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, another)


def test_a_log_cannot_be_changed(log):
    with pytest.raises(ValueError, match="read-only"):
        log.moves[0, 0] = 1
    with pytest.raises(AttributeError):
        log.size = 5


def test_packing_is_compact_and_lossless(log):
    packed = log.pack()
    assert len(packed) < 5 * len(log)
    assert np.array_equal(SelfPlayLog.unpack(packed, 3).moves, log.moves)
    with pytest.raises(EngineError, match="damaged"):
        SelfPlayLog.unpack(packed[:500] + b"?" + packed[501:], 3)


@pytest.mark.parametrize(
    "arguments", [{"games": 0}, {"games": 2_000_001}, {"seed": -1}, {"size": 4}]
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(EngineError):
        SelfPlayLog.generate(**arguments)


@pytest.mark.parametrize(
    "game", [[0, 1], [0, 3, 1, 4, 2, 5], [0, 3, 0, 4, 1, 5], [0, 3, -1, 1, 4, 2], []], ids=str
)
def test_a_packed_game_that_is_unfinished_or_illegal_is_refused(game):
    moves = np.array([game + [-1] * (9 - len(game))], dtype=np.int8)
    with pytest.raises(EngineError, match="unfinished or breaks the rules"):
        SelfPlayLog.unpack(zlib.compress(moves), 3)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda log: choose_move("X........", log), "`board` is a str.*Board.parse"),
        (lambda log: choose_move(log, Board()), "`board` is a SelfPlayLog"),
        (lambda log: choose_move(Board(), "games.csv"), "`log` is a str"),
        (lambda log: choose_move(Board(), log, seed=0.5), "seed must be a whole number"),
        (lambda log: Board(4).play(0), "no board of size 4"),
        (lambda log: Board("X........"), "no board of size"),
        (lambda log: Board().play("5"), "cell must be a whole number"),
        (lambda log: Board.parse(None), "short text"),
        (lambda log: Board.from_moves(4), "list of cells"),
        (lambda log: SelfPlayLog.generate(1e4), "games must be a whole number"),
        (lambda log: SelfPlayLog.generate(10, seed="x"), "seed must be a whole number"),
        (lambda log: SelfPlayLog.from_csv(None), "path"),
    ],
)
def test_a_wrong_kind_of_argument_is_named(log, mistake, cause):
    with pytest.raises(EngineError, match=cause):
        mistake(log)

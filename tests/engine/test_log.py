import numpy as np
import pytest

from engine import SelfPlayLog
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

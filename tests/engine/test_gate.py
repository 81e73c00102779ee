import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.evaluation.grade import Grade, may_replace
from engine.variants import BY_KEY

STANDARD = BY_KEY["5x5"].standard


def passes(new, old):
    """Each log is a number of games and a number of mistakes."""
    (new_grade, old_grade) = (Grade(mistakes, 376, 26, ()) for _, mistakes in (new, old))
    return may_replace(new_grade, new[0], old_grade, old[0], STANDARD)


@given(st.lists(st.tuples(st.integers(1, 200_000), st.integers(50, 400))))
def test_no_run_of_retrains_wears_a_log_below_the_standard(tries):
    log = (50_000, 84)
    for new in tries:
        log = new if passes(new, log) else log
    assert log[0] >= STANDARD.games
    assert log[1] <= STANDARD.mistakes


@pytest.mark.parametrize(
    ("new", "old", "expected"),
    [
        ((50_000, 99), (2_000_000, 72), True),
        ((60_000, 150), (50_000, 84), False),
        ((100, 80), (50_000, 84), False),
        ((5000, 160), (100, 327), True),
    ],
)
def test_an_estimated_grade(new, old, expected):
    assert passes(new, old) == expected

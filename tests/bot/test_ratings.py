import pytest

from bot.domain.ratings import RIVALS_TO_RANK, WEEK, Meeting, Rating, rate
from bot.domain.results import DRAW, LOSS, WIN, Tally, TallyKey, scores
from tests.bot.games import ALICE, BOB, against_ai, duel

NEW = Rating()


def gain(score, last=None, now=0, theirs=NEW):
    return rate(NEW, theirs, score, last, now)[0].mu - NEW.mu


def test_a_first_duel_gives_the_points_that_the_release_stored():
    points = [rate(NEW, NEW, score, None, 0)[0].points for score in (WIN, LOSS)]
    assert [NEW.points, *points] == pytest.approx([1000, 1137.507, 926.676], abs=0.001)


def test_a_stronger_opponent_is_worth_more():
    strong = Rating(mu=35, sigma=NEW.sigma)
    assert gain(WIN, theirs=strong) > gain(WIN) > gain(DRAW, theirs=strong) > gain(DRAW) == 0


def test_each_repeat_counts_half_and_each_week_forgives_one():
    assert gain(WIN, Meeting(repeats=2, at=0)) == pytest.approx(gain(WIN) / 4)
    assert gain(WIN, Meeting(repeats=2, at=0), now=WEEK) == pytest.approx(gain(WIN) / 2)
    assert gain(WIN, Meeting(repeats=2, at=0), now=9 * WEEK) == pytest.approx(gain(WIN))


def test_fifty_wins_against_one_friend_are_worth_about_two():
    rating, meeting = NEW, None
    for _ in range(50):
        rating, meeting = rate(rating, NEW, WIN, meeting, 0)
    assert gain(WIN) < rating.mu - NEW.mu < 2.1 * gain(WIN)
    assert rating.rivals == 1


def test_rivals_are_counted_only_as_far_as_it_takes_to_be_ranked():
    rating = NEW
    for _ in range(RIVALS_TO_RANK + 2):
        rating, _ = rate(rating, NEW, DRAW, None, 0)
    assert rating.rivals == RIVALS_TO_RANK


def test_a_streak_is_wins_in_a_row_without_hints():
    tally = Tally()
    for score, helped in [(WIN, False), (WIN, False), (WIN, True), (WIN, False), (DRAW, False)]:
        tally = tally.after(score, helped=helped)
    assert tally == Tally(wins=4, draws=1, losses=0, helped=1, streak=0, best_streak=2)


def test_people_score_and_the_ai_does_not():
    assert scores(against_ai().resigned(ALICE)) == {TallyKey(ALICE, 2, 3, "easy"): LOSS}
    assert scores(duel().resigned(ALICE)) == {
        TallyKey(ALICE, 2, 3, "people"): LOSS,
        TallyKey(BOB, 2, 3, "people"): WIN,
    }
    assert scores(against_ai().left(ALICE, beaten=False)) == {}

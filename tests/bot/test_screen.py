from bot.domain.offers import with_rematch_offer
from bot.domain.screen import DOUBT_TIME, after_edit, after_failed_edit, as_shown
from tests.bot.games import ALICE, BOB, MOVE_TIME, NOW, duel

OLD = duel(4, 0)
MOVED = OLD.moved(ALICE, 2, 8, NOW)._replace(revision=1)
RUNNING = after_edit(MOVED, MOVED, NOW + 7)


def test_the_clock_starts_when_the_turn_is_shown_and_its_end_is_queued_for_a_look():
    assert (MOVED.move_due_at, RUNNING.move_due_at) == (None, NOW + 7 + MOVE_TIME)
    assert RUNNING.redraw_at == RUNNING.move_due_at


def test_drawing_the_same_turn_again_buys_no_time_whether_or_not_it_works():
    again = after_edit(RUNNING, RUNNING, NOW + 30)
    failed = after_failed_edit(RUNNING, RUNNING, NOW + 30, NOW + 45, may_land=False)
    assert again.move_due_at == failed.move_due_at == RUNNING.move_due_at


def test_an_older_edit_that_lands_or_may_have_landed_stops_the_clock():
    landed = after_edit(RUNNING, OLD, NOW + 9)
    failed = after_failed_edit(RUNNING, OLD, NOW + 9, NOW + 9, may_land=False)
    for game in (landed, failed):
        assert (game.hidden, game.move_due_at, game.redraw_at) == (True, None, NOW + 9)


def test_no_clock_starts_while_an_unanswered_edit_could_still_land():
    doubted = after_failed_edit(MOVED, OLD, NOW, NOW, may_land=True)
    early = after_edit(doubted, doubted, NOW + 1)
    assert (early.move_due_at, early.redraw_at) == (None, NOW + DOUBT_TIME)
    assert after_edit(early, early, NOW + DOUBT_TIME).move_due_at == NOW + DOUBT_TIME + MOVE_TIME


def test_a_board_shows_the_calendars_time_and_no_offer_that_has_lapsed():
    assert as_shown(MOVED, NOW, skew=-3600).move_due_at == NOW + MOVE_TIME - 3600
    offered = with_rematch_offer(OLD.resigned(BOB), BOB, NOW)
    assert [as_shown(offered, NOW + wait, 0).rematch_by for wait in (599, 600)] == [BOB, None]

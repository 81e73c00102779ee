import pytest

from bot.domain.clocks import HIDDEN_TIME
from bot.domain.game import NO_GUILD, Ending
from bot.domain.offers import rematch_offerer, with_rematch_offer
from bot.errors import Refusal
from engine.decision import Basis, Decision
from tests.bot.games import ALICE, BOB, CAROL, MOVE_TIME, NOW, against_ai, duel, invitation

WON, DRAWN = (0, 3, 1, 4, 2), (0, 1, 2, 4, 3, 5, 7, 6, 8)


def test_accepting_seats_the_guest_and_owes_the_host_a_ping():
    game = invitation(guest=None).accepted(CAROL, NOW + 5)
    assert (game.o_id, game.is_running_duel, game.ping_id) == (CAROL, True, ALICE)
    assert (game.hidden, game.move_due_at) == (True, None)


def test_a_move_stops_a_duels_clock_and_renews_an_idle_games_time():
    in_duel, alone = (game.moved(ALICE, 0, 4, NOW + 5) for game in (duel(), against_ai()))
    assert in_duel.board.cells == alone.board.cells == "....X...."
    assert (in_duel.hidden, in_duel.move_due_at) == (True, None)
    assert (alone.hidden, alone.expires_at) == (False, NOW + 5 + MOVE_TIME)


@pytest.mark.parametrize(
    ("game", "ending", "winner"),
    [
        (duel(*WON), Ending.LINE, "X"),
        (duel(*DRAWN), Ending.DRAW, None),
        (duel(4).resigned(ALICE), Ending.RESIGNED, "O"),
        (duel(4).left(BOB, beaten=False), Ending.RESIGNED, "X"),
        (duel(4, 0).timed_out(NOW + MOVE_TIME), Ending.TIMEOUT, "O"),
        (duel()._replace(message_id=None).timed_out(NOW + MOVE_TIME), Ending.GONE, None),
        (against_ai().left(ALICE, beaten=False), Ending.LEFT, None),
        (against_ai().timed_out(NOW + MOVE_TIME), Ending.IDLE, None),
        (against_ai().left(ALICE, beaten=True), Ending.RESIGNED, "O"),
        (against_ai().timed_out(NOW + MOVE_TIME, beaten=True), Ending.TIMEOUT, "O"),
        (against_ai(hidden=True).timed_out(NOW + MOVE_TIME, beaten=True), Ending.IDLE, None),
        (duel(4).timed_out(NOW + MOVE_TIME), Ending.UNSTARTED, None),
        (duel(4, 0).out_of_sight(NOW).timed_out(NOW + HIDDEN_TIME), Ending.GONE, None),
        (invitation().timed_out(NOW + MOVE_TIME), Ending.EXPIRED, None),
        (invitation().left(ALICE, beaten=False), Ending.CANCELLED, None),
        (invitation().left(BOB, beaten=False), Ending.DECLINED, None),
        (invitation().withdrawn(BOB, Ending.DECLINED), Ending.DECLINED, None),
    ],
)
def test_each_way_to_end_is_final_and_stops_the_clocks(game, ending, winner):
    assert (game.ending, game.winner) == (ending, winner)
    assert (game.expires_at, game.move_due_at) == (None, None)
    assert game.resigned(ALICE) == game.ended(Ending.ADMIN) == game.timed_out(NOW * 9) == game
    assert game.moved(ALICE, len(game.moves), 8, NOW) == game


def test_a_click_on_an_outdated_message_changes_nothing():
    game, thinking = duel(4), against_ai().moved(ALICE, 0, 4, NOW)
    assert game.moved(BOB, 0, 8, NOW) is game
    assert game.accepted(BOB, NOW) is game
    assert game.withdrawn(ALICE, Ending.CANCELLED) is game
    assert game.timed_out(NOW + MOVE_TIME - 1) is game
    assert thinking.moved(ALICE, 1, 0, NOW) is thinking
    assert invitation().resigned(BOB) == invitation()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda: duel().moved(BOB, 0, 0, NOW), "not_your_turn"),
        (lambda: duel(4).moved(BOB, 1, 4, NOW), "cell_taken"),
        (lambda: duel().moved(ALICE, 0, 9, NOW), "cell_taken"),
        (lambda: duel().resigned(CAROL), "not_your_game"),
        (lambda: duel().accepted(CAROL, NOW), "seat_taken"),
        (lambda: duel().hinted(ALICE), "no_hints_in_duels"),
        (lambda: duel().check_over(), "not_over"),
        (lambda: invitation().accepted(CAROL, NOW), "not_your_invitation"),
        (lambda: invitation().accepted(ALICE, NOW), "own_invitation"),
        (lambda: invitation().withdrawn(BOB, Ending.CANCELLED), "use_decline"),
        (lambda: against_ai().resigned(ALICE).hinted(ALICE), "over"),
        (lambda: against_ai().last_decision(), "no_ai_move"),
    ],
)
def test_what_the_rules_forbid_is_refused_with_its_reason(change, reason):
    with pytest.raises(Refusal) as refused:
        change()
    assert refused.value.key == f"refused.{reason}"


def test_the_ais_answer_counts_once_and_is_kept_with_its_position():
    asked, decision = against_ai().moved(ALICE, 0, 4, NOW), Decision(0, (), Basis.OPENING)
    answered = asked.answered(1, decision, NOW)
    assert (asked.ai_to_move, answered.ai_to_move) == (True, False)
    assert answered.answered(1, decision, NOW) is answered
    assert answered.moved(ALICE, 2, 8, NOW).last_decision() == (asked.board, decision)


def test_only_a_duel_with_a_result_in_a_server_is_rated():
    assert all(game.is_rated for game in (duel(*WON), duel(*DRAWN)))
    elsewhere = duel(*WON)._replace(guild_id=NO_GUILD)
    unrated = (duel(), duel().ended(Ending.ADMIN), against_ai().resigned(ALICE), elsewhere)
    assert not any(game.is_rated for game in unrated)


def test_an_offer_of_a_rematch_stands_for_ten_minutes():
    game = with_rematch_offer(duel(*WON), BOB, NOW)
    assert [rematch_offerer(game, NOW + wait) for wait in (599, 600)] == [BOB, None]

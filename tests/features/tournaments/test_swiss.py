"""Whole tournaments with random results, checked round by round."""

from collections import Counter
from functools import reduce
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import Refusal
from bot.features.tournaments.entries import joined
from bot.features.tournaments.pairing import next_round
from bot.features.tournaments.rounds import advanced
from bot.features.tournaments.rules import (
    Entrant,
    Outcome,
    Pairing,
    Stage,
    Status,
    Tournament,
    rounds_for,
)
from bot.features.tournaments.standings import champions, standings
from bot.games.game import Ending
from bot.games.post import Post
from tests.games.made import ALICE, BOB, NOW, duel, invitation

RESULTS = [Outcome.X_WON, Outcome.O_WON, Outcome.DRAWN]


def field(players, *pairings, rounds=3):
    entrants = tuple(Entrant(number, 100 + number) for number in range(players))
    made = Tournament(Post(3, True), 1, 2, 3, 60, rounds, "en", 0, NOW, Stage.PLAYING)
    return made._replace(entrants=entrants, pairings=pairings)


def rounds_of(players, seed, leaving=0.0):
    """Gives the tournament before each of as many rounds as it may have, and that round."""
    rng, tournament = Random(seed), field(players)._replace(id=seed)
    odds = rng.choice([(1, 1, 1), (8, 1, 1), (0, 0, 1)])
    for _ in range(rounds_for(players, 9)):
        if len(tournament.active) < 2:
            return
        pairings = next_round(tournament)
        yield tournament, pairings
        done = (p._replace(outcome=p.outcome or rng.choices(RESULTS, odds)[0]) for p in pairings)
        tournament = tournament._replace(pairings=(*tournament.pairings, *done))
        for entrant in tournament.active:
            if rng.random() < leaving:
                tournament = tournament.with_status(entrant.user_id, Status.WITHDRAWN)


def meetings(pairings):
    return Counter(frozenset(pairing.players) for pairing in pairings)


def fewest_repeats(players, met):
    """By trying every way to pair them. None stands for the bye."""
    if not players:
        return 0
    first, *rest = players
    return min(
        met[frozenset({first, other} - {None})]
        + fewest_repeats([each for each in rest if each != other], met)
        for other in rest
    )


@settings(max_examples=60)
@given(st.integers(3, 12) | st.integers(3, 64), st.integers(0, 2**62))
def test_everyone_plays_nobody_repeats_no_side_runs_on_and_the_last_gets_the_bye(players, seed):
    for before, pairings in rounds_of(players, seed):
        assert sorted(n for p in pairings for n in p.players) == list(range(players))
        so_far = [*before.pairings, *pairings]
        assert set(meetings(so_far).values()) == {1}
        for number in range(players if players > 9 and before.round < 5 else 0):
            sides = "".join(
                "XO"[p.o == number] for p in so_far if number in p.players[:2] and p.o is not None
            )
            assert not {"XXX", "OOO"} & {sides[-3:]}
        had_one = {p.x for p in before.pairings if p.o is None}
        points = {s.entrant.number: s.points for s in standings(before)}
        for bye in (p.x for p in pairings if p.o is None and players > 9):
            assert points[bye] == min(points[n] for n in points if n not in had_one)


@settings(max_examples=60)
@given(st.integers(3, 8), st.integers(0, 2**62))
def test_after_withdrawals_a_pairing_or_a_bye_repeats_only_where_it_must(players, seed):
    for before, pairings in rounds_of(players, seed, leaving=0.2):
        active, met = [e.number for e in before.active], meetings(before.pairings)
        assert sorted(n for p in pairings for n in p.players) == active
        repeats = sum(met[pair] for pair in meetings(pairings))
        assert repeats == fewest_repeats(active + [None] * (len(active) % 2), met)


def test_winners_meet_winners():
    first = [Pairing(1, x, x + 1, outcome=RESULTS[x // 2 % 2]) for x in range(0, 8, 2)]
    winners = {0, 3, 4, 7}
    assert all((p.x in winners) == (p.o in winners) for p in next_round(field(8, *first)))


@pytest.mark.parametrize(
    ("players", "asked", "rounds"),
    [(3, 0, 3), (4, 9, 3), (7, 9, 4), (16, 0, 4), (64, 0, 6), (10, 9, 5)],
)
def test_the_number_of_rounds(players, asked, rounds):
    assert rounds_for(players, asked) == rounds


def finished(players, *games):
    pairings = (Pairing(r, x, o, outcome=end) for r, x, o, end in games)
    return field(players, *pairings)._replace(stage=Stage.FINISHED)


def played_out(players, seed, result):
    """`result` gives each pairing's outcome. Whoever is absent sits out from then on."""
    tournament = field(players)._replace(id=seed * 100)
    for _ in range(tournament.last_round):
        done = [p._replace(outcome=p.outcome or result(p)) for p in next_round(tournament)]
        tournament = tournament._replace(pairings=(*tournament.pairings, *done))
        for number in (number for pairing in done for number in pairing.absent):
            tournament = tournament.with_status(100 + number, Status.WITHDRAWN)
    return tournament._replace(stage=Stage.FINISHED)


def places(tournament):
    return {score.entrant.number: score.place for score in standings(tournament)}


def test_the_unbeaten_meet_unless_one_would_have_a_side_three_times_and_then_they_share():
    unmet = 0
    for seed in range(300):
        tournament = played_out(8, seed, lambda p: RESULTS[p.x > p.o])
        unbeaten = [score.entrant for score in standings(tournament) if score.points == 3]
        assert champions(tournament) == unbeaten
        sides = {
            "".join("XO"[p.o == e.number] for p in tournament.pairings if e.number in p.players)
            for e in unbeaten
        }
        assert len(unbeaten) == 1 or sides in ({"XXO"}, {"OOX"})
        unmet += len(unbeaten) > 1
    assert unmet <= 15


@pytest.mark.parametrize("players", [4, 5, 8])
@pytest.mark.parametrize("misses", [1, 2, 3])
def test_where_all_is_drawn_it_does_not_matter_who_met_the_absentee(players, misses):
    def result(pairing):
        if 0 not in pairing.players or pairing.round < misses:
            return Outcome.DRAWN
        return Outcome.X_ABSENT if pairing.x == 0 else Outcome.O_ABSENT

    for seed in range(10):
        tournament = played_out(players, seed, result)
        was_absent = any(pairing.absent for pairing in tournament.pairings)
        expected = dict.fromkeys(range(players), 1) | {0: players if was_absent else 1}
        assert places(tournament) == expected


@pytest.mark.parametrize("players", [4, 5, 8, 9, 16])
def test_no_bye_or_absentee_costs_the_title_to_someone_who_wins_every_game(players):
    def result(pairing):
        if 1 in pairing.players:
            return Outcome.X_ABSENT if pairing.x == 1 else Outcome.O_ABSENT
        if 0 in pairing.players:
            return RESULTS[pairing.o == 0]
        return rng.choice(RESULTS)

    for seed in range(60):
        rng = Random(seed)
        scores = standings(played_out(players, seed, result))
        first = {score.entrant.number: score.points for score in scores if score.place == 1}
        assert 0 in first
        assert max(first.values()) == max(score.points for score in scores)


def test_missed_rounds_count_as_draws_for_the_opponents_only_if_the_player_never_came_back():
    won, _, drawn = RESULTS
    games = [(1, 0, 1, won), (1, 2, 3, won), (2, 0, 2, drawn), (2, 1, 3, Outcome.BOTH_ABSENT)]
    scores = standings(finished(4, *games, (3, 2, 1, drawn), (3, 0, None, Outcome.BYE)))
    # To their opponents, 1 is worth the half point that they have, and 3 is worth two draws.
    assert {s.entrant.number: s[1:4] for s in scores} == {
        0: (2, 0.5 + 2 + 2, 0.5 + 1 + 1),
        2: (2, 1 + 2 + 0.5, 1 + 1 + 0.25),
        1: (0.5, 2 + 0.5 + 2, 1),
        3: (0, 2, 0),
    }


def test_nobody_wins_anything_without_a_game():
    tournament = finished(
        5, (1, 0, 1, Outcome.O_ABSENT), (1, 2, 3, Outcome.X_WON), (1, 4, None, Outcome.BYE)
    )
    assert [s.entrant.number for s in standings(tournament) if s.contends] == [2, 3]
    assert (places(tournament)[3], champions(finished(2, (1, 0, 1, Outcome.NO_RESULT)))) == (2, [])


def test_the_leaders_own_game_comes_before_their_opponents_points():
    won, lost, drawn = RESULTS
    tournament = finished(
        6,
        *[(1, 0, 1, lost), (1, 2, 3, drawn), (1, 4, 5, won)],
        *[(2, 0, 4, won), (2, 1, 3, drawn), (2, 2, 5, drawn)],
        *[(3, 0, 2, won), (3, 1, 5, drawn), (3, 3, 4, drawn)],
    )
    first, second, *_ = standings(tournament)
    assert (first.entrant.number, first[1:3], second[1:3]) == (1, (2, 4.5), (2, 4.5))
    tournament = tournament.with_pairing(tournament.pairings[-1], Pairing(3, 3, 4, outcome=lost))
    order = [(s.entrant.number, s.points, s.opposition) for s in standings(tournament)]
    assert [each for each in order if each[0] < 2] == [(1, 2, 4), (0, 2, 5)]


def test_other_ties_go_by_the_opponents_and_what_is_left_is_shared():
    won, lost, drawn = RESULTS
    alike = finished(4, (1, 0, 1, won), (1, 2, 3, lost), (2, 1, 2, drawn), (2, 3, 0, drawn))
    assert places(alike) == {0: 1, 3: 1, 1: 3, 2: 3}
    barred = alike._replace(stage=Stage.PLAYING).with_status(100, Status.REMOVED)
    assert [entrant.number for entrant in champions(barred)] == [3]
    assert set(places(played_out(8, 0, lambda _: drawn)).values()) == {1}
    games = [(1, 0, 1, won), (1, 2, 3, won), (1, 4, 5, drawn)]
    games += [(2, 0, 4, drawn), (2, 2, 5, drawn), (2, 1, 3, won)]
    leaders = standings(finished(6, *games))[:2]
    assert [(s.entrant.number, s.place, *s[1:4]) for s in leaders] == [
        (0, 1, 1.5, 2, 1.5),
        (2, 2, 1.5, 1, 0.5),
    ]


@pytest.mark.parametrize(
    ("game", "waited", "outcome"),
    [
        (None, -1, None),
        (None, 0, Outcome.BOTH_ABSENT),
        (invitation().timed_out(NOW + 60), 0, Outcome.O_ABSENT),
        (invitation().timed_out(NOW + 60), -1, None),
        (invitation().left(ALICE, beaten=False), -1, Outcome.X_ABSENT),
        (invitation().left(BOB, beaten=False), -1, Outcome.O_ABSENT),
        (invitation().ended(Ending.GONE), -1, None),
        (invitation().ended(Ending.GONE), 0, Outcome.O_ABSENT),
        (duel(4), 10**6, None),
        (duel().timed_out(NOW + 60), -1, Outcome.X_ABSENT),
        (duel(4).timed_out(NOW + 60), -1, Outcome.O_ABSENT),
        (duel(4, 0).timed_out(NOW + 60), -1, Outcome.O_WON),
        (duel(4, 0).ended(Ending.GONE), -1, Outcome.NO_RESULT),
        (duel(4, 0).ended(Ending.ADMIN), -1, Outcome.NO_RESULT),
    ],
)
def test_every_way_that_a_game_can_go_settles_its_pairing(game, waited, outcome):
    pairing = Pairing(1, 0, 1, *([0, game.id] if game else []))
    after = advanced(field(2, pairing, rounds=1), {1: game} if game else {}, NOW + waited)
    assert (after.pairings[0].outcome, after.is_open) == (outcome, outcome is None)


def test_no_deadline_passes_while_a_player_has_not_been_called():
    uncalled = field(2, Pairing(1, 0, 1)).owing_dms([1])
    after = advanced(uncalled, {}, NOW + 9000)
    assert (after.pairings[0].outcome, after.due_at) == (None, NOW + 9000 + 360)


def test_the_sixty_fifth_waits_and_the_ninety_seventh_is_turned_away():
    full = reduce(joined, range(1, 33), field(64)._replace(stage=Stage.JOINING))
    assert (len(full.entrants), full.place_of(1), full.place_of(32)) == (64, 1, 32)
    with pytest.raises(Refusal, match="list_full"):
        joined(full, 33)

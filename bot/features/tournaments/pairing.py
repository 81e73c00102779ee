"""Who meets whom. Each possible game has a cost, and a round is the cheapest way to seat all."""

from itertools import combinations
from random import Random
from typing import NamedTuple

from bot.features.tournaments.rules import Outcome, Pairing, Tournament
from bot.features.tournaments.standings import games_by_entrant

# Each kind of cost outweighs any sum of those after it, over a whole round.
REPEAT, HIGH_BYE, THIRD_RUNNING, GAP, LOPSIDED, LOTS = (10**n for n in (26, 22, 18, 12, 6, 0))
MOST_LOTS = 1000


class _Player(NamedTuple):
    number: int
    half_points: int
    met: list[int | None]
    """None stands for a bye."""
    lean: int
    """They have been X this many more times than O."""
    last_as_x: list[bool]
    """Their sides in their last two games."""


def next_round(tournament: Tournament) -> list[Pairing]:
    import rustworkx  # It takes 3 MB, which a bot with no tournaments is spared.

    number, games = tournament.round + 1, games_by_entrant(tournament)
    lots = Random(tournament.id + number)
    players = [_player(entrant.number, games[entrant.number]) for entrant in tournament.active]
    lots.shuffle(players)
    graph: rustworkx.PyGraph[_Player | None, int] = rustworkx.PyGraph()
    graph.add_nodes_from([*players, *[None] * (len(players) % 2)])
    for one, another in combinations(graph.node_indices(), 2):
        cost = _cost(players[one], graph[another]) + LOTS * lots.randrange(MOST_LOTS)
        graph.add_edge(one, another, -cost)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    pairs = map(sorted, matching)
    return sorted(_seated(number, players[one], graph[another]) for one, another in pairs)


def _player(number: int, games: list[Pairing]) -> _Player:
    as_x = [game.x == number for game in games if game.o is not None and not game.absent]
    return _Player(
        number,
        round(2 * sum(game.points_of(number) for game in games)),
        [game.opponent_of(number) for game in games],
        lean=2 * sum(as_x) - len(as_x),
        last_as_x=as_x[-2:],
    )


def _cost(one: _Player, another: _Player | None) -> int:
    if another is None:
        return REPEAT * one.met.count(None) + HIGH_BYE * one.half_points + LOPSIDED * one.lean**2
    return (
        REPEAT * one.met.count(another.number)
        + GAP * (one.half_points - another.half_points) ** 2
        + min(_cost_of_sides(one, another), _cost_of_sides(another, one))
    )


def _cost_of_sides(x: _Player, o: _Player) -> int:
    """Moving first is worth a great deal in these games."""
    thirds = (x.last_as_x == [True, True]) + (o.last_as_x == [False, False])
    return THIRD_RUNNING * thirds + LOPSIDED * ((x.lean + 1) ** 2 + (o.lean - 1) ** 2)


def _seated(number: int, one: _Player, another: _Player | None) -> Pairing:
    if another is None:
        return Pairing(number, one.number, None, outcome=Outcome.BYE)
    seatings = (one, another), (another, one)
    x, o = min(seatings, key=lambda seats: (_cost_of_sides(*seats), any(seats[0].last_as_x[-1:])))
    return Pairing(number, x.number, o.number)

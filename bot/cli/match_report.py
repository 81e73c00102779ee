"""A match's result, as JSON and in words."""

from collections.abc import Iterator

from bot.cli.common import n_games
from engine import UltimateBoard
from engine.arena.outside import PREFIX
from engine.arena.result import Result
from engine.position import other
from engine.variants import BY_KEY

FORFEITS_SHOWN = 5


def facts(result: Result) -> dict[str, object]:
    return {
        "a": result.names[0],
        "b": result.names[1],
        "board": result.board,
        "games": len(result.games),
        "seed": result.seed,
        "opening": result.opening,
        "won": result.won,
        "drawn": result.drawn,
        "lost": result.lost,
        "score": result.score,
        "interval": result.interval,
        "different_games": _different(result),
        "move_seconds": {key: pace._asdict() for key, pace in zip("ab", result.pace, strict=True)},
        "forfeits": [
            {"game": game.number, "player": "ab"[game.forfeit.side != game.side]}
            | game.forfeit._asdict()
            for game in result.games
            if game.forfeit
        ],
    }


def words(result: Result) -> Iterator[str]:
    (a, b), (low, high), games = result.names, result.interval, len(result.games)
    openings = f", from paired {result.opening}-move openings" if result.opening else ""
    yield (
        f"{a} against {b}: {n_games(games)} of {BY_KEY[result.board].name}{openings}, "
        f"with seed {result.seed}."
    )
    yield f"{a} won {result.won:,}, drew {result.drawn:,} and lost {result.lost:,}."
    yield f"Its score is {result.score:.1%} (95% interval: {low:.1%} to {high:.1%})."
    for name, pace in zip(result.names if a != b else "AB", result.pace, strict=True):
        yield f"{name} {pace}."
    if forfeits := result.forfeits:
        more = f" The first {FORFEITS_SHOWN}:" if len(forfeits) > FORFEITS_SHOWN else ""
        yield f"{n_games(len(forfeits))} ended in a forfeit.{more}"
        yield from (f"  {line}" for line in forfeits[:FORFEITS_SHOWN])
    elif not result.opening and _different(result) <= 2 < games:
        yield "The games kept repeating, so the interval means little. --opening 2 varies them."
    if any(name.startswith(PREFIX) for name in result.names):
        yield from _by_the_contests_rule(result)


def _different(result: Result) -> int:
    return len({tuple(game.moves) for game in result.games})


def _by_the_contests_rule(result: Result) -> Iterator[str]:
    """An outside engine plays for more small boards, which wins it nothing here."""
    for_a = for_b = 0
    for game in result.games:
        if isinstance(end := game.position, UltimateBoard) and not game.winner:
            lead = end.boards.count(game.side) - end.boards.count(other(game.side))
            for_a, for_b = for_a + (lead > 0), for_b + (lead < 0)
    if for_a or for_b:
        yield (
            "A full big board with no line is a draw here. The contest counts small boards, and "
            f"would give {for_a} of the draws to {result.names[0]} "
            f"and {for_b} to {result.names[1]}."
        )

"""Rate each step of a board's dial by matches, and write engine/dial.json; or check that file.

Games start from the empty board, sides alternate, and a draw counts half. Intervals are 95%.
"""

import argparse
import json
import time
from bisect import bisect_left
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import accumulate, pairwise

from benchmarks.measure import outcome, spread, tally
from benchmarks.players import on_several_logs
from engine import match
from engine.arena.game import Player
from engine.dial import CALIBRATION
from engine.rating import RANDOM, expected_score, lead_for
from engine.variants import BY_KEY

FIRST_SEED = {"calibrate": 3_000_000, "check": 4_000_000, "chance": 5_000_000}
"""The steps were chosen on games with lower seeds."""
GAMES = {"3x3": [4_000], "5x5": [200, 400], "ultimate": [200, 300, 400, 1_000]}
"""For a step's match, from the top down, where games are dear. The last figure serves the rest."""
GAP = 200
LOSING, GAMES_FOR_CHANCES = 0.25, 200


def games_at(key, step):
    from_the_top = len(BY_KEY[key].dial.steps) - 1 - step
    return GAMES[key][min(from_the_top, len(GAMES[key]) - 1)]


def at_step(key, step):
    """In its process, rating 400 plays the first step, 401 the second, and so on."""
    numbered = on_several_logs(key, RANDOM + step)

    def make(seed):
        dial = BY_KEY[key].dial
        dial.step_ratings = range(RANDOM, RANDOM + len(dial.steps))
        return numbered.make(seed)

    return Player(f"step {step}", make)


def against_the_step_below(key, step, cores=1):
    below = at_step(key, step - 1) if step else "random"
    games, seed = games_at(key, step), FIRST_SEED["calibrate"] + step
    return match(at_step(key, step), below, key, games, seed, cores=cores)


def ladder(key, steps, cores):
    """Each step's match. Cheap ones run side by side, which saves starting processes for each."""
    cheap = [step for step in steps if games_at(key, step) == GAMES[key][-1]]
    with ProcessPoolExecutor(cores) as pool:  # The longest go first, so that no core ends up idle.
        results = list(pool.map(partial(against_the_step_below, key), reversed(cheap)))
    yield from reversed(results)
    for step in steps[len(cheap) :]:
        yield against_the_step_below(key, step, cores)


def calibrate(key, cores, first=0):
    """Each step lies as far above the last as its score against it says. The first meets chance."""
    dial = BY_KEY[key].dial
    ratings = [RANDOM, *dial.step_ratings[:first]]
    if not 0 <= first <= (last := min(len(dial.step_ratings), len(dial.steps) - 1)):
        raise SystemExit(f"For {key}, --from-step runs from 0 to {last}.")
    for step, result in enumerate(ladder(key, range(first, len(dial.steps)), cores), first):
        if result.score in (0, 1):
            raise SystemExit(f"{result} That gives no rating, so nothing was written.")
        ratings.append(ratings[-1] + round(lead_for(result.score)))
        print(f"{key}, step {step}: {outcome(result)}, {ratings[-1]}", flush=True)
    dial.step_ratings = ratings[1:]
    if any(upper <= lower for lower, upper in pairwise(ratings[1:])):
        raise SystemExit(f"A step of {key} did not beat the one below it, so nothing was written.")
    boards = json.loads(CALIBRATION.read_bytes()) | {key: ratings[1:]}
    rows = ",\n".join(f'  "{name}": {row}' for name, row in boards.items())
    CALIBRATION.write_text(f"{{\n{rows}\n}}\n")


def check(key, cores):
    """The lowest rating against random play, and all along the dial against 200 points less."""
    top = BY_KEY[key].ratings["master"]
    print(f"{key}: {BY_KEY[key].ratings}; {GAP} points should score {expected_score(GAP, 0):.0%}")
    uppers = [*range(RANDOM + GAP, top - GAP // 2, GAP), top]
    pairs = [(RANDOM, "random"), *((upper, upper - GAP) for upper in uppers)]
    for seed, (ours, theirs) in enumerate(pairs, FIRST_SEED["check"]):
        games = games_at(key, bisect_left(BY_KEY[key].dial.step_ratings, ours)) // 2
        opponent = theirs if theirs == "random" else on_several_logs(key, theirs)
        result = match(on_several_logs(key, ours), opponent, key, games, seed, cores=cores)
        print(f"{ours} against {theirs}: {outcome(result)}", flush=True)


def losing_turns(key, game):
    """Our points, our turns that looked lost, and each look's CPU time."""
    boards = accumulate(game.moves[:-1], lambda b, cell: b.play(cell), initial=BY_KEY[key].start)
    turns, times = 0, []
    for board in (board for board in boards if board.turn == game.side):
        start, for_x = time.process_time(), BY_KEY[key].chance(board)
        times.append(time.process_time() - start)
        turns += (for_x if board.turn == "X" else 1 - for_x) <= LOSING
    return game.points, turns, times


def chance(key, cores):
    """How a game between equals ends for a side to move whose chance is estimated to be poor."""
    medium = on_several_logs(key, "medium")
    result = match(medium, medium, key, GAMES_FOR_CHANCES, FIRST_SEED["chance"], cores=cores)
    with ProcessPoolExecutor(cores) as pool:
        games = list(pool.map(partial(losing_turns, key), result.games, chunksize=10))
    print(f"{key}, at {LOSING:.0%} or less: {spread([t for *_, times in games for t in times])}")
    print("  by turn:", tally([points for points, turns, _ in games for _ in range(turns)]))
    print("  by game:", tally([points for points, turns, _ in games if turns]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="+", choices=FIRST_SEED)
    parser.add_argument("--board", choices=BY_KEY, help="Without it, every board.")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument(
        "--from-step", type=int, default=0, help="Keep the ratings below this step, counted from 0."
    )
    arguments = parser.parse_args()
    tasks = {
        "calibrate": partial(calibrate, first=arguments.from_step),
        "check": check,
        "chance": chance,
    }
    for key in [arguments.board] if arguments.board else BY_KEY:
        BY_KEY[key].warm()
        for task in arguments.tasks:
            tasks[task](key, arguments.cores)


if __name__ == "__main__":
    main()

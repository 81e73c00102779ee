"""The exact strength of each 3×3 level, over many logs and seeds, beside plain minimax."""

from statistics import fmean

from engine import Board, SelfPlayLog
from engine.evaluation.audit import at_random, exact_odds
from engine.learning.scoring import survivors
from engine.play import model_of, player
from engine.position import SIDES
from engine.variants import BY_KEY
from engine.variants.three import solver
from engine.variants.three.audit import audit
from engine.variants.three.player import visible_values

THREE = BY_KEY["3x3"]
LOGS, SEEDS = 10, 5


def report(name, players):
    as_x, as_o = (
        fmean(exact_odds(Board(), move, side, at_random).wins for move in players) for side in SIDES
    )
    lost = fmean(
        exact_odds(Board(), move, side, solver.best_moves).losses
        for move in players
        for side in SIDES
    )
    print(f"{name}: beats random {as_x:.2%} as X, {as_o:.2%} as O; loses to perfect {lost:.1%}")


def tables_best(log, board):
    """The moves that pass the filter and have the highest chance: the network's own targets."""
    logged = model_of(log)[board]
    kept = survivors(board, visible_values(logged))
    best = max(logged.chance[cell] for cell in kept)
    return [cell for cell in kept if logged.chance[cell] > best - 1e-9]


def table_alone(log):
    return lambda board: tables_best(log, board)[0]


def count_echoes(log, seed):
    master = player(log, "master", seed)
    return sum(master(board) in tables_best(log, board) for board in solver.open_positions())


def main():
    logs = [SelfPlayLog.generate(50_000, seed) for seed in range(LOGS)]
    for level in THREE.levels:
        seeds = range(LOGS * (1 if level in ("master", "classic") else SEEDS))
        report(level, [player(logs[seed % LOGS], level, seed) for seed in seeds])
    report("minimax, first best move", [lambda board: solver.best_moves(board)[0]])
    audits = [audit(player(log, "master", seed)) for seed, log in enumerate(logs)]
    print("master's mistakes:", [found.mistakes for found in audits])
    print("master's delayed wins:", [found.delayed_wins for found in audits])
    grades = [THREE.grade(model_of(log), "auto") for log in logs]
    print("mistakes that its filter would allow:", [grade.mistakes for grade in grades])
    report("master without the network", [table_alone(log) for log in logs])
    echoes = [count_echoes(log, seed) for seed, log in enumerate(logs)]
    print("positions where master plays one of the table's best moves:", echoes)


if __name__ == "__main__":
    main()

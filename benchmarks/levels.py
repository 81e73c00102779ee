"""The exact strength of each 3×3 level, over many logs and seeds, beside plain minimax."""

from statistics import fmean

from engine import SelfPlayLog, solver
from engine.audit import SIDES, at_random, audit, odds, player
from engine.grade import grade
from engine.players import LEVELS

LOGS, SEEDS = 10, 5


def report(name, players):
    as_x, as_o = (fmean(odds(move, side, at_random).wins for move in players) for side in SIDES)
    lost = fmean(odds(move, side, solver.best_moves).losses for move in players for side in SIDES)
    print(f"{name}: beats random {as_x:.2%} as X, {as_o:.2%} as O; loses to perfect {lost:.1%}")


def main():
    logs = [SelfPlayLog.generate(50_000, seed) for seed in range(LOGS)]
    for level in LEVELS:
        seeds = range(LOGS * (1 if level in ("master", "classic") else SEEDS))
        report(level, [player(logs[seed % LOGS], level, seed) for seed in seeds])
    report("minimax, first best move", [lambda board: solver.best_moves(board)[0]])
    audits = [audit(player(log, "master", seed)) for seed, log in enumerate(logs)]
    print("master's mistakes:", [found.mistakes for found in audits])
    print("master's delayed wins:", [found.delayed_wins for found in audits])
    print("mistakes that its filter would allow:", [grade(log).mistakes for log in logs])


if __name__ == "__main__":
    main()

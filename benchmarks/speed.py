"""3×3 self-play and moves, beside OpenSpiel. Nothing is cached from one move to the next."""

import multiprocessing
import random
import resource
from concurrent.futures import ProcessPoolExecutor

import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

from benchmarks.measure import seconds, spread
from engine import Board, SelfPlayLog, choose_move
from engine.variants.three.solver import open_positions

GAME = pyspiel.load_game("tic_tac_toe")


def ready_for_master(games):
    took = seconds(lambda: choose_move(Board(), SelfPlayLog.generate(games, seed=1)))
    return took, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def openspiel_self_play(games):
    rng = random.Random(1)
    for _ in range(games):
        state = GAME.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))


def openspiel_state(board):
    state = GAME.new_initial_state()
    marks = {mark: [i for i, cell in enumerate(board.cells) if cell == mark] for mark in "XO"}
    for ply in range(board.ply):
        state.apply_action(marks["XO"[ply % 2]].pop())
    return state


def main():
    for games in (50_000, 500_000, 2_000_000):
        # A new process for each, so that no table is warm and the peak memory is its own.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            took, peak = fresh.submit(ready_for_master, games).result()
        print(f"{games:,} games played and indexed: {took:.3f} s, process peak {peak:.0f} MB")
    print(f"50,000 games played by OpenSpiel: {seconds(openspiel_self_play, 50_000):.3f} s")

    log = SelfPlayLog.generate(50_000, seed=1)
    for network in ("fann", "numpy"):
        for level in ("master", "classic"):
            times = [seconds(choose_move, b, log, level, network=network) for b in open_positions()]
            print(f"{level} on {network}: {spread(times)}")
    states = map(openspiel_state, open_positions())
    print("OpenSpiel alpha-beta:", spread([seconds(alpha_beta_search, GAME, s) for s in states]))


if __name__ == "__main__":
    main()

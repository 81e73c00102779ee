"""The players that several benchmarks give to `engine.match`."""

from functools import partial
from random import Random

import pyspiel

from engine.arena.game import Player
from engine.arena.logs import log_for
from engine.arena.players import ours
from engine.position import other
from engine.variants import BY_KEY

LOGS = 5
OPENSPIEL = {"3x3": "tic_tac_toe", "5x5": "mnk(m=5,n=5,k=4)", "ultimate": "ultimate_tic_tac_toe"}


def on_several_logs(key, level):
    """One of our levels or ratings, whose results do not rest on the luck of one log."""
    variant_id = BY_KEY[key].id
    return ours(BY_KEY[key], level, lambda seed: log_for(variant_id, level, 10 + seed % LOGS))


def beginners_move(rng, game):
    """Wins if it can, blocks a line, takes a small board, and otherwise plays anywhere."""
    board = game.position
    moves, closed = board.legal_moves, getattr(board, "boards", "").count(board.turn)
    takes = [m for m in moves if getattr(board.play(m), "boards", "").count(board.turn) > closed]
    return rng.choice(
        board.threats(board.turn) or board.threats(other(board.turn)) or takes or moves
    )


BEGINNER = Player("beginner", lambda seed: partial(beginners_move, Random(seed)))


class Mcts:
    """OpenSpiel's MCTS, for one game. `simulations` is for each of its actions."""

    def __init__(self, key, simulations, seed):
        rules, rollouts = pyspiel.load_game(OPENSPIEL[key]), pyspiel.RandomRolloutEvaluator(1, seed)
        self.bot = pyspiel.MCTSBot(rules, rollouts, 2, simulations, 1000, True, seed, False)
        self.board, self.state = BY_KEY[key].start, rules.new_initial_state()
        self.is_ultimate = key == "ultimate"

    def __call__(self, game):
        for move in game.moves[self.board.ply :]:
            for action in self._actions(move):
                self.state.apply_action(action)
            self.board = self.board.play(move)
        first = self.bot.step(self.state)
        if not self.is_ultimate:
            return first
        if self.board.target is not None:
            return 9 * self.board.target + first
        return 9 * first + self.bot.step(self.state.child(first))

    def _actions(self, move):
        """In OpenSpiel's Ultimate, a free choice is two actions: the board, and then the cell."""
        if not self.is_ultimate:
            return [move]
        return divmod(move, 9) if self.board.target is None else [move % 9]


def mcts(key, simulations):
    return Player(str(simulations), partial(Mcts, key, simulations))

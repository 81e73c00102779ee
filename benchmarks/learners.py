"""The apprentice, and two learners to compare it with. Each has `move` and `learn`."""

from collections import Counter
from itertools import cycle, islice, pairwise

from engine import Board, SelfPlayLog, choose_move
from engine.arena import game as referee
from engine.arena.game import Player
from engine.learning.scoring import TARGET_RANGE
from engine.play import model_of
from engine.position import other
from engine.variants.three import solver
from engine.variants.three.apprentice.lessons import study
from engine.variants.three.apprentice.player import weights
from engine.variants.three.apprentice.positions import number, numbers_after, positions
from engine.variants.three.apprentice.strength import measure, of_player


class Apprentice:
    def __init__(self, rng, network="auto"):
        self.rng, self.network, self.log = rng, network, SelfPlayLog.from_games([])

    @property
    def known(self):
        return model_of(self.log, "apprentice")

    def move(self, board):
        seed = self.rng.getrandbits(32)
        return choose_move(board, self.log, "apprentice", seed, network=self.network).move

    def learn(self, moves, side):
        self.log, lesson = study(self.log, moves, side)
        return lesson

    def strength(self):
        return measure(self.known, self.network)


class TableAlone(Apprentice):
    """It has the same log, filter and softmax. A position that the log lacks counts as a draw."""

    def move(self, board):
        return self.rng.choices(board.legal_moves, self._weights(numbers_after(board)))[0]

    def strength(self):
        return of_player(self._weights(positions().next))

    def _weights(self, after):
        return weights(self.known, self.known.estimate * TARGET_RANGE / 2, after)


class Menace:
    """Michie's matchboxes: a box of beads for each position, and a colour for each distinct move.

    A win adds three of each bead that was drawn, a draw adds one, and a loss takes one away. Like
    the apprentice it plays both sides, and shares a box among mirror images. Where Michie's would
    resign, at an empty box, this one refills it.
    """

    def __init__(self, rng):
        self.rng, self.boxes = rng, {}

    def move(self, board):
        moves = {number(board.play(cell)): cell for cell in board.legal_moves}
        box = self.boxes.setdefault(number(board), Counter())
        if not box.total():
            box.update(dict.fromkeys(moves, max(1, 4 - board.ply // 2)))
        return moves[self.rng.choice(list(box.elements()))]

    def learn(self, moves, side):
        beads = {side: 3, None: 1}.get(Board.from_moves(moves).winner, -1)
        for ply in range("XO".index(side), len(moves), 2):
            before = Board.from_moves(moves[:ply])
            self.boxes[number(before)][number(before.play(moves[ply]))] += beads


def erring(rng):
    """A teacher who errs on one move in four: it gives up a win or a draw, wherever it can."""

    def teacher(board):
        best = solver.best_moves(board)
        errors = [cell for cell in board.legal_moves if cell not in best]
        return errors if errors and rng.random() < 1 / 4 else best

    return teacher


def worst_fall(learner, teacher, games, rng):
    """The most points that one game took off its exact share of draws with a perfect player."""
    curve = [learner.strength().holds_perfect]
    for side in islice(cycle("XO"), games):
        play(learner, teacher, side, rng)
        curve.append(learner.strength().holds_perfect)
    return 100 * max(0, *(before - after for before, after in pairwise(curve)))


def play(learner, opponent, side, rng):
    """One game, which is then learned from. `opponent` gives the moves that it picks from."""
    seats = {
        side: Player("learner", lambda _: lambda game: learner.move(game.position)),
        other(side): Player("teacher", lambda _: lambda game: rng.choice(opponent(game.position))),
    }
    game = referee.play(referee.Game(Board()), seats)
    assert not game.forfeit, game.forfeit
    return game.moves, learner.learn(game.moves, side)

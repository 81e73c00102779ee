"""The apprentice, and two learners to compare it with. Each has `move` and `learn`."""

from collections import Counter

from engine import Board, SelfPlayLog, choose_move
from engine.variants.three.apprentice.lessons import study
from engine.variants.three.apprentice.model import Knowledge
from engine.variants.three.apprentice.player import survivors
from engine.variants.three.apprentice.positions import number


class Apprentice:
    def __init__(self, rng, network="auto"):
        self.rng, self.network, self.log = rng, network, SelfPlayLog.from_games([])

    def move(self, board):
        seed = self.rng.getrandbits(32)
        return choose_move(board, self.log, "apprentice", seed, network=self.network).move

    def learn(self, moves, side):
        self.log, lesson = study(self.log, moves, side)
        return lesson


class TableAlone(Apprentice):
    """It has the same log, filter and estimates. A position that the log lacks counts as a draw."""

    def __init__(self, rng):
        super().__init__(rng)
        self.known = Knowledge(self.log)

    def move(self, board):
        values = {cell: self.known.estimate[n] for cell, n in survivors(board, self.known).items()}
        return self.rng.choice([cell for cell in values if values[cell] == max(values.values())])

    def learn(self, moves, side):
        super().learn(moves, side)
        self.known = Knowledge(self.log)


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


def play(learner, opponent, side, rng):
    """One game, which is then learned from. `opponent` gives the moves that it picks from."""
    board, moves = Board(), []
    while not board.is_over:
        moves.append(learner.move(board) if board.turn == side else rng.choice(opponent(board)))
        board = board.play(moves[-1])
    return moves, learner.learn(moves, side)

"""The apprentice's move: filter by what its log proves, and play the network's best output."""

from engine.board import Board
from engine.decision import Basis, Candidate, Decision, tags
from engine.learning import scoring
from engine.learning.network import Backend, Trainer
from engine.variants.three.apprentice.model import Knowledge
from engine.variants.three.apprentice.positions import number, positions
from engine.variants.three.index import CELLS


def choose(board: Board, known: Knowledge, trainer: Trainer) -> Decision:
    if not known.seen.any():
        return scoring.decide(board, {}, [(0, 0, 0)] * CELLS, [], trainer)
    scores = score_moves(board, known, trainer.backend)
    candidates = []
    for cell in board.legal_moves:
        after = number(board.play(cell))
        winning, losing = known.at_least[after] == 1, known.at_most[after] == -1
        found = tags(winning=winning, losing=losing, unseen=not known.seen[after])
        won, drawn, lost = known.tally[after].tolist()
        candidates.append(Candidate(cell, won, drawn, lost, found, scores.get(cell)))
    move = trainer.rng.choice(best_moves(board, known, trainer.backend))
    return Decision(int(move), tuple(candidates), Basis.NETWORK)


def best_moves(board: Board, known: Knowledge, backend: Backend) -> list[int]:
    """It picks among these with equal odds: with an empty log, that is every move."""
    if not known.seen.any():
        return list(board.legal_moves)
    scores = score_moves(board, known, backend)
    return [cell for cell, score in scores.items() if score == max(scores.values())]


def survivors(board: Board, known: Knowledge) -> dict[int, int]:
    """The filter: proved wins if there are any, or else all but the proved losses, if it can.

    Each move comes with the number of the position that it leads to.
    """
    moves = {cell: number(board.play(cell)) for cell in board.legal_moves}
    wins = {cell: after for cell, after in moves.items() if known.at_least[after] == 1}
    hopeful = {cell: after for cell, after in moves.items() if known.at_most[after] > -1}
    return wins or hopeful or moves


def score_moves(board: Board, known: Knowledge, backend: Backend) -> dict[int, float]:
    outputs, kind = known.scores(backend), positions().kind
    return {cell: float(outputs[kind[after]]) for cell, after in survivors(board, known).items()}

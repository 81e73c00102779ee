"""Checking a puzzle with solvers that share no code with the ones that made it."""

from functools import cache

from engine.puzzle import judge
from engine.variants.ultimate import solver
from tests import plain_solver
from tests.invariants import replay

MOVE_VALUES = {5: plain_solver.move_values, 9: solver.move_values}


def winning_moves(board):
    return {cell for cell, value in MOVE_VALUES[board.variant_id](board).items() if value == 1}


@cache
def wins_within(board, moves):
    """Whether the side to move can force a win in this many moves of its own."""
    if board.is_over or moves == 0:
        return False
    if board.threats(board.turn):
        return True
    return moves > 1 and any(
        not after.is_over and all(wins_within(after.play(r), moves - 1) for r in after.legal_moves)
        for after in map(board.play, board.legal_moves)
    )


def check(puzzle, rng, *, longest_checked):
    """Follow one winning line, at each step of which every move is judged. Gives their number."""
    board, judged = replay(puzzle.variant_id, puzzle.moves), 0
    assert winning_moves(board) == {puzzle.answer}
    assert judge(board, puzzle.answer).moves_left == puzzle.length - 1
    while True:
        verdicts = {cell: judge(board, cell) for cell in board.legal_moves}
        judged += len(verdicts)
        right = sorted(cell for cell, verdict in verdicts.items() if verdict)
        assert set(right) == winning_moves(board)
        cell = rng.choice(right)
        after, (reply, left) = board.play(cell), verdicts[cell]
        if reply is None:
            assert after.winner == board.turn
            return judged
        board = after.play(reply)
        if left <= longest_checked:  # No defence lasts longer, and this one lasts so long.
            assert all(wins_within(after.play(other), left) for other in after.legal_moves)
            assert not wins_within(board, left - 1)

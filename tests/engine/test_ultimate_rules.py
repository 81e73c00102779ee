import random
from collections import Counter

import numba
import numpy as np
import pyspiel

from engine import UltimateBoard
from engine.board import symmetries
from engine.variants.ultimate import state

GAME = pyspiel.load_game("ultimate_tic_tac_toe")


def test_the_counts_of_positions_after_each_move():
    boards, counts = [UltimateBoard()], []
    for _ in range(3):
        boards = [board.play(cell) for board in boards for cell in board.legal_moves]
        counts.append(len(boards))
    counts.append(sum(len(board.legal_moves) for board in boards))
    assert counts == [81, 720, 6_336, 55_080]


def test_the_kernels_count_the_same_and_further():
    @numba.njit
    def count(here, depth):
        moves, after, total = np.empty(81, np.int8), here.copy(), 0
        number = state.list_moves(here, moves)
        for place in range(number if depth > 1 else 0):
            state.copy(here, after)
            state.play(after, moves[place])
            total += count(after, depth - 1)
        return total if depth > 1 else number

    start = state.state_of(UltimateBoard())
    assert [count(start, depth) for depth in (5, 6, 7)] == [473_256, 4_020_960, 33_782_544]


def test_random_games_go_as_they_do_in_openspiel():
    """There a free choice is two actions: the board, and then the cell."""
    rng, winners = random.Random(0), Counter()
    for _ in range(150):
        board, theirs = UltimateBoard(), GAME.new_initial_state()
        while not board.is_over:
            assert theirs.current_player() == "XO".index(board.turn)
            small, cell = divmod(move := rng.choice(board.legal_moves), 9)
            if board.target is None:
                assert tuple(theirs.legal_actions()) == board.boards_in_play
                theirs.apply_action(small)
            assert theirs.legal_actions() == [m % 9 for m in board.legal_moves if m // 9 == small]
            theirs.apply_action(cell)
            board = board.play(move)
        assert theirs.is_terminal()
        assert theirs.returns()[0] == {"X": 1, "O": -1, None: 0}[board.winner]
        winners[board.winner] += 1
    assert len(winners) == 3


def test_the_kernels_follow_the_same_rules_in_all_eight_ways():
    rng, turned = random.Random(1), np.empty(state.LENGTH, np.int16)
    for game in range(24):
        board, way = UltimateBoard(), game % 8
        here, mirrored = state.state_of(board), state.state_of(board)
        while not board.is_over:
            board = board.play(move := rng.choice(board.legal_moves))
            state.play(here, move)
            small, cell = (symmetries(3)[way][number] for number in divmod(move, 9))
            state.play(mirrored, 9 * small + cell)
            state.turn(here, way, turned)
            expected = state.state_of(board)
            if board.winner:  # The kernels stop at a win, and leave the target as it fell.
                expected[state.TARGET] = here[state.TARGET]
            assert (here.tolist(), turned.tolist()) == (expected.tolist(), mirrored.tolist())
            assert (state.is_over(here), state.is_won(here)) == (board.is_over, bool(board.winner))

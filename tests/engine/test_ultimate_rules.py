import random
from collections import Counter

import numba
import numpy as np
import pyspiel
import pytest

from engine import EngineError, UltimateBoard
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
            assert (here.tolist(), turned.tolist()) == (
                state.state_of(board).tolist(),
                mirrored.tolist(),
            )
            assert (state.is_over(here), state.is_won(here)) == (board.is_over, bool(board.winner))


@pytest.mark.parametrize("text", ["5-5 5-1", "X5.5, O5.1", "['5:5';\n'5/1']", "\uff15–5 5\u20111"])
def test_moves_are_read_however_they_are_written(text):
    assert UltimateBoard.parse(text) == UltimateBoard.from_moves([40, 36])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5-5 1-1", "Move 2: The move must be in small board 5"),
        ("5-5 5-5", "Move 2: That cell is taken"),
        ("40 36", "such as 5-3"),
        ("0-1", "from 1 to 9"),
        ("5-5 " * 10_000, "a short list"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_list_of_moves_is_refused_with_its_cause(text, cause):
    with pytest.raises(EngineError, match=cause):
        UltimateBoard.parse(text)

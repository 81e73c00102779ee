import itertools
import random
from collections import Counter
from contextlib import suppress
from functools import cache

import pyspiel
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Board
from engine.errors import EngineError
from engine.variants.three.solver import open_positions


@cache
def legal_positions():
    return {Board()} | {board.play(cell) for board in open_positions() for cell in board.free}


def test_known_counts():
    @cache
    def games(board):
        return 1 if board.is_over else sum(games(board.play(cell)) for cell in board.free)

    assert (len(legal_positions()), len(open_positions())) == (5478, 4520)
    finals = Counter(board.winner for board in legal_positions() if board.is_over)
    assert finals == {"X": 626, "O": 316, None: 16}
    assert games(Board()) == 255_168


def test_parse_accepts_exactly_the_reachable_positions():
    accepted = set()
    for cells in itertools.product("XO.", repeat=9):
        with suppress(EngineError):
            accepted.add(Board.parse("".join(cells)))
    assert accepted == legal_positions()


def assert_agrees(board, state):
    assert board.is_over == state.is_terminal()
    if board.is_over:
        assert state.returns()[0] == {"X": 1, "O": -1, None: 0}[board.winner]
    else:
        assert list(board.free) == state.legal_actions()
        assert board.turn == "XO"[state.current_player()]


def test_every_position_agrees_with_openspiel():
    seen = set()
    pending = [(Board(), pyspiel.load_game("tic_tac_toe").new_initial_state())]
    while pending:
        board, state = pending.pop()
        if board not in seen:
            seen.add(board)
            assert_agrees(board, state)
            pending += [(board.play(cell), state.child(cell)) for cell in state.legal_actions()]
    assert len(seen) == 5478


def test_random_5x5_games_agree_with_openspiel():
    rng, game = random.Random(1), pyspiel.load_game("mnk(m=5,n=5,k=4)")
    for _ in range(300):
        board, state = Board(5), game.new_initial_state()
        while not board.is_over:
            cell = rng.choice(board.free)
            board, state = board.play(cell), state.child(cell)
            assert_agrees(board, state)
            assert Board.parse(str(board)) == board


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("XX./.../...", "X has 2 marks and O has 0"),
        ("XXX/OOO/...", "both sides"),
        ("XXX/OO./O..", "O moved after X had won"),
        ("XXXX./OO.OO/XXXX./OO.O./.....", "no single move"),
        ("X.?/.../...", "'\\?' is not a cell"),
        ("X.../../...", "3 cells"),
        ("X..", "9 or 25 cells, not 3"),
    ],
)
def test_a_bad_position_is_refused_with_its_reason(text, reason):
    with pytest.raises(EngineError, match=reason):
        Board.parse(text)


@pytest.mark.parametrize(
    ("text", "cell", "reason"),
    [
        ("X........", 0, "taken"),
        ("X........", 9, "off the"),
        ("X........", -1, "off the"),
        ("XXXOO....", 8, "over"),
    ],
)
def test_an_illegal_move_is_refused(text, cell, reason):
    with pytest.raises(EngineError, match=reason):
        Board.parse(text).play(cell)


def test_a_board_is_immutable():
    board = Board.parse("x.. .o. ..x")
    assert str(board.play(1)) == "XO./.O./..X"
    assert str(board) == "X../.O./..X"
    with pytest.raises(AttributeError):
        board.x = 0


@given(
    st.text() | st.text("XOxo0-_|,./ \n", max_size=30) | st.text("XO.", min_size=25, max_size=25)
)
def test_any_text_parses_or_is_refused(text):
    with suppress(EngineError):
        board = Board.parse(text)
        assert Board.parse(str(board)) == board


SPELLINGS = [
    "X___O____",
    "x---o----",
    "X--|-O-|---",
    "X**;*O*;***",
    "x,b,b,b,o,b,b,b,b,positive",
    "X,,,,O,,,,",
    "['X', ' ', ' ', ' ', 'O', ' ', ' ', ' ', ' ']",
    "[:X, 2, 3, 4, :O, 6, 7, 8, 9]",
    "X234O6789",
    "X   O    ",
    "X...0....",
    "X000O0000",
    "\N{CYRILLIC CAPITAL LETTER HA}...\N{CYRILLIC SMALL LETTER O}....",
    "❌⬜⬜\n⬜⭕⬜\n⬜⬜⬜",
    " X |   |   \n---+---+---\n   | O |   \n---+---+---\n   |   |   ",
    "X| | \r\n-----\r\n |O| \r\n-----\r\n | | ",
    "|X| | |\n| |O| |\n| | | |\n",
    "X--\n-O-\n---",
    "\ufeff```\r\n\x1b[1;31mX\x1b[0m..\r\n.O.\r\n...\r\n```",
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_every_spelling_with_one_meaning_is_read(text):
    assert str(Board.parse(text)) == "X../.O./..."


def test_other_spellings_are_refused_for_the_same_reasons():
    with pytest.raises(EngineError, match="X has 2 marks and O has 0"):
        Board.parse("XX_______")
    with pytest.raises(EngineError, match="is not a cell"):
        Board.parse("1,0,0,0,2,0,0,0,0")

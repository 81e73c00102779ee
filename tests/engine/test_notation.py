"""Every board reads its own text back, and Ultimate reads records of moves."""

import random
import re
from contextlib import suppress

import pytest

from bot.cli.common import out
from bot.cli.drawing import draw_board
from engine import Board, EngineError, UltimateBoard

parse = UltimateBoard.parse
OPENING = UltimateBoard.from_moves([40, 36, 4, 41])
ROUND_TRIP = parse("1-2 2-3 3-4 4-1")
"""The same marks come from a game that begins at the third move, and ends in another board."""


def positions(start, games, seed=0):
    rng = random.Random(seed)
    for _ in range(games):
        yield (board := start)
        while not board.is_over:
            yield (board := board.play(rng.choice(board.legal_moves)))


def rows(board):
    return str(board).split()[0]


@pytest.mark.parametrize("start", [Board(3), Board(5), UltimateBoard()], ids=["3", "5", "9"])
def test_a_board_reads_its_text_and_its_repr_back(start):
    for board in positions(start, games=2):
        assert type(board).parse(str(board)) == board
    assert eval(repr(board)) == board


def test_free_choices_and_every_ending_are_read_back():
    free = [b for b in positions(UltimateBoard(), games=10, seed=1) if b.target is None]
    ends = [board for board in free if board.is_over] + free[::4]
    assert {b.winner for b in ends if b.is_over} == {"X", "O", None}
    assert any(str(board).endswith(" @any") for board in ends)
    assert [parse(str(board)) for board in ends] == ends


@pytest.mark.parametrize("start", [Board(3), Board(5), UltimateBoard()], ids=["3", "5", "9"])
def test_what_the_terminal_draws_is_read_back(start):
    *early, last = positions(start, games=1)
    for board in [*early[::6], last]:
        with out.capture() as drawn:
            draw_board(board)
        found = type(board).parse(drawn.get())
        assert (found.cells, found.legal_moves) == (board.cells, board.legal_moves)


def test_the_text_is_the_nine_rows_and_says_where_to_play_only_if_they_do_not():
    assert str(parse("5-5 5-1")) == "........./" * 3 + "...O...../....X...." + "/........." * 4
    assert str(ROUND_TRIP) == f"{rows(ROUND_TRIP)} @1"
    with pytest.raises(EngineError, match=r"ambiguous.*End it with @1 or @3"):
        parse(rows(ROUND_TRIP))
    assert parse(f"{rows(ROUND_TRIP)}@3") == parse("3-4 4-1 1-2 2-3")


def test_exactly_the_reachable_grids_with_three_marks_in_the_top_left_are_read():
    corner, boards = [0, 1, 2, 9, 10, 11, 18, 19], [UltimateBoard()]
    for _ in range(3):
        boards = [b.play(cell) for b in boards for cell in b.legal_moves if cell in corner]
    accepted = set()
    for o in corner:
        xs = [cell for cell in corner if cell != o]
        for x in (1 << a | 1 << b for a in xs for b in xs if a < b):
            for target in range(3):
                with suppress(EngineError):
                    accepted.add(parse(f"{rows(UltimateBoard(x, 1 << o))} @{target + 1}"))
    assert accepted == set(boards)


@pytest.mark.parametrize(
    "text",
    [
        "X5.5, O5.1 X1.5 O5.6",
        "['5:5';\n'5/1', '1 - 5', '5-6']",
        "\ufeff\uff15–5 5\u20111 1\u22125 5—6",
        "1. 5-5 5-1 2. 1-5 5-6",
        "1.5-5 5-1\r\n2.1-5 5-6\r\n",
        "1) 5.5 2) 5.1 3) 1.5 4) 5.6",
        "1. 55 1... 51 2. 15 2... 56",
        "1,5-5,5-1\n2,1-5,5-6",
        "55 51 15 56",
        "```text\n5-5 5-1 1-5 5-6.\n```",
        "(5, 5), (5, 1), (1, 5), (5, 6)",
        rows(OPENING).replace("/", "\n").replace(".", "_").lower(),
        rows(OPENING).replace("/", ""),
        OPENING.cells,
    ],
)
def test_every_spelling_with_one_meaning_is_read(text):
    assert parse(text) == OPENING


def test_a_whole_numbered_game_is_read_with_its_result():
    rng, board, words = random.Random(3), UltimateBoard(), []
    while not board.is_over:
        words += [f"{board.ply // 2 + 1}."] * (board.turn == "X")
        words.append(board.name_of(move := rng.choice(board.legal_moves)))
        board = board.play(move)
    assert parse(" ".join([*words, "1-0"])) == board


def grid(*top):
    return "/".join([*top, *["........."] * (9 - len(top))])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5-5 1-1", "Move 2: The move must be in small board 5"),
        ("5-5 5-5", "Move 2: That cell is taken"),
        ("0-1", "from 1 to 9"),
        ("5-5 5-May", "It reads '5-May'"),
        ("1. 5-5 5-1 4. 1-5", "Move 3 is numbered 4"),
        ("5-5 " * 10_000, "a short list"),
        ("55", 'ambiguous: write "5-5" if they are boards and cells, or "7-1" if they are the JS'),
        ("4 4", '"5-5" if they are the contest\'s rows and columns'),
        ("40 36", '"5-5 5-1" if they are Python'),
        ("41 37", '"5-5 5-1" if they are the JSON'),
        ("4 4\n3 3", '"5-5 5-1" if they are the contest'),
        (UltimateBoard().play(40).play(36).cells.replace("X", "Y"), "'Y' is not a cell"),
        (UltimateBoard().play(3).cells, "ambiguous, because its cells"),
        ("X../.O./...", "81 cells, not 9"),
        (grid("X.......", ".........."), "Row 1 has 8 cells"),
        (grid("XX......."), "X has 2 marks and O has 0"),
        (grid("XXX......", "OOO......"), "play went on in small board 1"),
        (grid("X.......O"), "O was sent to small board 1, and did not play there"),
        (
            grid("X........", ".........", ".........", ".........", "....O....") + "@1",
            "Impossible",
        ),
        (grid() + "@5", "the first move may go anywhere"),
        (grid("X........") + " @2", "O was sent to small board 1"),
        (grid("X........") + " @10", "@1 to @9"),
    ],
    ids=lambda text: text[:12],
)
def test_bad_or_ambiguous_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(EngineError, match=re.escape(cause)):
        parse(text)


def test_text_with_typos_is_read_or_refused():
    rng = random.Random(0)
    for text in [str(ROUND_TRIP), "1. 5-5 5-1", "55 51", "4 4 3 3"] * 50:
        cut = rng.randrange(len(text))
        with suppress(EngineError):
            board = parse(text[:cut] + rng.choice("XO0159-.:)@#/ \n²٣é") + text[cut + 1 :])
            assert parse(str(board)) == board

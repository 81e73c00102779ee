"""Matches, with real processes."""

import contextlib
import ctypes
import os
import random
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from engine import Board, EngineError, SelfPlayLog, UltimateBoard, match
from engine.arena.fixtures import fixtures
from engine.arena.game import Game
from engine.arena.result import Result

# It shares nothing with the project, and works out for itself which cells may be played.
TINY = """
import sys
taken, shut = {}, set()
def mark(row, column, who):
    taken[row, column] = who
    top, left = row - row % 3, column - column % 3
    cells = [taken.get((top + i // 3, left + i % 3)) for i in range(9)]
    lines = "012 345 678 036 147 258 048 246".split()
    if all(cells) or any(all(cells[int(i)] == who for i in line) for line in lines):
        shut.add((row // 3, column // 3))
while True:
    row, column = map(int, input().split())
    offered = {tuple(map(int, input().split())) for _ in range(int(input()))}
    if row >= 0:
        mark(row, column, "them")
    sent = row % 3, column % 3
    legal = [
        (r, c) for r in range(9) for c in range(9)
        if (r, c) not in taken and (r // 3, c // 3) not in shut
        and (row < 0 or sent in shut or sent == (r // 3, c // 3))
    ]
    assert offered == set(legal) or len(offered) == 1
    print("thinking " * 10_000, file=sys.stderr)
    mark(*legal[-1], "me")
    print(*legal[-1], "a remark", end="\\r\\n", flush=True)
"""


def program(source):
    return "cmd:" + shlex.join([sys.executable, "-S", "-c", source])


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = set(psutil.Process().children())
    yield
    assert set(psutil.Process().children()) <= before


def test_a_seed_repeats_a_match_on_any_number_of_cores():
    memory = []

    def remembering(position):
        memory.append(random.choice(position.legal_moves))
        return position.legal_moves[sum(memory) % len(position.legal_moves)]

    one, two = (match(remembering, "random", games=12, seed=1, cores=cores) for cores in (1, 2))
    assert one == two
    assert [game.side for game in one.games] == ["X", "O"] * 6
    assert one.won + one.drawn + one.lost == 12
    assert len({tuple(game.moves) for game in one.games}) > 8
    assert not one.forfeits


def test_levels_play_alike_in_other_processes_and_differently_with_another_seed():
    here, there = (match("hard", "random", games=6, cores=cores) for cores in (1, 2))
    assert here == there
    assert here.won > here.lost
    assert here.pace[0].cpu > 0
    assert here.games != match("hard", "random", games=6, seed=1, cores=1).games


def test_each_foul_costs_one_game_and_is_named():
    def spin():
        while True:
            pass

    fouls = {
        "raised ZeroDivisionError": lambda: 1 / 0,
        "raised SystemExit: 4": lambda: sys.exit(4),
        "raised EOFError": lambda: os.read(0, 1) or input(),
        "illegal move 9": lambda: 9,
        "returned '4'": lambda: "4",
        "returned True": lambda: True,
        "Segmentation fault": lambda: ctypes.string_at(0),
        "no answer in 0.5 s": spin,
    }
    Path("count").write_text("")

    def faulty(position):
        if position.ply < 2:
            with Path("count").open("a") as count:
                games_before = count.tell()
                count.write(".")
            if games_before < len(fouls):
                return list(fouls.values())[games_before]()
        return position.legal_moves[0]

    result = match(faulty, "random", games=len(fouls) + 1, move_time=0.5, cores=1)
    assert result.points[:-1] == [0] * len(fouls)
    for cause, sentence in zip(fouls, result.forfeits, strict=True):
        assert cause in sentence
    assert result.games[-1].position.is_over


def test_a_script_needs_no_guard_and_may_cache_its_search():
    Path("script.py").write_text(
        "from functools import cache\n"
        "from engine import match\n"
        "@cache\n"
        "def free(p, cell): return cell if cell in p.legal_moves else free(p, cell + 1)\n"
        "print(match(lambda p: print('noise') or free(p, 0), 'random', games=1).forfeits)"
    )
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    ran = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, env=env)
    assert ran.stdout == "[]\n"
    assert "noise" in ran.stderr


def test_rows_and_columns_agree_with_an_independent_engine():
    result = match(program(TINY), "random", games=4, cores=1)
    assert result.board == "ultimate"
    assert not result.forfeits
    assert result.games[0].moves[0] == 80
    assert result.pace[0].cpu is not None


def test_an_engine_that_ignores_the_offered_moves_gets_no_opening():
    with pytest.raises(EngineError, match="an opening cannot be forced"):
        match(program(TINY), "random", games=2, opening=4, cores=1)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("raise SystemExit('no book')", "exited with code 1, after writing 'no book'"),
        ("print('hello')", "answered 'hello'"),
        ("print('0 9')", "each from 0 to 8"),
        ("while True: print('4 4')", "illegal move 4 4"),
    ],
)
def test_an_engines_foul_is_named(source, cause):
    assert cause in match(program(source), "random", games=1).forfeits[0]


def test_ctrl_c_ends_an_engine_that_never_exits_and_its_children():
    stubborn = (
        "import subprocess, time; child = subprocess.Popen(['sleep', '60'])\n"
        "open('pid', 'w').write(str(child.pid)); print('oops', flush=True); time.sleep(60)"
    )

    def interrupt(game):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        match(program(stubborn), "random", cores=1, progress=interrupt)
    pid = int(Path("pid").read_text())
    with contextlib.suppress(psutil.NoSuchProcess):
        child = psutil.Process(pid)
        psutil.wait_procs([child], timeout=0.2)
        assert child.status() == psutil.STATUS_ZOMBIE


def test_each_opening_is_played_from_both_sides_and_never_ends_the_game():
    planned = list(fixtures(UltimateBoard(), 40, 1, 3))
    assert [each.opening for each in planned[::2]] == [each.opening for each in planned[1::2]]
    assert len({each.opening for each in planned}) == 20
    result = match("random", "random", "5x5", games=20, opening=12, cores=1)
    for first, second in zip(result.games[::2], result.games[1::2], strict=True):
        assert first.moves[:12] == second.moves[:12]
        assert len(first.moves) > 12


def scored(points, opening=0):
    ends = {1: "XXX/OO./...", 0.5: "XOX/XOO/OXX", 0: "OOO/XX./X.."}
    games = (Game(Board.parse(ends[each]), "X", n) for n, each in enumerate(points, 1))
    return Result(("a", "b"), "3x3", 0, opening, tuple(games))


def test_the_interval_is_honest_at_the_extremes():
    assert scored([1] * 100).interval == pytest.approx((0.955, 1), abs=0.005)
    assert scored([0] * 100).interval == pytest.approx((0, 0.045), abs=0.005)
    assert scored([1, 1]).interval[0] < 0.5
    assert scored([1, 0] * 50).interval == pytest.approx((0.404, 0.596), abs=0.005)
    assert 0.45 < scored([0.5] * 100).interval[0] < 0.49
    # Where the opening decides each game, the pairs show that the players are level.
    assert scored([1, 0] * 50, opening=2).interval[0] > 0.45


def test_saved_games_are_read_back():
    small = match("random", "random", games=5, cores=1)
    small.save("small.txt")
    assert sum(SelfPlayLog.from_csv("small.txt").results) == 5
    large = match("random", "random", "ultimate", games=2, cores=1)
    large.save("large.txt")
    ends = [UltimateBoard.parse(line) for line in Path("large.txt").read_text().splitlines()]
    assert ends == [game.position for game in large.games]


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"a": "hrad"}, "no player 'hrad'"),
        ({"a": 100}, "start at 400"),
        ({"a": "absent.py"}, "no file absent.py"),
        ({"a": "cmd:./absent"}, "Cannot start"),
        ({"a": "cmd: "}, "Put a command"),
        ({"a": "classic", "board": "5x5"}, "3×3 only"),
        ({"a": (cell for cell in range(9)).send}, "cannot be copied"),
        ({"board": "4x4"}, "no board"),
        ({"games": 0}, "from 1 to"),
        ({"games": 3, "opening": 2}, "even number"),
        ({"opening": 9}, "from 0 to 4"),
        ({"move_time": float("nan")}, "above 0"),
        ({"cores": 0}, "one core"),
    ],
)
def test_what_cannot_be_played_is_one_error(given, reason):
    with pytest.raises(EngineError, match=reason):
        match(**{"a": "random", "b": "random", "cores": 1} | given)

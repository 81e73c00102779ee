"""`tictactoe match` and `tictactoe engine`."""

import shlex
import sys
from pathlib import Path

import pytest

from bot.cli.match_report import words
from engine import SelfPlayLog, UltimateBoard, choose_move, match
from engine.arena.result import Result
from engine.variants import BY_KEY


def test_a_file_plays_and_its_finished_games_are_imported(cli):
    Path("helper.py").write_text("def pick(moves):\n    return moves[0]\n")
    Path("mine.py").write_text(
        "\ufefffrom helper import pick\r\n"
        "def move(position):\r\n"
        "    print('thinking')\r\n"
        "    return pick(position.legal_moves) if position.turn == 'O' else {}['x']\r\n",
        encoding="utf-8",
    )
    found = cli("match mine.py master --games 4 --seed 1 --cores 1 --save games.txt --json")
    assert (found["won"], found["drawn"] + found["lost"]) == (0, 4)
    assert [(each["game"], each["player"]) for each in found["forfeits"]] == [(1, "a"), (3, "a")]
    assert found["forfeits"][0]["cause"] == "raised KeyError: 'x' (mine.py, line 4)"
    assert not Path("data").exists()
    assert len(SelfPlayLog.from_csv("games.txt")) == 2


def test_what_cannot_be_loaded_or_saved_is_one_line(cli):
    Path("empty.py").write_text("")
    assert "no function move" in cli("match empty.py easy --cores 1", fails=True)
    assert "the bot itself needs" in cli("match easy easy --save .env", fails=True)
    assert "named like a player" in cli("match empty.py easy --save empty.py", fails=True)


@pytest.mark.usefixtures("quick_ultimate")
def test_a_network_plays_as_master(cli):
    Path("net.npz").write_bytes(BY_KEY["ultimate"].shipped().pack())
    said = cli("match net.npz random --games 2 --seed 1 --cores 1")
    assert "2 games of Ultimate" in said
    assert "net.npz won 2, drew 0 and lost 0" in said
    assert "Ultimate only" in cli("match net.npz random --board 5", fails=True)


def test_our_engine_plays_the_same_game_as_its_level(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    ours = f"cmd:{shlex.quote(sys.executable)} -m bot engine --level medium --seed {{seed}}"
    outside, inside = (match("easy", b, "ultimate", 1, move_time=60) for b in (ours, "medium"))
    assert outside.games == inside.games


def test_the_engine_keeps_to_the_moves_that_it_is_offered(cli):
    typed = "-1 -1\r\n1\r\n0 4\r\n\r\n1 3\r\n2\r\n3 0\r\n5 1\r\n"
    first, second = cli("engine --level easy --seed 1", typed=typed).splitlines()
    board = UltimateBoard.parse("2-2 2-4")
    ranked = [board.place_of(c.cell) for c in choose_move(board, level="easy", seed=1).ranked()]
    assert first == "0 4"
    assert second == "{} {}".format(*min([(3, 0), (5, 1)], key=ranked.index))
    assert cli("engine --level easy") == ""


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("hello\n", "ROW COLUMN"),
        ("9 0\n", "from 0 to 8"),
        ("4 4\nmany\n", "number of legal moves"),
        ("4 4\n2\n3 3\n", "middle of a turn"),
        ("-1 -1\n1\n4 4\n0 0\n", "0 0 breaks the rules"),
    ],
)
def test_the_engine_names_bad_input(cli, typed, reason):
    assert reason in cli("engine --level easy", typed=typed, fails=True)


def test_the_contests_rule_for_a_draw_is_told_where_an_engine_plays():
    played = match("random", "random", "ultimate", games=20, cores=1)
    assert "contest" not in " ".join(words(played))
    as_engine = Result(("cmd:one", "random"), "ultimate", 0, 0, played.games)
    assert "The contest counts small boards" in " ".join(words(as_engine))

import gzip
from pathlib import Path

import pytest

from engine import EngineError, SelfPlayLog
from engine.learning import logfile

GAMES = SelfPlayLog.from_games([[0, 3, 1, 4, 2], [0, 1, 2, 3, 4, 5, 6]])
PLAIN = "1,4,2,5,3\n1,2,3,4,5,6,7\n"


def read(content):
    Path("games").write_bytes(content.encode() if isinstance(content, str) else content)
    return SelfPlayLog.from_csv("games")


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.strip(),
        PLAIN.replace(",", " "),
        PLAIN.replace(",", "\t").replace("\n", "\r\n\r\n").encode("utf-16"),
        PLAIN.replace(",", ", ").replace("\n", "\r").encode("utf-8-sig"),
        gzip.compress(PLAIN.encode(), mtime=0),
        "sep=;\nGames of 2026-12-24\nm1;m2;m3;m4;m5;m6;m7\n1;4;2;5;3;;\n1;2;3;4;5;6;7\n;;;;;;\n",
        '"1,4,2,5,3"\n"1","2","3","4","5","6","7"\n',
        "1,4,2,5,3,,\n1,2,3,4,5,6.0,7E+00\n",
        "```\n1,4,2,5,3\n# A longer one\n1,2,3,4,5,6,7\n```\n",
        "1;4;2;5;3\n1;2;3;4;5;6,0;7,0\n",
        "[1, 4, 2, 5, 3]\n[1, 2, 3, 4, 5, 6, 7]\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(content):
    assert read(content).pack() == GAMES.pack()


def test_nine_moves_in_brackets_are_not_taken_for_a_board():
    assert read("[1, 2, 3, 5, 4, 6, 8, 7, 9]\n").results == (0, 0, 1)


@pytest.mark.parametrize("line", [1, 3])
@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("0,3,1,4,2", "count from 1"),
        ("1,4,2", "unfinished"),
        ("5", "unfinished"),
        ("1,4,2,5,3,6", "is over"),
        ("1,4,4,5,3", "taken"),
        ("1,4,x,5,3", "'x' is not a cell"),
        ("1,4,25,3", "'25' is not a cell"),
    ],
)
def test_a_slip_is_named_with_its_line_and_never_skipped(game, cause, line):
    with pytest.raises(EngineError, match=f"line {line}: .*{cause}"):
        read(f"{game}\n{PLAIN}" if line == 1 else f"{PLAIN}{game}\n")


def test_too_many_games_are_refused(monkeypatch):
    monkeypatch.setattr(logfile, "MAX_GAMES", 3)
    with pytest.raises(EngineError, match="at most 3 games"):
        read(PLAIN * 2)

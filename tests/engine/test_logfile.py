import csv
import gzip
import io
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import SelfPlayLog
from engine.errors import EngineError
from engine.learning import logfile
from engine.learning.logfile.rows import rows_of

SMALL = SelfPlayLog.generate(games=12, seed=5)


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    path = tmp_path_factory.mktemp("csv") / "log.csv"
    SMALL.to_csv(path)
    return path.read_text()


def load(data):
    Path("in.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    return SelfPlayLog.from_csv("in.csv")


def resaved(text, *, decimal=".", pad=0, **dialect):
    out = io.StringIO()
    for row in csv.reader(io.StringIO(text)):
        csv.writer(out, **dialect).writerow([f.replace(".", decimal) for f in row] + [""] * pad)
    return out.getvalue()


def test_the_originals_file_comes_back_byte_for_byte(reference):
    original = gzip.decompress((reference / "original-10k.csv.gz").read_bytes())
    load(original).to_csv("out.csv")
    assert Path("out.csv").read_bytes() == original


SAVED = {
    "as written": lambda t: t,
    "no last newline": lambda t: t.rstrip(),
    "BOM and CRLF": lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda t: t.replace("\n", "\r"),
    "semicolons": lambda t: resaved(t, delimiter=";", decimal=","),
    "quoted decimal commas": lambda t: resaved(t, decimal=","),
    "all quoted": lambda t: resaved(t, quoting=csv.QUOTE_ALL, pad=2),
    "UTF-16 with tabs": lambda t: resaved(t, delimiter="\t").encode("utf-16"),
    "spare columns": lambda t: resaved(t, pad=3),
    "spacer column": lambda t: t.replace('",', '",,'),
    "header": lambda t: "move,board,priority,ply,player,fork ply,length\n" + t,
    "title": lambda t: ("sep=,\nParties jouées [2026],,\n,,\n" + t).encode("cp1252"),
    "blank rows": lambda t: t.replace("\n", "\n,,,,,,\n\n"),
    "gzip": lambda t: gzip.compress(t.encode("utf-8-sig")),
}


@pytest.mark.parametrize("way", SAVED)
def test_it_reads_the_same_however_it_was_saved(text, way):
    assert np.array_equal(load(SAVED[way](text)).moves, SMALL.moves)


def test_a_gz_name_exports_gzip(text):
    SMALL.to_csv("out.csv.gz")
    assert gzip.decompress(Path("out.csv.gz").read_bytes()).decode() == text


@pytest.mark.parametrize(
    ("column", "value", "reason"),
    [
        (0, "0", "move 0 is illegal"),
        (0, "five", "not a number"),
        (1, "[:O, :O, 3, 4, 5, 6, 7, 8, 9]", "the board is"),
        (2, "0.7", "the priority is 0.7"),
        (3, "8", "the ply is 8"),
        (4, "O", "the player is O"),
        (5, "2", "the fork ply is 2"),
        (6, "2.5", "not a whole number"),
    ],
)
def test_a_wrong_value_is_refused_with_its_line(text, column, value, reason):
    rows = list(csv.reader(io.StringIO(text)))
    rows[2][column] = value
    out = io.StringIO()
    csv.writer(out).writerows([["title"], *rows])
    with pytest.raises(EngineError, match=f"line 4: .*{reason}"):
        load(out.getvalue())


def test_a_cut_off_game_is_refused(text):
    lines = text.splitlines(keepends=True)
    with pytest.raises(EngineError, match=f"line {len(lines) - 1}: .* cut off"):
        load("".join(lines[:-1]))
    with pytest.raises(EngineError, match="line 3: the game that starts on line 1 is cut off"):
        load("".join(lines[:3]) + text)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "no games"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
        (gzip.compress(b"title\n" * 9)[:-9], "damaged or cut off"),
        (b"x" * 5000, "line 1: it is longer"),
        (b"prose\n" * 99, "line 21: expected the seven columns"),
    ],
    ids=range(5),
)
def test_other_files_are_refused(data, reason):
    with pytest.raises(EngineError, match=reason):
        load(data)


def test_the_limits_hold_for_gzip_too(text, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(logfile, "MAX_GAMES", 11)
        with pytest.raises(EngineError, match="at most 11 games"):
            load(text)
    monkeypatch.setattr(logfile.text, "MAX_BYTES", len(text) - 1)
    for data in (text, gzip.compress(text.encode())):
        with pytest.raises(EngineError, match="over the limit"):
            load(data)


def test_the_format_is_for_3x3_only():
    with pytest.raises(EngineError, match="3×3 games only"):
        SelfPlayLog.generate(1, size=5).to_csv("out.csv")


@given(data=st.data())
def test_a_mangled_file_is_refused_or_loses_only_whole_games(text, data):
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 60))
    noise = data.draw(st.binary(max_size=9) | st.text('019,;.\n"[]:XO\0e').map(str.encode))
    with suppress(EngineError):
        games = load(text[:start].encode() + noise + text[end:].encode()).moves
        assert np.array_equal(games, SMALL.moves)


def test_a_fork_ply_from_the_articles_sequel_is_worked_out_afresh():
    moves = [0, 1, 8, 4, 5, 6, 2]
    rows = (",".join(f'"{field}"' for field in row) for row in rows_of(moves, fork_ply=4))
    load("\n".join(rows)).to_csv("out.csv")
    assert {row[5] for row in csv.reader(Path("out.csv").read_text().splitlines())} == {""}


def test_an_import_reports_its_progress():
    SelfPlayLog.generate(2500, seed=1).to_csv("in.csv")
    heard = []
    SelfPlayLog.from_csv("in.csv", progress=heard.append)
    assert heard == [1000, 2000, 2500]

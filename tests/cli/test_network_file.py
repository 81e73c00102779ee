"""Playing a network from a file."""

import io
import pickle
from pathlib import Path

import numpy as np
import pytest

from engine import Board, EngineError, UltimateBoard, choose_move
from engine.learning.taught import MOST_BYTES, TaughtNetwork
from engine.play import TAUGHT, load_network

WEIGHTS = TAUGHT.shipped().weights
BLANK = TaughtNetwork(np.zeros_like(WEIGHTS), 7).pack()


@pytest.fixture(autouse=True)
def _blank(_isolated):
    Path("blank.npz").write_bytes(BLANK)


def npz(**arrays):
    np.savez_compressed(file := io.BytesIO(), **arrays)
    return file.getvalue()


def test_the_commands_play_the_file_and_open_no_database(cli, quick_ultimate):
    found = cli("move 5-5 --network blank.npz --level hard --json")
    assert {c["score"] for c in found["candidates"]} == {0.5}
    assert "The AI plays" in cli("play --network blank.npz --level easy --first ai", typed="q\n")
    assert cli("audit --network blank.npz --board ultimate --level easy --json")["rounds"] == 7
    assert not Path("data").exists()


def test_a_loaded_network_plays_as_the_one_that_was_saved():
    Path("copy.npz").write_bytes(npz(weights=np.asfortranarray(WEIGHTS.astype(">i2")), rounds=1))
    board, copy = UltimateBoard.parse("5-5"), load_network("copy.npz")
    assert choose_move(board, copy, "hard") == choose_move(board, None, "hard")
    with pytest.raises(EngineError, match="3×3 needs a log"):
        choose_move(Board(), copy)


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "damaged"),
        (lambda: BLANK[:-30], "damaged"),
        (lambda: npz(weights=WEIGHTS[:1]), "not a network"),
        (lambda: pickle.dumps(Trap()), "not a network"),
        (lambda: npz(weights=np.array([Trap()]), rounds=1), "not a network"),
        (lambda: npz(weights=np.zeros_like(WEIGHTS).T, rounds=1), "not int16 of shape"),
        (lambda: npz(weights=np.zeros(WEIGHTS.shape), rounds=1), "are float64"),
        (lambda: bytes(MOST_BYTES + 1), "too large"),
        (lambda: npz(weights=np.zeros(MOST_BYTES, np.int8), rounds=1), "too large"),
    ],
)
def test_a_bad_file_is_one_line(cli, content, cause):
    Path("bad.npz").write_bytes(content())
    said = cli("move 5-5 --network bad.npz", fails=True)
    assert all(part in said for part in ("bad.npz", cause, "--afresh"))
    assert not Path("unpickled").exists()


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("play --network missing.npz", "missing.npz: No such file"),
        ("play --network blank.npz --board 3x3", "Only Ultimate keeps a network"),
        ("audit --network blank.npz --games 5", "leave out --log and --games"),
        ("move X../.O./... --network blank.npz", "leave out --network"),
    ],
)
def test_a_mistake_names_the_fix(cli, command, says):
    assert says in cli(command, fails=True)

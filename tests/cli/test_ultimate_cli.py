from pathlib import Path

import pytest
from PIL import Image

from engine.variants import BY_KEY
from engine.variants.ultimate import rounds


def test_a_game_in_the_terminal(cli):
    shown = cli("play --board ultimate --level easy --seed 1", typed="5\n5-1\n9-9\nq\n")
    assert "any open board" in shown
    assert "such as 5-3. Try again" in shown
    assert "The AI plays 1-" in shown
    assert "The next move must go in board" in shown


def test_one_move(cli):
    found = cli("move 5-5,5-1 --board ultimate --level hard --json")
    assert [c["cell"] for c in found["candidates"]] == list(range(1, 10))
    assert (found["basis"], found["player"], found["line"][0]) == ("search", "X", found["move"])
    assert "It expects: 1-" in cli("move 5-5,5-1 --board ultimate --level hard")


def test_a_report_gives_the_nine_rows_and_a_position_that_is_read_back(cli):
    found = cli("move 12,23,34,41 --board ultimate --level easy --json")
    assert found["position"] == f"{found['board']} @1"
    assert cli(f"move {found['board']}@1 --board ultimate --level easy --json") == found
    assert "--board ultimate" in cli(f"move {found['board']}@1", fails=True)


def test_an_audit(cli, quick_ultimate):
    found = cli("audit --board ultimate --level easy --json")
    assert (found["exact"], found["rounds"]) == (False, BY_KEY["ultimate"].shipped().rounds)
    assert found["missed"]["wins"] == 0 < sum(found["missed"].values())


def test_training_afresh_writes_a_network_and_its_plot_and_no_database(cli, monkeypatch):
    monkeypatch.setattr(rounds, "RANDOM_GAMES", 20)
    monkeypatch.setattr(rounds, "FEWEST_PAIRS", 20)
    found = cli("train --board ultimate --games 100 --seed 1 --afresh n.npz --plot p.png --json")
    assert (found["live"], [(r["round"], r["won"]) for r in found["rounds"]]) == (
        False,
        [(1, True)],
    )
    assert BY_KEY["ultimate"].unpack(Path("n.npz").read_bytes()).rounds == 1
    assert len(Image.open("p.png").getcolors(10_000)) > 10
    assert not Path("data").exists()


@pytest.mark.parametrize(
    ("command", "fix"),
    [
        ("train --rounds 2", "for --board ultimate"),
        ("train --board ultimate --force", "leave out --force"),
        ("train --board ultimate --games 50001", "at most 50,000"),
        ("train --board ultimate --afresh missing/n.npz", "a folder that exists"),
        ("play --board ultimate --games 5", "leave out --log and --games"),
        ("play --board ultimate --level apprentice", "3×3 only"),
        ("move 5-5,1-1 --board ultimate", "must be in small board 5"),
        ("move 5-5,5-1", "use --board ultimate"),
        ("move X........ --board 5x5", "leave out --board"),
    ],
)
def test_bad_input_names_the_fix(cli, command, fix):
    assert fix in cli(command, fails=True)

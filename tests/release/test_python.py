from pathlib import Path

import discord
import pytest

import bot
from engine import Board, SelfPlayLog, choose_move

SETTINGS = {
    # Each has its default, something that a person might type, and what that means.
    "TTT_DATA_DIR": (Path("data"), "elsewhere", Path("elsewhere")),
    "TTT_SELF_PLAY_GAMES": (50_000, "2000000", 2_000_000),
    "TTT_WORKERS": (2, "64", 64),
    "TTT_OPERATORS": (frozenset(), "1, 2", {1, 2}),
    "TTT_RETRAIN_COOLDOWN": (600, "0", 0),
    "TTT_COMMANDS_PER_MINUTE": (30, "5", 5),
    "TTT_NETWORK": ("auto", "numpy", "numpy"),
    "TTT_SHARDS": (None, "4", 4),
    "TTT_LOG_LEVEL": ("info", "debug", "debug"),
}


@pytest.mark.parametrize("name", SETTINGS)
def test_a_setting_comes_from_an_argument_the_environment_or_the_file(name, monkeypatch):
    default, typed, meant = SETTINGS[name]
    field = name.removeprefix("TTT_").lower()
    assert getattr(bot.Settings(), field) == default
    assert getattr(bot.Settings(**{field: meant}), field) == meant
    Path(".env").write_text(f"{name}={typed}\n")
    assert getattr(bot.Settings(), field) == meant
    Path(".env").write_text(f"{name}=\n")
    assert getattr(bot.Settings(), field) == default
    monkeypatch.setenv(name, typed)
    assert getattr(bot.Settings(), field) == meant


def test_the_token(monkeypatch):
    assert bot.Settings().discord_token is None
    assert bot.Settings(discord_token="a.b").discord_token.get_secret_value() == "a.b"
    monkeypatch.setenv("DISCORD_TOKEN", "c.d")
    assert bot.Settings().discord_token.get_secret_value() == "c.d"


async def test_create_bot_gives_a_client_that_is_not_connected(tmp_path):
    for client in (bot.create_bot(), bot.create_bot(settings=bot.Settings(data_dir=tmp_path))):
        async with client:
            assert isinstance(client, discord.Client)
            assert not client.is_ready()
        assert client.is_closed()


def test_a_board():
    board = Board.parse("X../.O./..X")
    assert board == Board.parse("X...O...X") == Board.from_moves([0, 4, 8], size=3)
    assert (board.size, board.cells, board.ply, board.turn) == (3, "X...O...X", 3, "O")
    assert (board.free, board.winner, board.is_over) == ((1, 2, 3, 5, 6, 7), None, False)
    assert (str(board.play(cell=1)), str(board)) == ("XO./.O./..X", "X../.O./..X")
    assert Board.parse("XXXOO....").winning_cells == (0, 1, 2)
    assert (Board.parse("." * 9), Board.parse("." * 25)) == (Board(), Board(size=5))


@pytest.mark.parametrize("size", [3, 5])
@pytest.mark.parametrize("level", ["easy", "medium", "hard", "master"])
def test_a_decision(size, level):
    log = SelfPlayLog.generate(games=200, seed=1, size=size)
    board = Board(size).play(0)
    decision = choose_move(board=board, log=log, level=level, seed=4, network="numpy")
    assert decision == choose_move(board, log, level, 4, network="numpy")
    assert [c.cell for c in decision.candidates] == list(board.free)
    (chosen,) = (c for c in decision.candidates if c.cell == decision.move)
    assert chosen.score == max(c.score for c in decision.candidates if c.score is not None)
    assert min(chosen.wins, chosen.draws, chosen.losses) >= 0


def test_every_tag(log):
    def tags(position, level="master"):
        candidates = choose_move(Board.parse(position), log, level).candidates
        return {tag for candidate in candidates for tag in candidate.tags}

    assert tags("XX./OO./...") == {"winning", "losing", "unacceptable"}
    assert "slower" in tags("XX./O../.O.")
    assert {"fork", "attack"} <= tags("X../.O./..X", "classic") | tags("XO./.../..X", "classic")
    unseen = choose_move(Board.parse("XO./.../..X"), SelfPlayLog.generate(1, 1)).candidates
    assert {tag for candidate in unseen for tag in candidate.tags} == {"unseen"}


def test_a_log():
    log = SelfPlayLog.generate(games=40, seed=1)
    log.to_csv("games.csv")
    for copy in (SelfPlayLog.from_csv("games.csv"), SelfPlayLog.unpack(log.pack(), size=3)):
        assert (len(copy), copy.size, copy.results) == (40, 3, log.results)
        assert copy.moves.tolist() == log.moves.tolist()
    assert log.results.x_wins + log.results.o_wins + log.results.draws == 40


@pytest.mark.parametrize(
    "mistake",
    [
        lambda log: Board.parse("XX"),
        lambda log: Board().play(9),
        lambda log: SelfPlayLog.generate(games=0),
        lambda log: choose_move(Board(), log, level="grand"),
        lambda log: choose_move(Board(5), log),
    ],
)
def test_bad_input_is_a_value_error(log, mistake):
    with pytest.raises(ValueError, match=r"\w+"):
        mistake(log)


async def test_a_client_that_never_connected_can_be_closed():
    client = bot.create_bot()
    await client.close()
    await client.close()
    assert client.is_closed()

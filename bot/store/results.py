"""Counting a result into the records, inside the transaction that ends its game."""

from hashlib import blake2b

from bot.game import AI, Game
from bot.ratings import Meeting, Rating, rate
from bot.store.database import Execute
from engine.board import Mark

PEOPLE = "people"

# A win with hints counts as a win, but ends a streak.
_TALLY = """
INSERT INTO tallies
VALUES (:user, :guild, :size, :opponent, :won, :drawn, :lost, :helped, :run, :run)
ON CONFLICT DO UPDATE SET
    wins = wins + :won, draws = draws + :drawn, losses = losses + :lost, helped = helped + :helped,
    streak = (streak + 1) * :run, best_streak = max(best_streak, (streak + 1) * :run)
"""
_WHO = "user_id = ? AND guild_id = ? AND size = ?"


async def count_result(execute: Execute, game: Game, now: int) -> None:
    assert game.x_id is not None and game.o_id is not None
    marks: dict[int, Mark] = {game.x_id: "X", game.o_id: "O"}
    scores = {
        user: 0.5 if game.winner is None else float(game.winner == mark)
        for user, mark in marks.items()
        if user != AI
    }
    for user, score in scores.items():
        await execute(
            _TALLY,
            {
                "user": user,
                "guild": game.guild_id,
                "size": game.size,
                "opponent": game.level or PEOPLE,
                "won": score == 1,
                "drawn": score == 0.5,
                "lost": score == 0,
                "helped": game.helped,
                "run": score == 1 and not game.helped,
            },
        )
    if game.level is None and game.guild_id:
        await _rate(execute, game, scores, now)


async def _rate(execute: Execute, game: Game, scores: dict[int, float], now: int) -> None:
    keys = {user: (user, game.guild_id, game.size) for user in scores}
    before = {}
    for user, key in keys.items():
        rows = await execute(f"SELECT mu, sigma, rivals FROM ratings WHERE {_WHO}", key)
        before[user] = Rating(*rows[0]) if rows else Rating()
    for user, rival in zip(scores, reversed(scores), strict=True):
        # This row outlives the rival's erasure, so that erasing is no way to farm.
        pair = (*keys[user], blake2b(f"{user}:{rival}".encode(), digest_size=8).digest())
        rows = await execute(f"SELECT repeats, at FROM meetings WHERE {_WHO} AND rival = ?", pair)
        last = Meeting(*rows[0]) if rows else None
        rating, meeting = rate(before[user], before[rival], scores[user], last, now)
        await execute("REPLACE INTO meetings VALUES (?, ?, ?, ?, ?, ?)", (*pair, *meeting))
        await execute(
            "REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?)",
            (*keys[user], *rating, rating.points),
        )

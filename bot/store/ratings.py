"""Rating a duel, inside the transaction that ends it."""

from hashlib import blake2b

from bot.game import Game
from bot.ratings import Meeting, Rating, rate
from bot.store.database import Execute

_WHO = "user_id = ? AND guild_id = ? AND size = ?"


async def rate_duel(execute: Execute, game: Game, now: int) -> None:
    x_score = {"X": 1, "O": 0, None: 0.5}[game.winner]
    scores = {game.x_id: x_score, game.o_id: 1 - x_score}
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

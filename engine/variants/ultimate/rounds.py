"""Teaching the network, round after round: play, learn, and let the result challenge."""

from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from engine.learning.taught import Plan, Round, TaughtNetwork
from engine.variants.ultimate.descent import descend, draft_of, first_draft, rounded
from engine.variants.ultimate.games import Lessons, match, own_games, random_games
from engine.variants.ultimate.search import mind_of

RANDOM_GAMES = 20_000
BATCH = 250
"""Progress is reported after this many games."""
MEMORY = 4
"""A challenger learns from the games of this many rounds."""
PASSES = 2
FIRST_RATE, RATE = 0.005, 0.01
MATCH_SHARE = 15
"""The match has one pair of games for this many of the round's own."""
FEWEST_PAIRS = 100
SPREAD = 0.45
"""One game's score has this standard deviation. A challenger must win by one standard error."""


def train(champion: TaughtNetwork | None, plan: Plan) -> Iterator[Round | int]:
    # The rounds behind it are part of the seed, so that the same plan never replays old games.
    rng = np.random.default_rng([plan.seed, champion.rounds if champion else 0])
    if champion is None:
        draft, lessons = first_draft(rng), random_games(RANDOM_GAMES, rng)
        descend(draft, lessons, PASSES * len(lessons.worths), FIRST_RATE, rng)
        champion = TaughtNetwork(rounded(draft), rounds=0)
        yield Round(0, None, champion)

    # A challenger that loses keeps what it has learned, and tries again after the next round.
    draft, recent, played = draft_of(champion.weights), deque[Lessons](maxlen=MEMORY), 0
    for number in range(champion.rounds + 1, champion.rounds + plan.rounds + 1):
        batches = []
        for first in range(0, plan.games, BATCH):
            count = min(BATCH, plan.games - first)
            batches.append(own_games(mind_of(champion.weights), count, rng))
            yield (played := played + count)
        recent.append(_joined(batches))
        lessons = _joined(recent)
        descend(draft, lessons, PASSES * len(lessons.worths), RATE, rng)

        challenger = TaughtNetwork(rounded(draft), number)
        pairs = max(FEWEST_PAIRS, plan.games // MATCH_SHARE)
        score = match(mind_of(challenger.weights), mind_of(champion.weights), pairs, rng)
        if score > 0.5 + SPREAD / np.sqrt(2 * pairs):
            champion = challenger
        yield Round(number, score, challenger if champion is challenger else None)


def _joined(parts: Iterable[Lessons]) -> Lessons:
    return Lessons(*map(np.concatenate, zip(*parts, strict=True)))

"""What `play`, `move` and `audit` play from. With any of these options, no database is opened."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import opened, progress_bar, stored_log
from bot.errors import SetupError
from bot.settings import Settings
from engine import SelfPlayLog
from engine.dial import Level
from engine.learning.selfplay import MAX_GAMES
from engine.learning.taught import TaughtNetwork
from engine.play import TAUGHT, load_network
from engine.variant import APPRENTICE
from engine.variants import (
    BY_ID,
    BY_KEY,
    DEFAULT_VARIANT,
    SELF_TAUGHT,
    WITH_LOG,
    AnyLogVariant,
    AnySelfTaught,
    AnyVariant,
)

LogFile = Annotated[
    Path | None,
    typer.Option("--log", metavar="FILE", help="Learn from the games in FILE, not the bot's log."),
]
Games = Annotated[
    int | None,
    typer.Option(min=0, max=MAX_GAMES, help="Learn from this many new random games instead."),
]
NetworkFile = Annotated[
    Path | None,
    typer.Option(
        "--network",
        metavar="FILE.npz",
        help=f"Play {TAUGHT.name} from a network that train --afresh wrote.",
    ),
]


def chosen_variant(key: str | None, network: Path | None) -> AnyVariant:
    """The board that was named, or else the one that a network implies."""
    if not network:
        return BY_KEY[key] if key else DEFAULT_VARIANT
    if key not in (None, TAUGHT.key):
        raise SetupError(
            f"Only {TAUGHT.name} keeps a network, so leave out --network or --board {key}."
        )
    return TAUGHT


def chosen_source(
    settings: Settings,
    variant: AnyVariant,
    level: Level,
    file: Path | None,
    games: int | None,
    seed: int,
    network: Path | None,
) -> SelfPlayLog | TaughtNetwork:
    if variant.id in WITH_LOG:
        return _chosen_log(settings, WITH_LOG[variant.id], level, file, games, seed)
    if file or games is not None:
        raise SetupError(f"{variant.name} plays from its network, so leave out --log and --games.")
    if network:
        return load_network(network)
    return asyncio.run(_stored_network(settings, SELF_TAUGHT[variant.id]))


async def _stored_network(settings: Settings, variant: AnySelfTaught) -> TaughtNetwork:
    async with opened(settings) as ai:
        return await ai.networks.network(variant)


def _chosen_log(
    settings: Settings,
    variant: AnyLogVariant,
    level: Level,
    file: Path | None,
    games: int | None,
    seed: int,
) -> SelfPlayLog:
    """With neither option, it is the bot's own log, or for the apprentice an empty one."""
    size = variant.start.size
    if file and games is not None:
        raise SetupError("Give either --log or --games, not both.")
    if file:
        with progress_bar(None, "Reading games") as advance:
            log = SelfPlayLog.from_csv(file, progress=advance)
        if (board := BY_ID[log.variant_id]) is not variant:
            raise SetupError(f"{file} holds {board.name} games. For {variant.name}, use --games.")
        return log
    if games:
        with progress_bar(games) as advance:
            return SelfPlayLog.generate(games, abs(seed), size, progress=advance)
    if games == 0 or level == APPRENTICE:
        return SelfPlayLog.from_games([], size)
    return asyncio.run(stored_log(settings, variant))

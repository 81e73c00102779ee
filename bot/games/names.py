"""People's names, for lists in which a mention could show as a bare number.

Anyone may ask not to be named in the lists that they did not enter: those of the puzzle, and of
play against the AI. That wish holds in every server.
"""

from collections.abc import Iterable

from bot.concurrency.batch import Batch
from bot.db.database import Database, column
from bot.db.tables import Table, digest, person_lock
from bot.games.access import Request
from bot.games.game import NO_GUILD, Game

NAMES = Table("names", ("user_id", "guild_id"), per_server=True, personal=True)
NAMELESS = Table("nameless", ("member",))
"""Those who have asked not to be named, by a digest, so that the wish outlives an erasure."""
NAMELESS_IDS = Table("nameless_ids", ("user_id",), personal=True)
"""The same for SQL, which cannot work out a digest. An erased ID is back once they play again."""

MAY_BE_NAMED = "user_id NOT IN (SELECT user_id FROM nameless_ids)"


class Names:
    """Holds what each person was called in a server when they last took part in something there."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._wishes = Batch(self._are_unnamed)

    async def note(self, request: Request) -> None:
        if request.guild_id:
            await self._renew_wish(request.user_id)
            await self.remember(request.user_id, request.guild_id, request.name)

    async def remember(self, user_id: int, guild_id: int, name: str) -> None:
        await NAMES.upsert(self._db.write, (*NAMES.key, "name"), [(user_id, guild_id, name)])

    async def of(self, guild_id: int, people: Iterable[int | None]) -> dict[int, str]:
        """Those that are known."""
        if not (user_ids := list(filter(None, people))):
            return {}
        rows = await self._db.read(
            "SELECT user_id, name FROM names"
            " WHERE user_id IN (SELECT user_id FROM :people) AND guild_id = :guild",
            guild=guild_id,
            people=column("names", "user_id", user_ids),
        )
        return {user_id: str(name) for user_id, name in rows}

    async def unnamed(self, people: Iterable[int | None]) -> set[int]:
        """Those of them who have asked not to be named."""
        if not (members := {digest(NO_GUILD, who): who for who in people if who}):
            return set()
        rows = await NAMELESS.select_each(self._db.read, ["member"], zip(members))
        return {members[bytes(member)] for (member,) in rows}

    async def choose(self, user_id: int, *, named: bool) -> None:
        async with self._db.transaction(person_lock(user_id)) as execute:
            member = digest(NO_GUILD, user_id)
            await (NAMELESS.delete if named else NAMELESS.insert)(execute, member=member)
            await (NAMELESS_IDS.delete if named else NAMELESS_IDS.insert)(execute, user_id=user_id)

    async def on_start(self, game: Game) -> Game:
        """A game against the AI notes no name, but it may put its player in a list."""
        if game.guild_id:
            await self._renew_wish(game.x_id, game.o_id)
        return game

    async def _renew_wish(self, *people: int | None) -> None:
        for user_id in people:
            if user_id and await self._wishes(user_id):
                async with self._db.transaction(person_lock(user_id)) as execute:
                    if await NAMELESS.select(execute, member=digest(NO_GUILD, user_id)):
                        await NAMELESS_IDS.insert(execute, user_id=user_id)

    async def _are_unnamed(self, people: list[int]) -> list[bool]:
        unnamed = await self.unnamed(people)
        return [user_id in unnamed for user_id in people]

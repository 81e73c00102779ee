"""Tournaments, each with its entrants and pairings."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from bot.clock import HOUR, Clock
from bot.db.database import Database, Execute
from bot.db.tables import Table
from bot.errors import Collision, Refusal
from bot.features.tournaments.entries import LATEST_START, REMIND_BEFORE
from bot.features.tournaments.rules import Entrant, Notice, Pairing, Stage, Status, Tournament
from bot.features.tournaments.standings import champions
from bot.games.ending import Consequence
from bot.games.game import NO_GUILD, Game
from bot.games.outages import Outage, Place
from bot.games.outbox import Outbox
from bot.games.post import Post
from bot.games.rows import GAMES, insert
from bot.games.store import HAS_SEAT
from bot.games.titles import Titles
from engine.variants import BY_ID

TOURNAMENTS = Table("tournaments", ("id",), per_server=True)
ENTRANTS = Table("entrants", ("tournament_id", "number"), per_server=True, mentions=("user_id",))
PAIRINGS = Table("pairings", ("tournament_id", "round", "x"), per_server=True)

OPEN = "stage IN ('joining', 'playing')"
KEEPS_ITS_TIME = "stage = 'joining' AND scheduled_at IS NOT NULL"
IN_A_THREAD = "stage = 'playing' AND venue = 'thread'"
ON_A_KNOWN_BOARD = f"variant_id IN ({', '.join(map(str, BY_ID))})"


_OWN = Tournament._fields[1 : Tournament._fields.index("entrants")]
_POST = Post._fields.index("send_at") + 1
_COLUMNS = (*Post._fields[:_POST], *_OWN)
_TOURNAMENT = TypeAdapter(Tournament)
_NOTICES = TypeAdapter(tuple[Notice, ...])


class Unreadable(Refusal):
    """Its rows are damaged, or a newer release wrote them."""

    def __init__(self) -> None:
        super().__init__("unreadable_tournament")


@dataclass(frozen=True)
class TournamentTables:
    """Any change to a tournament, or to its entrants or pairings, raises its revision."""

    _db: Database
    _outbox: Outbox
    _titles: Titles
    _clock: Clock

    def changing(self, key: int) -> AbstractAsyncContextManager[None]:
        """A crowd that joins at once waits in line here, instead of retrying against each other."""
        return self._db.holding(f"tournament {key}")

    async def get(self, tournament_id: int) -> Tournament | None:
        read = self._db.read
        if not (rows := await TOURNAMENTS.select(read, ", ".join(_COLUMNS), id=tournament_id)):
            return None
        parts = []
        for table, fields in (("entrants", Entrant._fields), ("pairings", Pairing._fields)):
            sql = f"SELECT {', '.join(fields)} FROM {table} WHERE tournament_id = :id ORDER BY 1, 2"
            parts.append(await read(sql, id=tournament_id))
        people, pairings = parts
        entrants = [tuple(row) for row in people if row["status"] != Status.WAITING]
        waiting = [tuple(row) for row in people if row["status"] == Status.WAITING]
        post, (*own, notices) = rows[0][:_POST], rows[0][_POST:]
        try:
            return _TOURNAMENT.validate_python(
                (
                    post,
                    *own,
                    _NOTICES.validate_json(notices),
                    entrants,
                    list(map(tuple, pairings)),
                    waiting,
                )
            )
        except ValidationError:
            raise Unreadable from None

    async def put_off(self, tournament_id: int) -> None:
        """Keep an unreadable one from holding up its server's other posts."""
        later = self._clock.now() + HOUR
        sql = "UPDATE tournaments SET send_at = :later WHERE id = :id"
        await self._db.write(sql, id=tournament_id, later=later)

    async def discard(self, tournament_id: int) -> None:
        async with self._db.transaction() as execute:
            await TOURNAMENTS.delete(execute, id=tournament_id)
            for table in (ENTRANTS, PAIRINGS):
                await table.delete(execute, tournament_id=tournament_id)

    async def check(self, mend: bool) -> list[str]:
        """Names each one that cannot be read. It is mended by deleting it; its games stay."""
        found = []
        for (tournament_id,) in await self._db.read_slowly("SELECT id FROM tournaments ORDER BY 1"):
            try:
                await self.get(tournament_id)
            except Unreadable:
                found.append(f"tournament {tournament_id} cannot be read")
                if mend:
                    await self.discard(tournament_id)
        return found

    async def add(self, tournament: Tournament) -> None:
        """Unless its ID is taken."""
        await TOURNAMENTS.insert(self._db.write, **_row(tournament))

    async def save(
        self, before: Tournament, after: Tournament, game: Game | None = None
    ) -> Tournament | None:
        """Save it with any new game, or give None if the stored one is no longer `before`."""
        saved = after._replace(revision=before.revision + 1)
        has_finished = after.stage is Stage.FINISHED and before.stage is not Stage.FINISHED
        with suppress(Collision):
            async with self._db.transaction() as execute:
                if not await execute(
                    "UPDATE tournaments SET revision = revision + 1"
                    " WHERE id = :id AND revision = :revision RETURNING id",
                    id=before.id,
                    revision=before.revision,
                ):
                    return None
                await TOURNAMENTS.upsert(execute, _COLUMNS, [list(_row(saved).values())])
                await _write_parts(execute, before, after)
                if game:
                    await insert(execute, [game])
                if has_finished and await crown(execute, after, self._clock.now()):
                    await self._titles.may_have_moved(execute, after.guild_id)
            return saved
        return None

    async def open_in(self, guild_id: int, channel_id: int) -> int | None:
        here = Place(guild_id, channel_id).condition
        rows = await self._db.read(f"SELECT id FROM tournaments WHERE {OPEN} AND {here}")
        return rows[0]["id"] if rows else None

    async def taking_entries(self, guild_id: int) -> list[int]:
        """Soonest first."""
        rows = await self._db.read(
            f"SELECT id FROM tournaments WHERE guild_id = :guild AND {OPEN} AND stage = 'joining'"
            " ORDER BY due_at",
            guild=guild_id,
        )
        return [tournament_id for (tournament_id,) in rows]

    async def queue_where_closed(self, is_closed: Callable[[int, int], bool]) -> None:
        """Those under way in a thread. `is_closed` gets a server's ID and the thread's."""
        sql = f"SELECT id, guild_id, thread_id FROM tournaments WHERE {OPEN} AND {IN_A_THREAD}"
        for tournament_id, guild_id, thread_id in await self._db.read_slowly(sql):
            if is_closed(guild_id, thread_id):
                await self._outbox.add(
                    self._db.write, TOURNAMENTS.name, "id = :id", id=tournament_id
                )
                self._outbox.wake()

    async def scheduled(self, guild_id: int, at: int) -> int | None:
        rows = await TOURNAMENTS.select(self._db.read, "id", guild_id=guild_id, scheduled_at=at)
        return rows[0]["id"] if rows else None

    async def follow_calendar(self, skew: int) -> None:
        """Bring forward in the outbox each scheduled start or reminder that it would miss."""
        entered = "EXISTS (SELECT 1 FROM entrants WHERE tournament_id = tournaments.id)"
        due = f"due_at - :skew - iif(reminds = 1 AND {entered}, {REMIND_BEFORE}, 0)"
        await self._db.write(
            f"UPDATE tournaments SET send_at = {due}, revision = revision + 1"
            f" WHERE {OPEN} AND {KEEPS_ITS_TIME} AND send_at > {due}",
            skew=skew,
        )

    async def entered_by(self, user_id: int, guild_id: int) -> list[int]:
        """The open ones, newest first. For a DM, those of every server."""
        here = "true" if guild_id == NO_GUILD else f"entrants.guild_id = {guild_id:d}"
        rows = await self._db.read(
            "SELECT id FROM entrants JOIN tournaments ON id = tournament_id WHERE user_id = :user"
            f" AND {here} AND {OPEN} ORDER BY id DESC",
            user=user_id,
        )
        return [tournament_id for (tournament_id,) in rows]

    async def hear_of_result(self, game: Game) -> Consequence | None:
        return Consequence(self._queue_for) if game.event_id else None

    async def after_outage(self, execute: Execute, outage: Outage) -> None:
        """A round gets its time back, as do the entries that an admin opened. A schedule holds."""
        if outage.place and (closed := outage.place.channel_id):
            here = f"channel_id = {closed:d} OR {IN_A_THREAD} AND thread_id = {closed:d}"
            outage = outage._replace(where=f"{Place(outage.place.guild_id).condition} AND ({here})")
        waits = f"{OPEN} AND NOT ({KEEPS_ITS_TIME})"
        await outage.give_back(execute, TOURNAMENTS.name, waits)
        if outage.needs_edits:
            await self._outbox.add(execute, TOURNAMENTS.name, f"{waits} AND {outage.where}")
        if outage.until - outage.since > LATEST_START:
            await execute(
                "UPDATE tournaments SET stage = 'missed', untold = 1, send_at = :now,"
                f" revision = revision + 1 WHERE {OPEN} AND {KEEPS_ITS_TIME} AND {outage.where}"
                " AND due_at < :stale",
                now=outage.until,
                stale=outage.until + self._clock.skew() - LATEST_START,
            )

    async def erase(self, execute: Execute, user_id: int) -> None:
        """Their results stay, because other people's tie-breaks count them."""
        entered = "id IN (SELECT tournament_id FROM entrants WHERE user_id = :user)"
        await self._outbox.add(execute, TOURNAMENTS.name, entered, user=user_id)
        theirs = "WHERE user_id = :user AND tournament_id IN (SELECT id FROM tournaments WHERE"
        await execute(f"DELETE FROM entrants {theirs} stage = 'joining')", user=user_id)
        await ENTRANTS.delete(execute, user_id=user_id, status=Status.WAITING)
        await execute(f"UPDATE entrants SET status = 'removed' {theirs} {OPEN})", user=user_id)
        # As when they withdraw. The core then takes them out of it, like any finished game.
        waiting = f"{HAS_SEAT} AND ending IS NULL AND invited = 1 AND event_id IS NOT NULL"
        await self._outbox.add(execute, GAMES.name, waiting, user=user_id)
        await execute(
            "UPDATE games SET ending = iif(host_id = :user, 'cancelled', 'declined'),"
            " ended_at = :now, due_at = NULL, ping = NULL,"
            f" notice_outdated = iif(notice_id IS NULL, 0, 1) WHERE {waiting}",
            user=user_id,
            now=self._clock.now(),
        )

    async def _queue_for(self, execute: Execute, games: list[Game]) -> None:
        for game in games:
            await self._outbox.add(execute, TOURNAMENTS.name, "id = :id", id=game.event_id)


async def crown(execute: Execute, finished: Tournament, at: int) -> bool:
    """Note its winners, so that nothing need load it to know them. Gives whether it has any."""
    winners = ", ".join(str(entrant.number) for entrant in champions(finished))
    is_new = await execute(
        "UPDATE tournaments SET won_at = :at WHERE id = :id AND won_at IS NULL RETURNING id",
        id=finished.id,
        at=at if winners else 0,
    )
    if winners and is_new:
        sql = (
            f"UPDATE entrants SET title = 'won' WHERE tournament_id = :id AND number IN ({winners})"
        )
        await execute(sql, id=finished.id)
    return bool(winners)


def _row(tournament: Tournament) -> dict[str, object]:
    values = tournament._asdict() | tournament.post._asdict()
    values["notices"] = _NOTICES.dump_json(tournament.notices).decode()
    return {name: values[name] for name in _COLUMNS}


async def _write_parts(execute: Execute, before: Tournament, after: Tournament) -> None:
    """Only the entrants and pairings that have changed are written."""
    for gone in {e.number for e in before.everyone} - {e.number for e in after.everyone}:
        await ENTRANTS.delete(execute, tournament_id=after.id, number=gone)
    for table, fields, changed in (
        (ENTRANTS, Entrant._fields, set(after.everyone) - set(before.everyone)),
        (PAIRINGS, Pairing._fields, set(after.pairings) - set(before.pairings)),
    ):
        if rows := [(after.id, after.guild_id, *part) for part in changed]:
            await table.upsert(execute, ("tournament_id", "guild_id", *fields), rows)

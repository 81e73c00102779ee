"""The address of a PostgreSQL database, which may hold a password."""

from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import parse_qs, unquote, urlsplit

HOW_TO_WRITE = (
    "write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any @ / ? or # in the "
    "password as %40 %2F %3F or %23"
)


@dataclass(frozen=True)
class DatabaseUrl:
    """A URL that has been checked. A ValueError refuses any other, without quoting it."""

    secret: str = field(repr=False)

    def __post_init__(self) -> None:
        with suppress(ValueError):
            url = urlsplit(self.secret)
            parse_qs(url.query, strict_parsing=bool(url.query))
            # A stray sign in the password would make the rest of it a host, which errors show.
            in_one_piece = url.netloc.count("@") <= 1 and "@" not in url.path + url.query
            is_postgres = self.secret.startswith(("postgresql://", "postgres://"))
            if is_postgres and in_one_piece and not url.fragment and url.port != 0:
                return
        raise ValueError(HOW_TO_WRITE)

    @property
    def name(self) -> str:
        """What a message may call it."""
        url = urlsplit(self.secret)
        return f"PostgreSQL at {url.netloc.rpartition('@')[2]}{unquote(url.path)}"

"""What admins can do to a member, and the record of that."""

from enum import StrEnum
from typing import NamedTuple, Self


class Act(StrEnum):
    """Posted buttons know an act by its place here, so this may grow but never change."""

    BAR = "bar"
    UNRANK = "unrank"
    READMIT = "readmit"


class Sanctions(NamedTuple):
    """What holds against one member in one server."""

    barred: bool = False
    """They cannot start or join anything."""
    unranked: bool = False
    """Their duels are not rated, for either side."""

    def after(self, act: Act) -> Self:
        if act is Act.READMIT:
            return self._replace(barred=False, unranked=False)
        return self._replace(barred=True) if act is Act.BAR else self._replace(unranked=True)


class RecordedAct(NamedTuple):
    """Either person is None once they have erased their record."""

    id: int
    guild_id: int
    admin_id: int | None
    user_id: int | None
    act: Act
    at: int
    refunded: int = 0
    """This many opponents got points back."""

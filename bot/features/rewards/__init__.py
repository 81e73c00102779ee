"""Roles that follow a server's titles."""

from bot.features import Feature


def feature() -> Feature:
    return Feature()

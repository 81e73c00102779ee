"""Photographs of each kind of message, in simcord's preview."""

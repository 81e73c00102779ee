"""What every start of the bot loads before it reads a setting. `forked` loads it only once."""

import gc
from importlib import import_module

from bot.app import FEATURES
from bot.i18n import catalogues

for name in ("cli", "process", *(f"features.{feature}" for feature in FEATURES)):
    import_module(f"bot.{name}")
import_module("tests.standin.forked")
catalogues()
gc.freeze()

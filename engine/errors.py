"""The one error that the engine raises for input it cannot use."""


class EngineError(ValueError):
    """Bad input. The message is written for a person, and names the cause."""

"""Pure functions from records to messages."""

"""Level `apprentice`: it starts from an empty log, and knows only the rules and what a line is."""

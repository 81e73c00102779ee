"""Records and their rules. Nothing here waits for a database, a thread or Discord."""

"""Ways to share threads and requests among many callers. They know nothing of games."""

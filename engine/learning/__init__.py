"""What the variants learn from and with: the log of random games, its CSV, and the networks."""

"""Matches between any two players. The running bot never imports this."""

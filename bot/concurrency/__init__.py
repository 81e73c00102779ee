"""Ways to hand work to other threads. They know nothing of games."""

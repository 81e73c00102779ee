"""The public surface of release 5123ea2. Later releases may add to it, and must keep all of it."""

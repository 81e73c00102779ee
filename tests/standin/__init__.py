"""A loopback stand-in for Discord, to run the unmodified bot as a real process."""

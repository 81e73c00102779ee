"""What the bot does with no click to answer."""

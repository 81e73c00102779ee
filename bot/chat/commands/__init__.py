"""What each slash command and each button does."""

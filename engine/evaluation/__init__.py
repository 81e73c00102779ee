"""The three kinds of judgement: an audit of a player, a grade of a log, and a review of a game."""

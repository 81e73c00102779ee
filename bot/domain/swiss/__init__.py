"""Running a Swiss tournament: who leads, who meets whom, and when a round is over."""

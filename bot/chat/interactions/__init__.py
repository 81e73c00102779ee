"""What every interaction goes through: admission, routing, and getting its answer out."""

"""Speed, memory and strength, each beside a peer or baseline. docs/benchmarks.md has the runs."""

import time

import numpy as np


def seconds(work, *args, **kwargs):
    start = time.perf_counter()
    work(*args, **kwargs)
    return time.perf_counter() - start


def spread(times):
    median, p99, worst = 1000 * np.percentile(times, [50, 99, 100])
    return f"median {median:.2f} ms, p99 {p99:.2f} ms, worst {worst:.1f} ms"


def score(points):
    """A draw counts half. The interval is 95%, from the spread of the results."""
    error = 1.96 * np.std(points, ddof=1) / np.sqrt(len(points))
    return f"{np.mean(points):.1%} ± {error:.1%}"


def tally(points):
    return f"+{points.count(1)} ={points.count(0.5)} -{points.count(0)}"


def outcome(result):
    """A match of `engine.match`. No benchmark's player should ever forfeit."""
    assert not result.forfeits, result.forfeits[0]
    low, high = result.interval
    return f"{result.score:.1%} ({low:.1%} to {high:.1%}; {tally(result.points)})"

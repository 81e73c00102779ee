import time

import numpy as np


def seconds(work, *args, **kwargs):
    start = time.perf_counter()
    work(*args, **kwargs)
    return time.perf_counter() - start


def spread(times):
    median, p99, worst = 1000 * np.percentile(times, [50, 99, 100])
    return f"median {median:.2f} ms, p99 {p99:.2f} ms, worst {worst:.1f} ms"

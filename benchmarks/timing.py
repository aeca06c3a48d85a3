"""Timing several ways of doing one job, in turns, so that all meet the same machine."""

import time
from statistics import median


def race(*jobs, rounds=5):
    """The median milliseconds of each job."""
    times = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(1000 * (time.perf_counter() - start))
    return [median(taken) for taken in times]


def heading(*columns):
    print()
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells):
    shown = (
        f"{c:,.{0 if c >= 100 else 1 if c >= 3 else 2}f}" if isinstance(c, float) else c
        for c in cells
    )
    print("| " + " | ".join(map(str, shown)) + " |", flush=True)

"""A physicist's whole script, in which the parts that a row also compares alone are timed as it goes."""

import time

import bench
import numpy as np

given = bench.given
_parts = []


def read():
    """The ROOT file's features, a row each, and its labels."""
    import uproot

    columns = uproot.open(given["path"])["events"].arrays(library="np")
    y = columns.pop("label")
    return np.stack(list(columns.values())), y


def part(name, work):
    start = time.perf_counter()
    result = work()
    _parts.append((name, work, time.perf_counter() - start))
    return result


def finish(peer, **accuracy):
    """Reports the time since Python was started. Only then are quick parts run again, for their best time."""
    bench.report(peer, time.time() - given["started"], part="whole", **accuracy)
    for name, work, seconds in _parts:
        best = seconds if seconds > 1 else min(seconds, bench.timed(work)[0])
        bench.report(peer, best, part=name, **accuracy)

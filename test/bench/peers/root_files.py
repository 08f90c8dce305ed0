"""Writes a generated table as a ROOT file, or times uproot's reading of that file."""

import os
from concurrent.futures import ThreadPoolExecutor

import awkward as ak
import bench
import uproot

path = bench.given["path"]

if "table" in bench.given:
    x = bench.load(bench.given["table"]).x
    compression = getattr(uproot, bench.given["compression"])(bench.given["level"])
    with uproot.recreate(f"{path}.partial", compression=compression) as file:
        make = file.mkrntuple if bench.given["ntuple"] else file.mktree
        events = make("events", {f"x{index}": "float32" for index in range(x.shape[1])})
        for start in range(0, len(x), 100_000):
            events.extend({f"x{index}": column.copy() for index, column in enumerate(x[start : start + 100_000].T)})
    os.replace(f"{path}.partial", path)
else:
    pool = ThreadPoolExecutor(bench.threads)
    for name, options in [("uproot", {}), ("uproot with threads", {"decompression_executor": pool})]:
        seconds, columns = bench.timed(lambda: uproot.open(path, array_cache=None)["events"].arrays(**options))
        bench.report(name, seconds, note=f"last value {ak.to_numpy(columns['x27'])[-1]:.6f}")

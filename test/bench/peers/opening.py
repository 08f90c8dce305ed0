"""Writes a generated table as CSV or ROOT, or times the peers' way from that file to a histogram."""

import os

import bench
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import uproot

path = bench.given["path"]
is_root = path.endswith(".root")
pa.set_cpu_count(bench.threads)


def write(table):
    columns = {"label": table.y.astype(np.int32), **{f"x{index}": column.copy() for index, column in enumerate(table.x.T)}}
    if is_root:
        with uproot.recreate(f"{path}.partial") as file:
            tree = file.mktree("events", {name: column.dtype for name, column in columns.items()})
            for start in range(0, len(table.y), 100_000):
                tree.extend({name: column[start : start + 100_000] for name, column in columns.items()})
    else:
        pyarrow.csv.write_csv(pa.table(columns), f"{path}.partial")
    os.replace(f"{path}.partial", path)


def read():
    if is_root:
        return uproot.open(path, array_cache=None)["events"].arrays(library="np")
    return pd.read_csv(path, engine="pyarrow")


def first_histogram():
    events = read()
    return [np.histogram(events["x0"][events["label"] == label], 40) for label in (0, 1)]


name = "uproot" if is_root else "pandas with pyarrow"
if "table" in bench.given:
    write(bench.load(bench.given["table"]))
else:
    bench.report(f"{name}, NumPy", bench.timed(first_histogram)[0])

"""Writes a generated table as a labelled file, or times what a script would do with that file."""

import os

import bench
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import uproot
import xgboost

path = bench.given["path"]
table = bench.load(bench.given["table"])
names = [f"x{index}" for index in range(table.x.shape[1])]


def write_root(columns, partial):
    with uproot.recreate(partial, compression=uproot.ZSTD(1)) as file:
        events = file.mktree("events", {name: values.dtype for name, values in columns.items()})
        for _ in range(bench.given["copies"]):
            for start in range(0, len(columns["x0"]), 100_000):
                events.extend({name: values[start : start + 100_000] for name, values in columns.items()})
            columns["x0"] = columns["x0"] * np.float32(1.0001)


def write():
    columns = {**dict(zip(names, table.x.T.copy())), "label": table.y.astype("int32")}
    if path.endswith((".signal.root", ".background.root")):
        own = columns.pop("label") == path.endswith(".signal.root")
        columns = {name: values[own] for name, values in columns.items()}
    partial = f"{path}.{os.getpid()}.partial"
    if path.endswith(".root"):
        write_root(columns, partial)
    else:
        (pyarrow.csv.write_csv if path.endswith(".csv") else pq.write_table)(pa.table(columns), partial)
    os.replace(partial, path)


def apply():
    model = xgboost.XGBClassifier(n_estimators=100, max_depth=6, n_jobs=bench.threads)
    booster = model.fit(table.x[:100_000], table.y[:100_000]).get_booster()

    def score():
        with pq.ParquetWriter(bench.given["out"], pa.schema([("score", pa.float32())])) as writer:
            for _ in range(bench.given["copies"]):
                for columns in uproot.open(path, array_cache=None)["events"].iterate(names, library="np"):
                    scores = booster.inplace_predict(np.column_stack([columns[name] for name in names]))
                    writer.write_table(pa.table({"score": scores}))

    bench.report("uproot and XGBoost", bench.timed(score)[0])


def redraw():
    columns = table.x.T.copy()
    training = np.random.default_rng(1).random(len(table.y)) >= 0.3

    def draw():
        passing = training & (columns[0] > -1)
        for rows in [passing & (table.y == label) for label in (0, 1)]:
            for values in columns[: bench.given["visible"]]:
                np.histogram(values[rows], bins=40, range=(-3, 3))

    bench.report("NumPy, in memory", bench.timed(draw)[0])


{"write": write, "apply": apply, "redraw": redraw}[bench.given["work"]]()

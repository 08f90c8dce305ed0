"""Writes a generated table as text, NumPy, Parquet or Excel, or times the peers' reading of that file."""

import glob
import os

import bench
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

path, form = bench.given["path"], bench.given["form"]
pa.set_cpu_count(bench.threads)
SMALL_FILES = 200


def as_frame(table):
    # A third of a float needs all 17 digits of a double, as pandas writes computed values.
    x = table.x.astype(np.float64) / 3 if form == "doubles" else table.x
    events = pd.DataFrame({"label": table.y.astype(np.int32), **{f"x{index}": column for index, column in enumerate(x.T)}})
    if form == "text":
        random = np.random.default_rng(1)
        events["process"] = random.choice(["ttbar", "W+jets", "Z→ττ", "single top", "VBF H"], len(x))
        events["channel"] = random.choice(["ee", "emu", "mumu", None], len(x))
        events["triggered"] = random.random(len(x)) < 0.7
        events["id"] = [f"run{row // 5000}:{number:x}" for row, number in enumerate(random.integers(2**48, size=len(x)))]
    return events


def write(table, target):
    events = as_frame(table)
    columns = pa.Table.from_pandas(events, preserve_index=False)
    if form == "npy":
        with open(target, "wb") as file:
            np.save(file, table.x)
    elif form == "parquet":
        pyarrow.parquet.write_table(columns, target, row_group_size=100_000)
    elif form == "xlsx":
        with open(target, "wb") as file:
            events.to_excel(file, index=False, engine="openpyxl")
    elif form == "small":
        os.mkdir(target)
        rows = len(events) // SMALL_FILES
        for index in range(SMALL_FILES):
            pyarrow.csv.write_csv(columns.slice(index * rows, rows), f"{target}/{index}.csv")
    else:
        style = "all_valid" if form == "quoted" else "needed"
        pyarrow.csv.write_csv(columns, target, pyarrow.csv.WriteOptions(quoting_style=style))


def small_files(engine):
    return pd.concat([pd.read_csv(each, engine=engine) for each in glob.glob(f"{path}/*.csv")])


READERS = {
    # Every learner wants columns, which a row-major array does not have until it is copied.
    "npy": {"NumPy, by column": lambda: np.asfortranarray(np.load(path))},
    "parquet": {"pyarrow": lambda: pyarrow.parquet.read_table(path)},
    "xlsx": {"pandas with calamine": lambda: pd.read_excel(path, engine="calamine")},
    "small": {"pandas with pyarrow": lambda: small_files("pyarrow"), "pandas": lambda: small_files("c")},
}

if "table" in bench.given:
    write(bench.load(bench.given["table"]), f"{path}.partial")
    os.replace(f"{path}.partial", path)
else:
    for name, read in READERS.get(form, {"pandas with pyarrow": lambda: pd.read_csv(path, engine="pyarrow")}).items():
        seconds, events = bench.timed(read)
        bench.report(name, seconds, note=f"{len(events)} rows")

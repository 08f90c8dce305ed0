"""Writes a generated table as text, NumPy, Parquet, HDF5, Arrow or Excel, or times the peers' reading of that file."""

import glob
import os

import bench
import h5py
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
    if form == "arrow-gaps":
        events = events.mask(np.random.default_rng(1).random(events.shape) < 0.2).assign(label=events["label"])
    if form == "arrow-mixed":
        random = np.random.default_rng(1)
        events["process"] = random.choice(["ttbar", "W+jets", "Z"], len(x))
        events["triggered"] = random.random(len(x)) < 0.7
        events["run"] = np.arange(len(x), dtype=np.uint32) // 5000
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
    elif form == "hdf5":
        with h5py.File(target, "w") as file:
            file["X"] = np.ascontiguousarray(table.x)
    elif form == "hdf5-gzip":
        with h5py.File(target, "w") as file:
            for name, column in events.items():
                file.create_dataset(name, data=column, compression="gzip")
    elif form == "hdf5-pandas":
        events.to_hdf(target, key="events", format="table", index=False)
    elif form.startswith("arrow"):
        with pa.ipc.new_file(target, columns.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as file:
            file.write_table(columns, None if form == "arrow-whole" else 65_536)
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


def store(events, target):
    """By column and uncompressed, as ours are."""
    if isinstance(events, np.ndarray):
        return events.T.tofile(target)
    columns = pa.Table.from_pandas(events, preserve_index=False) if isinstance(events, pd.DataFrame) else pa.table(events)
    with pa.ipc.new_file(target, columns.schema) as file:
        file.write_table(columns)


READERS = {
    # Every learner wants columns, which a row-major array does not have until it is copied.
    "npy": {"NumPy, by column": lambda: np.asfortranarray(np.load(path))},
    "parquet": {"pyarrow": lambda: pyarrow.parquet.read_table(path)},
    "hdf5": {"h5py, by column": lambda: np.asfortranarray(h5py.File(path)["X"][:])},
    "hdf5-gzip": {"h5py": lambda: {name: column[:] for name, column in h5py.File(path).items()}},
    "hdf5-pandas": {"pandas": lambda: pd.read_hdf(path)},
    **dict.fromkeys(["arrow", "arrow-gaps", "arrow-whole", "arrow-mixed"], {"pyarrow": lambda: pa.ipc.open_file(path).read_all()}),
    "xlsx": {"pandas with calamine": lambda: pd.read_excel(path, engine="calamine")},
    "small": {"pandas with pyarrow": lambda: small_files("pyarrow"), "pandas": lambda: small_files("c")},
}

if "table" in bench.given:
    write(bench.load(bench.given["table"]), f"{path}.partial")
    os.replace(f"{path}.partial", path)
else:
    for name, read in READERS.get(form, {"pandas with pyarrow": lambda: pd.read_csv(path, engine="pyarrow")}).items():
        bench.report_opening(name, read, store, path)

"""Writes a file of a production, or times the script that gives each file a friend."""

import multiprocessing
import time
from pathlib import Path

import bench
import numpy as np
import uproot
import xgboost

TREES = ["Events", "Events_jesUp", "Events_jesDown"]
names = [f"x{index}" for index in range(28)]
paths = bench.given["paths"]


def write():
    x, entries = bench.load(bench.given["table"]).x, bench.given["entries"]
    with uproot.recreate(paths[0], compression=uproot.ZSTD(1)) as file:
        for index, tree in enumerate(TREES):
            columns = dict(zip(names, x[index * entries : (index + 1) * entries].T.copy()))
            file.mktree(tree, {name: "f4" for name in names}).extend(columns)


def load(threads):
    global booster
    booster = xgboost.Booster({"nthread": threads}, model_file=bench.given["booster"])


def score(path):
    passing = 0
    with uproot.open(path, array_cache=None) as file, uproot.recreate(out / Path(path).name) as friend:
        for tree in TREES:
            columns = file[tree].arrays(names, library="np")
            scores = booster.inplace_predict(np.column_stack([columns[name] for name in names]))
            signal = (scores >= 0.5).astype("i4")
            friend.mktree(tree, {"score": "f4", "signal": "i4"}).extend({"score": scores, "signal": signal})
            passing += int(signal.sum())
    return passing


def in_processes():
    with multiprocessing.get_context("fork").Pool(bench.threads, load, [1]) as pool:
        return sum(pool.map(score, paths))


if bench.given["work"] == "write":
    write()
else:
    out = Path(bench.given["out"])
    out.mkdir(exist_ok=True)
    # A process for each core is quicker than XGBoost's own threads, as most of the time is uproot's.
    passing = in_processes()
    seconds = time.time() - bench.given["started"]
    bench.report("uproot and XGBoost, a process for each core", seconds, note=f"{passing} pass")

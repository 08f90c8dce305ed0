"""What a physicist's own script would do, from Python's start to a tested, saved model."""

import json
import subprocess
import sys

import bench

START = """
import json, sys
import numpy as np
from sklearn.metrics import roc_auc_score
given = json.loads(sys.argv[1])
paths, out, threads, stopping = given["paths"], given["out"], given["threads"], given["defaults"]
"""

READS = {
    ".root": ("uproot", """
import uproot
tables = [uproot.open(path)["events"].arrays(library="np") for path in paths]
"""),
    ".csv": ("pandas", """
import pandas as pd
tables = [dict(pd.read_csv(path, engine="pyarrow").items()) for path in paths]
"""),
    ".parquet": ("pyarrow", """
import pyarrow.parquet as pq
tables = [{name: column.to_numpy() for name, column in zip(table.column_names, table.columns)}
          for table in map(pq.read_table, paths)]
"""),
}

# The same events are held out as by Separatrix, so that the AUCs can be compared. It costs no more than a random split.
SPLIT = """
def join(arrays):
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)

def mix(hashed, values):
    mixed = np.uint32((hashed * 0x9E3779B1 + 0x7F4A7C15) % 2**32) ^ values
    for shift, factor in (16, 0x85EBCA6B), (13, 0xC2B2AE35):
        mixed ^= mixed >> shift
        mixed *= np.uint32(factor)
    return mixed ^ mixed >> 16

sizes = [len(table["x0"]) for table in tables]
y = np.asarray(tables[0].pop("label")) if len(tables) == 1 else np.repeat([1, 0], sizes)
x = join([np.column_stack(list(table.values())) for table in tables])
keys = join([mix(key, np.arange(size, dtype=np.uint32)) for key, size in zip(given["sourceKeys"], sizes)])
test = mix(given["splitSeed"], keys) < 0.3 * 2**32
watched = keys < 0.2 * 2**32
"""

# By default Separatrix chooses the number of trees on a fifth of the events, and then grows them on all. So do these.
FITS = {
    "XGBoost": """
import xgboost
settings, trees = {"objective": "binary:logistic", "max_depth": 6, "eta": 0.1, "nthread": threads}, 100
events = xgboost.QuantileDMatrix(x[~test], y[~test])
if stopping:
    settings |= {"eta": 0.05, "subsample": 0.8, "colsample_bynode": 0.7}
    fit = xgboost.QuantileDMatrix(x[~test & ~watched], y[~test & ~watched], ref=events)
    check = xgboost.QuantileDMatrix(x[~test & watched], y[~test & watched], ref=fit)
    trees = 1 + xgboost.train(settings, fit, 2000, evals=[(check, "watched")], early_stopping_rounds=50,
                              verbose_eval=False).best_iteration
model = xgboost.train(settings, events, trees)
model.save_model(out + ".json")
print(roc_auc_score(y[test], model.inplace_predict(x[test])))
""",
    "LightGBM": """
import lightgbm
settings, trees = {"objective": "binary", "max_depth": 6, "num_leaves": 64, "use_quantized_grad": True,
                   "num_threads": threads, "verbose": -1}, 100
events = lightgbm.Dataset(x[~test], y[~test], params=settings)
if stopping:
    settings |= {"learning_rate": 0.05, "bagging_fraction": 0.8, "bagging_freq": 1, "feature_fraction_bynode": 0.7}
    settings["use_quantized_grad"] = False  # With this sampling, quantised gradients fail a check within LightGBM.
    fit, check = (events.subset(np.flatnonzero(rows[~test])) for rows in (~watched, watched))
    trees = lightgbm.train(settings | {"early_stopping_round": 50}, fit, 2000, valid_sets=[check]).best_iteration
model = lightgbm.train(settings, events, trees)
model.save_model(out + ".txt")
print(roc_auc_score(y[test], model.predict(x[test])))
""",
}

reader, read = next(way for ending, way in READS.items() if bench.given["paths"][0].endswith(ending))
for name in bench.given["learners"]:
    command = [sys.executable, "-c", START + read + SPLIT + FITS[name], json.dumps(bench.given)]
    seconds, output = bench.timed(lambda: subprocess.check_output(command))
    bench.report(f"{reader} and {name}", seconds, auc=float(output), **bench.given["labels"])

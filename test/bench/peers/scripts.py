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
fit = ~test
if stopping:
    watched = fit & (keys < given["watchedShare"] * 2**32)
    fit &= ~watched
"""

FITS = {
    "XGBoost": """
import xgboost
settings = {"objective": "binary:logistic", "max_depth": 6, "eta": 0.1, "nthread": threads}
events = xgboost.QuantileDMatrix(x[fit], y[fit])
if stopping:
    settings |= {"eta": 0.05, "subsample": 0.8, "colsample_bynode": 0.7}
    checks = [(xgboost.QuantileDMatrix(x[watched], y[watched], ref=events), "watched")]
    model = xgboost.train(settings, events, 2000, evals=checks, verbose_eval=False,
                          callbacks=[xgboost.callback.EarlyStopping(50, save_best=True)])
else:
    model = xgboost.train(settings, events, 100)
model.save_model(out + ".json")
print(roc_auc_score(y[test], model.inplace_predict(x[test])))
""",
    "LightGBM": """
import lightgbm
settings = {"objective": "binary", "max_depth": 6, "num_leaves": 64, "use_quantized_grad": True,
            "num_threads": threads, "verbose": -1}
events = lightgbm.Dataset(x[fit], y[fit])
if stopping:
    settings |= {"learning_rate": 0.05, "bagging_fraction": 0.8, "bagging_freq": 1, "feature_fraction_bynode": 0.7,
                 "early_stopping_round": 50}
    model = lightgbm.train(settings, events, 2000, valid_sets=[events.create_valid(x[watched], y[watched])])
else:
    model = lightgbm.train(settings, events, 100)
model.save_model(out + ".txt")
print(roc_auc_score(y[test], model.predict(x[test])))
""",
}

reader, read = next(way for ending, way in READS.items() if bench.given["paths"][0].endswith(ending))
for name in bench.given["learners"]:
    command = [sys.executable, "-c", START + read + SPLIT + FITS[name], json.dumps(bench.given)]
    seconds, output = bench.timed(lambda: subprocess.check_output(command))
    bench.report(f"{reader} and {name}", seconds, auc=float(output), **bench.given["labels"])

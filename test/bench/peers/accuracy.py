"""Fits a peer to parts of a table. Each fit leaves its test margins in a file, and its time beside them."""

import json
import time
from pathlib import Path

import catboost
import lightgbm
import numpy as np
import xgboost

import bench

given = bench.given
table, test, ours = bench.load(given["train"]), bench.load(given["test"]), given["settings"]


def fit_xgboost(events, held_out):
    settings = {"objective": "binary:logistic", "max_depth": ours["depth"], "eta": ours["rate"], "nthread": bench.threads}
    data = xgboost.QuantileDMatrix(*events[:2], weight=events[2], nthread=bench.threads)
    stopping = held_out and {
        "evals": [(xgboost.QuantileDMatrix(*held_out[:2], weight=held_out[2], ref=data), "held_out")],
        "callbacks": [xgboost.callback.EarlyStopping(rounds=ours["patience"], save_best=True)],
    }
    model = xgboost.train(settings, data, ours["trees"], verbose_eval=False, **(stopping or {}))
    return lambda x: model.inplace_predict(x, predict_type="margin"), model.num_boosted_rounds()


def fit_lightgbm(events, held_out):
    settings = {
        "objective": "binary",
        "max_depth": ours["depth"],
        "num_leaves": 2 ** ours["depth"],
        "learning_rate": ours["rate"],
        "lambda_l2": 1,
        "min_sum_hessian_in_leaf": 1,
        "min_data_in_leaf": 4,
        "num_threads": bench.threads,
        "verbose": -1,
    }
    data = lightgbm.Dataset(*events[:2], weight=events[2])
    stopping = held_out and {
        "valid_sets": [data.create_valid(*held_out)],
        "callbacks": [lightgbm.early_stopping(ours["patience"], verbose=False)],
    }
    model = lightgbm.train(settings, data, ours["trees"], **(stopping or {}))
    return lambda x: model.predict(x, raw_score=True), model.num_trees()


def fit_catboost(events, held_out):
    settings = {"depth": ours["depth"], "learning_rate": ours["rate"], "thread_count": bench.threads}
    model = catboost.CatBoostClassifier(ours["trees"], **settings, verbose=0, allow_writing_files=False)
    data, watched = (catboost.Pool(x, y, weight=w) for x, y, w in (events, held_out))
    model.fit(data, eval_set=watched, early_stopping_rounds=ours["patience"])
    return lambda x: model.predict(x, prediction_type="RawFormulaVal"), model.tree_count_


def balanced(rows):
    """The classes weigh the same, as ours do. Weights cost the peers time, so they get them only where it matters."""
    x, y = table.x[rows], table.y[rows]
    if table.w is None and abs(y.mean() - 0.5) < 0.1:
        return x, y, None
    w = np.ones(len(y)) if table.w is None else table.w[rows]
    w = w / np.bincount(y, w)[y]
    return x, y, w / w.mean()


for order in given["orders"]:
    first, end = order["rows"]
    # With patience, a fifth of the events chooses the number of trees. The peers do not grow them again, as we may.
    fifth = first + (end - first) // 5 if ours["patience"] else first
    events, held_out = balanced(slice(fifth, end)), balanced(slice(first, fifth)) if fifth > first else None
    start = time.perf_counter()
    predict, trees = {"XGBoost": fit_xgboost, "LightGBM": fit_lightgbm, "CatBoost": fit_catboost}[order["peer"]](events, held_out)
    done = {"seconds": time.perf_counter() - start, "trees": trees}
    predict(test.x).astype(np.float64).tofile(order["stem"] + ".f64")
    Path(order["stem"] + ".json").write_text(json.dumps(done))

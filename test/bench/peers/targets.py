"""XGBoost and LightGBM on several classes or a value, with our settings and binning on the clock."""

from pathlib import Path

import lightgbm
import numpy as np
import xgboost

import bench

ours, is_value = bench.given["settings"], bench.given["target"] == "values"


def load(folder):
    events = bench.load(folder)
    return events.x, np.fromfile(Path(folder) / "values", np.float32) if is_value else events.y


(x, y), (test_x, test_y) = load(bench.given["train"]), load(bench.given["test"])
classes = 1 if is_value else int(y.max()) + 1


def fit_xgboost():
    # Its Hessians of the softmax are twice ours, so twice the rate takes the same steps.
    aim = {"eta": ours["rate"]} if is_value else {"objective": "multi:softprob", "num_class": classes, "eta": 2 * ours["rate"]}
    data = xgboost.QuantileDMatrix(x, y, nthread=bench.threads)
    return xgboost.train({**aim, "max_depth": ours["depth"], "nthread": bench.threads}, data, ours["trees"]).inplace_predict


def fit_lightgbm(quantised):
    settings = {
        "objective": "l2" if is_value else "multiclass",
        "num_class": classes,
        # And its own are K / (K - 1) times ours.
        "learning_rate": ours["rate"] * (1 if is_value else classes / (classes - 1)),
        "max_depth": ours["depth"],
        "num_leaves": 2 ** ours["depth"],
        "lambda_l2": 1,
        "min_sum_hessian_in_leaf": 1,
        "min_data_in_leaf": 4,
        "use_quantized_grad": quantised,
        "num_threads": bench.threads,
        "verbose": -1,
    }
    return lightgbm.train(settings, lightgbm.Dataset(x, y), ours["trees"]).predict


def error_text(found):
    if is_value:
        return f"RMSE {np.sqrt(np.mean((found - test_y) ** 2)):.4f}"
    return f"log-loss {-np.mean(np.log(found[np.arange(len(test_y)), test_y])):.4f}"


for name, fit in {
    "XGBoost": fit_xgboost,
    "LightGBM": lambda: fit_lightgbm(False),
    "LightGBM, quantised": lambda: fit_lightgbm(True),
}.items():
    seconds, predict = bench.timed(fit)
    bench.report(name, seconds, note=error_text(predict(test_x)))

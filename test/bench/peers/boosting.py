"""XGBoost and LightGBM through their own, fastest interfaces, with our settings and binning on the clock."""

import sys

import lightgbm
import xgboost

import bench

train, test = bench.load(bench.given["train"]), bench.load(bench.given["test"])
ours = bench.given["settings"]
signal_share = train.y.mean()
# Our learners balance the classes. Weights cost the peers time, so they get them only where it matters.
signal_weight = (1 - signal_share) / signal_share if signal_share < 0.2 else 1


def fit_xgboost():
    settings = {
        "objective": "binary:logistic",
        "max_depth": ours["depth"],
        "eta": ours["rate"],
        "subsample": ours["subsample"],
        "colsample_bynode": ours["colsample"],
        "scale_pos_weight": signal_weight,
        "nthread": bench.threads,
    }
    data = xgboost.QuantileDMatrix(train.x, train.y, weight=train.w, max_bin=256, nthread=bench.threads)
    return xgboost.train(settings, data, ours["trees"])


def fit_lightgbm(quantised):
    settings = {
        "objective": "binary",
        "max_depth": ours["depth"],
        "num_leaves": 2 ** ours["depth"],
        "learning_rate": ours["rate"],
        "bagging_fraction": ours["subsample"],
        "bagging_freq": int(ours["subsample"] < 1),
        "feature_fraction_bynode": ours["colsample"],
        "scale_pos_weight": signal_weight,
        "lambda_l2": 1,
        "max_bin": 255,
        "use_quantized_grad": quantised,
        "num_threads": bench.threads,
        "verbose": -1,
    }
    return lightgbm.train(settings, lightgbm.Dataset(train.x, train.y, weight=train.w), ours["trees"])


def score_lightgbm(model, x):
    return model.predict(x, raw_score=True, num_threads=bench.threads)


bench.compare("XGBoost", fit_xgboost, lambda model, x: model.inplace_predict(x, predict_type="margin"), test)
bench.compare("LightGBM", lambda: fit_lightgbm(False), score_lightgbm, test)
if bench.given["timing"] == "fit":
    try:
        bench.compare("LightGBM, quantised", lambda: fit_lightgbm(True), score_lightgbm, test)
    except lightgbm.basic.LightGBMError:
        # On some tables it fails a check of its own.
        print("  LightGBM, quantised, stopped with an error.", file=sys.stderr)

"""XGBoost, LightGBM and scikit-learn through their fastest interfaces, with our settings and binning on the clock."""

import sys
from functools import partial
from types import SimpleNamespace

import lightgbm
import numpy as np
import xgboost
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score

import bench

table, test = bench.load(bench.given["train"]), bench.load(bench.given["test"])
ours, as_shipped = bench.given["settings"], bench.given["asShipped"]
signal_share = table.y.mean()
# Our learners balance the classes. Weights cost the peers time, so they get them only where it matters.
signal_weight = (1 - signal_share) / signal_share if signal_share < 0.2 else 1
# A leaf needs a curvature of 1, as with us and XGBoost. That takes at least four events.
MIN_IN_LEAF = 4


def part(events, rows):
    return SimpleNamespace(x=events.x[rows], y=events.y[rows], w=None if events.w is None else events.w[rows])


def fit_xgboost(events, trees, held_out=None):
    settings = {
        "max_depth": ours["depth"],
        "eta": ours["rate"],
        "subsample": ours["subsample"],
        "colsample_bynode": ours["colsample"],
        "scale_pos_weight": signal_weight,
    }
    settings = {"objective": "binary:logistic", "nthread": bench.threads, **({} if as_shipped else settings)}
    data = xgboost.QuantileDMatrix(events.x, events.y, weight=events.w, nthread=bench.threads)
    if not held_out:
        return xgboost.train(settings, data, trees)
    watched = [(xgboost.QuantileDMatrix(held_out.x, held_out.y, weight=held_out.w, ref=data), "held_out")]
    model = xgboost.train(settings, data, trees, evals=watched, early_stopping_rounds=ours["patience"], verbose_eval=False)
    return model.best_iteration + 1


def fit_lightgbm(events, trees, held_out=None, quantised=False):
    settings = {
        "max_depth": ours["depth"],
        "num_leaves": 2 ** ours["depth"],
        "learning_rate": ours["rate"],
        "bagging_fraction": ours["subsample"],
        "bagging_freq": int(ours["subsample"] < 1),
        "feature_fraction_bynode": ours["colsample"],
        "scale_pos_weight": signal_weight,
        "lambda_l2": 1,
        "min_sum_hessian_in_leaf": 1,
        "min_data_in_leaf": MIN_IN_LEAF,
        "use_quantized_grad": quantised,
    }
    settings = {"objective": "binary", "num_threads": bench.threads, "verbose": -1, **({} if as_shipped else settings)}
    data = lightgbm.Dataset(events.x, events.y, weight=events.w)
    if not held_out:
        return lightgbm.train(settings, data, trees)
    watched = [data.create_valid(held_out.x, held_out.y, held_out.w)]
    stopping = lightgbm.early_stopping(ours["patience"], verbose=False)
    return lightgbm.train(settings, data, trees, watched, callbacks=[stopping]).best_iteration


def fit_scikit(events, trees):
    settings = {
        "max_depth": ours["depth"],
        "max_leaf_nodes": None,
        "learning_rate": ours["rate"],
        "class_weight": {0: 1, 1: signal_weight} if signal_weight != 1 else None,
        "l2_regularization": 1,
        "min_samples_leaf": MIN_IN_LEAF,
        "early_stopping": False,
    }
    model = HistGradientBoostingClassifier(max_iter=trees, random_state=1, **({} if as_shipped else settings))
    return model.fit(events.x, events.y, events.w)


def fit_as_we_do(fit, events):
    """With patience, a fifth of the events chooses the number of trees. `fit` returns that when given them."""
    if as_shipped:
        return fit(events, 100)
    if not ours["patience"]:
        return fit(events, ours["trees"])
    fifth = len(events.y) // 5
    return fit(events, fit(part(events, slice(fifth, None)), ours["trees"], part(events, slice(fifth))))


def compare(name, fit, score):
    size = len(table.y) // bench.given["sets"]
    first, *others = (part(table, slice(start, start + size)) for start in range(0, len(table.y), size))
    if bench.given["timing"] == "fit":
        seconds, model = bench.timed(lambda: fit_as_we_do(fit, first))
    else:
        model = fit_as_we_do(fit, first)
        seconds, _ = bench.timed(lambda: score(model))
    models = [model, *(fit_as_we_do(fit, events) for events in others)]
    bench.report(name, seconds, auc=np.mean([roc_auc_score(test.y, score(one), sample_weight=test.w) for one in models]))


def score_lightgbm(model):
    return model.predict(test.x, raw_score=True, num_threads=bench.threads)


compare("XGBoost", fit_xgboost, lambda model: model.inplace_predict(test.x, predict_type="margin"))
compare("LightGBM", fit_lightgbm, score_lightgbm)
if bench.given["timing"] == "fit" and not as_shipped:
    try:
        compare("LightGBM, quantised", partial(fit_lightgbm, quantised=True), score_lightgbm)
    except lightgbm.basic.LightGBMError:
        # On some tables it fails a check of its own.
        print("  LightGBM, quantised, stopped with an error.", file=sys.stderr)
# scikit-learn cannot subsample, and takes long over deep trees and over the largest tables.
if as_shipped or (ours["subsample"] == 1 and ours["depth"] <= 6 and table.x.size < 3e7 and table.x.shape[1] <= 100):
    compare("scikit-learn", fit_scikit, lambda model: model.decision_function(test.x))

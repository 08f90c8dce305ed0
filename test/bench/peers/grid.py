"""XGBoost's grid at its fastest: each fold is binned once, every tree count is read off one fit, and hopeless trials are dropped."""

from itertools import product

import numpy as np
import xgboost
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

import bench
import script

FOLDS = 3
grid, settings = bench.given["grid"], bench.given["settings"]
columns, y = script.read()
x = np.ascontiguousarray(columns.T)


def fit(binned, depth, rate, trees):
    parameters = {
        "objective": "binary:logistic",
        "max_depth": depth,
        "eta": rate,
        "subsample": settings["subsample"],
        "colsample_bynode": settings["colsample"],
        "nthread": bench.threads,
    }
    return xgboost.train(parameters, binned, trees)


def is_hopeless(own, best):
    """Our rule, from validation/tuning/search.ts."""
    if not best or np.mean(own) >= np.mean(best):
        return False
    gap = np.mean(best[: len(own)]) - np.mean(own)
    return gap > max(0.1 * (1 - np.mean(best)), np.ptp(best)) / np.sqrt(len(own))


def search():
    """The AUCs of each depth, rate and number of trees, on the folds that it reached."""
    splits = StratifiedKFold(FOLDS, shuffle=True, random_state=1).split(x, y)
    folds = [(xgboost.QuantileDMatrix(x[train], y[train]), x[held_out], y[held_out]) for train, held_out in splits]
    aucs = {}
    for depth, rate in product(grid["depth"], grid["rate"]):
        best = max((own for own in aucs.values() if len(own) == FOLDS), key=np.mean, default=None)
        variants = {(depth, rate, trees): [] for trees in grid["trees"]}
        for binned, held_out, labels in folds:
            model = fit(binned, depth, rate, max(grid["trees"]))
            for (_, _, trees), own in variants.items():
                own.append(roc_auc_score(labels, model.inplace_predict(held_out, iteration_range=(0, trees))))
            if all(is_hopeless(own, best) for own in variants.values()):
                break
        aucs |= variants
    return aucs


aucs = script.part("search", search)
finished = [(np.mean(own), point) for point, own in aucs.items() if len(own) == FOLDS]
auc, best = max(finished)
fit(xgboost.QuantileDMatrix(x, y), *best).save_model(bench.given["out"] + ".json")
script.finish("XGBoost", auc=auc, note=f"{len(aucs) - len(finished)} dropped early")

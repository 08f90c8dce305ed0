"""XGBoost's grid at its fastest: each fold is binned once, and every tree count is read off one fit."""

from itertools import product

import numpy as np
import xgboost
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

import bench
import script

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


def search():
    """The best mean AUC, and its depth, rate and trees."""
    aucs = {point: [] for point in product(grid["depth"], grid["rate"], grid["trees"])}
    for train, held_out in StratifiedKFold(3, shuffle=True, random_state=1).split(x, y):
        binned = xgboost.QuantileDMatrix(x[train], y[train])
        for depth, rate in product(grid["depth"], grid["rate"]):
            model = fit(binned, depth, rate, max(grid["trees"]))
            for trees in grid["trees"]:
                scores = model.inplace_predict(x[held_out], iteration_range=(0, trees))
                aucs[depth, rate, trees].append(roc_auc_score(y[held_out], scores))
    return max((np.mean(folds), point) for point, folds in aucs.items())


auc, best = script.part("search", search)
fit(xgboost.QuantileDMatrix(x, y), *best).save_model(bench.given["out"] + ".json")
script.finish("XGBoost", auc=auc)

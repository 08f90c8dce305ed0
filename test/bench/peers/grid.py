"""XGBoost's grid at its fastest: each fold is binned once, and every tree count is read off one fit."""

from itertools import product

import numpy as np
import xgboost
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

import bench

table, grid, settings = bench.load(bench.given["train"]), bench.given["grid"], bench.given["settings"]


def best_auc():
    folds = []
    for train, held_out in StratifiedKFold(3, shuffle=True, random_state=1).split(table.x, table.y):
        binned = xgboost.QuantileDMatrix(table.x[train], table.y[train])
        aucs = []
        for depth, rate in product(grid["depth"], grid["rate"]):
            parameters = {
                "objective": "binary:logistic",
                "max_depth": depth,
                "eta": rate,
                "subsample": settings["subsample"],
                "colsample_bynode": settings["colsample"],
                "nthread": bench.threads,
            }
            model = xgboost.train(parameters, binned, max(grid["trees"]))
            for trees in grid["trees"]:
                scores = model.inplace_predict(table.x[held_out], iteration_range=(0, trees))
                aucs.append(roc_auc_score(table.y[held_out], scores))
        folds.append(aucs)
    return np.mean(folds, axis=0).max()


seconds, auc = bench.timed(best_auc)
bench.report("XGBoost", seconds, auc=auc)

"""Recursive elimination by LightGBM's gains, with the model, steps, folds and tolerance of our `auto` selector."""

import lightgbm
import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

import bench

table, sizes = bench.load(bench.given["train"]), bench.given["sizes"]


def fits(rows, sizes):
    """Yields the columns of each size, with their model."""
    columns = np.arange(table.x.shape[1])
    settings = dict(objective="binary", max_depth=4, num_leaves=16, learning_rate=0.2, num_threads=bench.threads, verbose=-1)
    settings |= dict(lambda_l2=np.sqrt(len(rows)) / 2, min_gain_to_split=np.log10(len(rows)), use_quantized_grad=True)
    for size in sizes:
        columns = columns[:size]
        model = lightgbm.train(settings, lightgbm.Dataset(table.x[np.ix_(rows, columns)], table.y[rows]), 100)
        yield columns, model
        columns = columns[np.argsort(-model.feature_importance("gain"), kind="stable")]


def select():
    curves = [
        [roc_auc_score(table.y[held_out], model.predict(table.x[np.ix_(held_out, columns)])) for columns, model in fits(train, sizes)]
        for train, held_out in StratifiedKFold(3, shuffle=True, random_state=1).split(table.x, table.y)
    ]
    curve = np.mean(curves, 0)
    chosen = np.flatnonzero(curve >= curve.max() - 0.001)[-1]
    *_, (columns, _) = fits(np.arange(len(table.y)), sizes[: chosen + 1])
    return columns


seconds, kept = bench.timed(select)
bench.report("Elimination with LightGBM", seconds, kept=kept.tolist())

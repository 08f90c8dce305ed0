"""Out-of-fold odds of one sample over another, by scikit-learn's trees and network, each stopping early as ours do."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bench

source, target = (np.loadtxt(path, np.float32, delimiter=",", skiprows=1) for path in bench.given["paths"])
x, y = np.vstack([source, target]), np.r_[np.zeros(len(source)), np.ones(len(target))]
learners = {
    "trees": HistGradientBoostingClassifier(learning_rate=0.2, max_iter=2000, max_depth=3, min_samples_leaf=50, n_iter_no_change=20),
    "network": make_pipeline(StandardScaler(), MLPClassifier((32,), batch_size=256, learning_rate_init=0.005, early_stopping=True)),
}
for name, learner in learners.items():
    folds = KFold(5, shuffle=True, random_state=1)
    seconds, scores = bench.timed(lambda: cross_val_predict(learner, x, y, cv=folds, method="predict_proba"))
    bench.report(f"scikit-learn, {name} alone", seconds, note=f"out-of-fold log-loss {log_loss(y, scores):.4f}")

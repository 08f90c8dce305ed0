"""Out-of-fold odds of one sample over another, by scikit-learn's trees and network, each stopping early, and blended as ours are."""

import numpy as np
from scipy.special import logit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bench

source, target = (np.loadtxt(path, np.float32, delimiter=",", skiprows=1) for path in bench.given["paths"])
x, y = np.vstack([source, target]), np.r_[np.zeros(len(source)), np.ones(len(target))]
learners = [
    HistGradientBoostingClassifier(learning_rate=0.2, max_iter=2000, max_depth=3, min_samples_leaf=50, n_iter_no_change=20),
    make_pipeline(StandardScaler(), MLPClassifier((32,), batch_size=256, learning_rate_init=0.005, early_stopping=True)),
]


def blended():
    folds = KFold(5, shuffle=True, random_state=1)
    scores = [cross_val_predict(learner, x, y, cv=folds, method="predict_proba")[:, 1] for learner in learners]
    margins = logit(np.column_stack(scores).clip(1e-6, 1 - 1e-6))
    return LogisticRegression().fit(margins, y).predict_proba(margins)


seconds, scores = bench.timed(blended)
bench.report("scikit-learn", seconds, note=f"out-of-fold log-loss {log_loss(y, scores):.4f}")

"""From a ROOT file to a tested, saved scikit-learn model."""

import pickle
import warnings

import bench
import numpy as np
import script
from sklearn.metrics import roc_auc_score

ours, trained = bench.given["settings"], bench.given["trained"]


def scaled(learner):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), learner)


def tree():
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(max_depth=ours["depth"], min_samples_leaf=ours.get("leaf", 1))


def forest():
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(ours["trees"], n_jobs=bench.threads, random_state=1)


def adaboost():
    from sklearn.ensemble import AdaBoostClassifier

    return AdaBoostClassifier(tree(), n_estimators=ours["trees"], learning_rate=ours["rate"])


def mlp():
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    warnings.simplefilter("ignore", ConvergenceWarning)
    epochs = ours["epochs"]
    return scaled(MLPClassifier((64, 64), batch_size=ours["batch"], max_iter=epochs, n_iter_no_change=epochs, random_state=1))


def svm():
    from sklearn.svm import SVC

    # Uncalibrated, which spares it the extra fit that ours makes.
    return scaled(SVC(C=ours["c"], cache_size=2000))


def knn():
    from sklearn.neighbors import KNeighborsClassifier

    return scaled(KNeighborsClassifier(ours["k"], n_jobs=bench.threads))


def score():
    return model.predict_proba(test)[:, 1] if hasattr(model, "predict_proba") else model.decision_function(test)


name = bench.given["learner"]
model = {make.__name__: make for make in (tree, forest, adaboost, mlp, svm, knn)}[name]()
columns, y = script.read()
train, test = np.ascontiguousarray(columns[:, :trained].T), np.ascontiguousarray(columns[:, trained:].T)
if bench.given["lazy"]:
    scores = script.part("fit and scoring", lambda: model.fit(train, y[:trained]) and score())
else:
    script.part("fit", lambda: model.fit(train, y[:trained]))
    scores = script.part("scoring", score)
with open(bench.given["out"], "wb") as file:
    pickle.dump(model, file)
script.finish("scikit-learn", auc=roc_auc_score(y[trained:], scores))

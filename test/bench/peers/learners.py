"""scikit-learn's network, SVM or kNN behind its scaler, told apart by the settings that the row gives."""

import warnings

from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import bench

warnings.simplefilter("ignore", ConvergenceWarning)
train, test = bench.load(bench.given["train"]), bench.load(bench.given["test"])
ours = bench.given["settings"]

if "epochs" in ours:
    epochs = ours["epochs"]
    learner = MLPClassifier((64, 64), batch_size=ours["batch"], max_iter=epochs, n_iter_no_change=epochs, random_state=1)
elif "c" in ours:
    # Uncalibrated, which spares it the extra fit that ours makes.
    learner = SVC(C=ours["c"], cache_size=2000)
else:
    learner = KNeighborsClassifier(ours["k"], n_jobs=bench.threads)


def score(model, x):
    return model.decision_function(x) if isinstance(learner, SVC) else model.predict_proba(x)[:, 1]


bench.compare("scikit-learn", lambda: make_pipeline(StandardScaler(), learner).fit(train.x, train.y), score, test)

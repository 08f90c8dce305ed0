"""Trains XGBoost models on events.csv, some of its values left out, and writes their answers beside them."""

import numpy as np
import xgboost

table = np.loadtxt("events.csv", delimiter=",", skiprows=1, dtype=np.float32)
x, y = table[:, :4], table[:, 4]
x[::5, 1] = np.nan
events = xgboost.DMatrix(x, y, feature_names=list("abcn"))

for name, settings in {
    "logistic": {},
    "exact": {"tree_method": "exact", "gamma": 3},
    "parallel": {"num_parallel_tree": 3, "subsample": 0.5},
    "dart": {"booster": "dart", "rate_drop": 0.3},
    "logitraw": {"objective": "binary:logitraw"},
    "softprob": {"objective": "multi:softprob", "num_class": 2},
}.items():
    booster = xgboost.train({"objective": "binary:logistic", **settings}, events, 20)
    booster.save_model(f"{name}.json")
    answers = booster.predict(events).reshape(len(x), -1)[:, -1]
    np.savetxt(f"{name}.txt", 1 / (1 + np.exp(-answers)) if name == "logitraw" else answers)
    values = booster.predict(events, pred_contribs=True)
    np.savetxt(f"{name}.shapley.txt", (values[:, 1] - values[:, 0] if name == "softprob" else values).T)

stopped = xgboost.XGBClassifier(early_stopping_rounds=5).fit(x[:1000], y[:1000], eval_set=[(x[1000:], y[1000:])], verbose=False)
stopped.save_model("stopped.json")
np.savetxt("stopped.txt", stopped.predict_proba(x)[:, 1])

classes, values = y + (x[:, 2] > 0.5), 50 + x[:, 0] * x[:, 2]
for name, (truths, settings) in {
    "classes": (classes, {"objective": "multi:softprob", "num_class": 3}),
    "classes_parallel": (classes, {"objective": "multi:softprob", "num_class": 3, "num_parallel_tree": 2, "subsample": 0.5}),
    "squared": (values, {}),
    "absolute": (values, {"objective": "reg:absoluteerror"}),
    "quantiles": (values, {"objective": "reg:quantileerror", "quantile_alpha": [0.16, 0.5, 0.84]}),
}.items():
    events = xgboost.DMatrix(x, truths)
    booster = xgboost.train(settings, events, 10)
    booster.save_model(f"{name}.json")
    answers = booster.predict(events)
    np.savetxt(f"{name}.txt", (np.sort(answers) if name == "quantiles" else answers).T)

"""CatBoost's defaults and LightGBM tuned by Optuna. Each leaves its test margins, and what it did, in a split's folder."""

import json
import time
from pathlib import Path

import bench
import catboost
import lightgbm
import numpy as np
import optuna
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

optuna.logging.set_verbosity(optuna.logging.WARNING)
FIXED = {"objective": "binary", "verbosity": -1, "num_threads": bench.threads, "bagging_freq": 1}
DEFAULTS = {
    "learning_rate": 0.1,
    "num_leaves": 31,
    "min_data_in_leaf": 20,
    "feature_fraction": 1.0,
    "bagging_fraction": 1.0,
    "lambda_l2": 0.001,
}


def balanced(table):
    """The classes weigh the same, as ours do. CatBoost refuses negative weights, so both peers go without those events."""
    w = np.ones(len(table.y)) if table.w is None else table.w
    x, y, w = table.x[w > 0], table.y[w > 0], w[w > 0]
    w = w / np.bincount(y, w)[y]
    return x, y, w / w.mean()


def catboost_defaults(x, y, w, test, order):
    model = catboost.CatBoostClassifier(thread_count=bench.threads, random_seed=order["seed"], verbose=0, allow_writing_files=False)
    start = time.perf_counter()
    model.fit(x, y, sample_weight=w)
    return model.predict(test, prediction_type="RawFormulaVal"), {"seconds": time.perf_counter() - start}


def search(x, y, w, seed, seconds, trials):
    """Trials stop early, on three folds or past 50,000 events on a fifth."""
    start = time.perf_counter()
    whole = lightgbm.Dataset(x, y, weight=w, params={"feature_pre_filter": False, "verbosity": -1}, free_raw_data=False)
    large = len(y) > 50_000
    folds = list(StratifiedKFold(5 if large else 3, shuffle=True, random_state=seed).split(x, y))[: 1 if large else 3]
    sets = [(whole.subset(train), whole.subset(held), held) for train, held in folds]

    def give_up_when_late(_):
        if time.perf_counter() - start > seconds and any(trial.value for trial in study.get_trials(False)):
            raise optuna.TrialPruned

    def objective(trial):
        settings = {
            "learning_rate": trial.suggest_float("learning_rate", 0.02, 0.2, log=True),
            "num_leaves": trial.suggest_int("num_leaves", 4, 256, log=True),
            "min_data_in_leaf": trial.suggest_int("min_data_in_leaf", 2, 200, log=True),
            "feature_fraction": trial.suggest_float("feature_fraction", 0.4, 1),
            "bagging_fraction": trial.suggest_float("bagging_fraction", 0.5, 1),
            "lambda_l2": trial.suggest_float("lambda_l2", 0.001, 100, log=True),
        }
        aucs, rounds = [], []
        for train, valid, held in sets:
            callbacks = [lightgbm.early_stopping(30, verbose=False), give_up_when_late]
            model = lightgbm.train({**FIXED, **settings, "seed": seed}, train, 5000, [valid], callbacks=callbacks)
            aucs.append(roc_auc_score(y[held], model.predict(x[held]), sample_weight=w[held]))
            rounds.append(model.best_iteration)
        trial.set_user_attr("rounds", round(1.1 * np.mean(rounds)))
        return np.mean(aucs)

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.enqueue_trial(DEFAULTS)
    study.optimize(objective, n_trials=trials, timeout=seconds)
    return {
        "seconds": time.perf_counter() - start,
        "trials": sum(trial.value is not None for trial in study.trials),
        "settings": study.best_params,
        "rounds": study.best_trial.user_attrs["rounds"],
    }


def tuned_lightgbm(x, y, w, test, order):
    """The search of another split may stand in for its own. The last fit, on all the events, is not timed."""
    seed, earlier = order["seed"], Path(order["searchedIn"]) / f"{order['stem']}.json"
    found = json.loads(earlier.read_text()) if earlier.exists() else search(x, y, w, seed, order["seconds"], order.get("trials"))
    model = lightgbm.train({**FIXED, **found["settings"], "seed": seed}, lightgbm.Dataset(x, y, weight=w), found["rounds"])
    return model.predict(test, raw_score=True), found


for order in bench.given["orders"]:
    folder, stem = Path(order["folder"]), order["stem"]
    fit = {"catboost": catboost_defaults, "optuna": tuned_lightgbm}[order["peer"]]
    margins, done = fit(*balanced(bench.load(folder / "train")), bench.load(folder / "test").x, order)
    margins.astype(np.float64).tofile(folder / f"{stem}.f64")
    (folder / f"{stem}.json").write_text(json.dumps(done))

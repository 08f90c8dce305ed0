"""TreeSHAP in XGBoost and the shap package, on our own trees, and in LightGBM, on trees that it grows alike."""

import lightgbm
import numpy as np
import shap
import xgboost

import bench

train, test = bench.load(bench.given["train"]), bench.load(bench.given["test"])
settings, x = bench.given["settings"], test.x[: bench.given["events"]]
ours = np.fromfile(bench.given["values"]).reshape(-1, len(x)).T


def compare(name, explain, note=None):
    seconds, values = bench.timed(explain)
    gap = np.abs(values - ours[:, : values.shape[1]]).max()
    bench.report(name, seconds * len(test.x) / len(x), note=note or f"ours differ by at most {gap:.1e}")


booster = xgboost.Booster({"nthread": bench.threads}, model_file=bench.given["model"])
events = xgboost.DMatrix(x)
compare("XGBoost", lambda: booster.predict(events, pred_contribs=True))

# Given XGBoost's model, the package would only call XGBoost. This has it use its own code, which has one thread.
explainer = shap.TreeExplainer(booster)
explainer.model.model_type = "internal"
compare("shap", lambda: explainer.shap_values(x, check_additivity=False))

alike = {"max_depth": settings["depth"], "num_leaves": 2 ** settings["depth"], "learning_rate": settings["rate"]}
fixed = {"objective": "binary", "lambda_l2": 1, "min_sum_hessian_in_leaf": 1, "min_data_in_leaf": 4, "verbose": -1}
own = lightgbm.train({**alike, **fixed, "num_threads": bench.threads}, lightgbm.Dataset(train.x, train.y), settings["trees"])
leaves = sum(tree["num_leaves"] for tree in own.dump_model()["tree_info"])
our_leaves = sum(tree.count("leaf") for tree in booster.get_dump())
compare(
    "LightGBM",
    lambda: own.predict(x, pred_contrib=True, num_threads=bench.threads),
    f"{leaves} leaves, to our {our_leaves}",
)

"""What a physicist's own script would do, from Python's start to a tested, saved model."""

import subprocess
import sys

import bench

READ = """
import sys
import numpy as np, uproot
from sklearn.metrics import roc_auc_score
path, out, threads = sys.argv[1], sys.argv[2], int(sys.argv[3])
columns = uproot.open(path)["events"].arrays(library="np")
y = columns.pop("label")
x = np.column_stack(list(columns.values()))
test = np.random.default_rng(1).random(len(y)) < 0.3
"""

FITS = {
    "uproot and XGBoost": """
import xgboost
model = xgboost.train({"objective": "binary:logistic", "max_depth": 6, "eta": 0.1, "nthread": threads},
                      xgboost.QuantileDMatrix(x[~test], y[~test]), 100)
model.save_model(out + ".json")
print(roc_auc_score(y[test], model.inplace_predict(x[test])))
""",
    "uproot and LightGBM": """
import lightgbm
model = lightgbm.train({"objective": "binary", "max_depth": 6, "num_leaves": 64, "use_quantized_grad": True,
                        "num_threads": threads, "verbose": -1}, lightgbm.Dataset(x[~test], y[~test]), 100)
model.save_model(out + ".txt")
print(roc_auc_score(y[test], model.predict(x[test])))
""",
}

for name, fit in FITS.items():
    command = [sys.executable, "-c", READ + fit, bench.given["path"], bench.given["out"], str(bench.threads)]
    seconds, output = bench.timed(lambda: subprocess.check_output(command))
    bench.report(name, seconds, auc=float(output))

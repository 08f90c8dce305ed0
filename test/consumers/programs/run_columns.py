"""Runs each Python snippet that takes a file's columns, on its test vectors and on the file that NAME.source names."""

import glob
import json
import pathlib
import runpy

import numpy as np
import onnx
import uproot


def columns_in(path):
    if path.endswith(".csv"):
        return np.genfromtxt(path, delimiter=",", names=True, dtype=None)
    return uproot.open(path)["events"].arrays(library="np")


for path in glob.glob("*.columns.snippet.py"):
    model = path.removesuffix(".columns.snippet.py")
    score = runpy.run_path(path)["score"]
    vectors = json.loads(pathlib.Path(f"{model}.columns.vectors.json").read_text())
    np.savetxt(f"{model}.on-vectors", score(vectors["columns"]))

    columns = columns_in(pathlib.Path(f"{model.split('.')[0]}.source").read_text())
    if model.endswith(".onnx"):
        onnx.checker.check_model(f"{model}.columns.onnx", full_check=True)
        inputs = {name: np.asarray(columns[name], dtype) for name, dtype in score.__globals__["COLUMNS"].items()}
        features = score.__globals__["session"].run(["features"], inputs)[0]
    else:
        features = runpy.run_path(model)["features_of_columns"](columns)
    np.savetxt(f"{model}.answers", np.column_stack([score(columns), features]))

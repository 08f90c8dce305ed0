"""Runs each Python snippet in the working folder on its inputs, and writes what it answers."""

import glob
import runpy

import numpy as np
import onnx

for path in glob.glob("*.snippet.py"):
    model = path.removesuffix(".snippet.py")
    if model.endswith(".onnx"):
        onnx.checker.check_model(model, full_check=True)
    score = runpy.run_path(path)["score"]
    rows = np.loadtxt(f"{model}.inputs", dtype=str)
    arguments = [rows[:, 1:].astype(np.float32), rows[:, 0].astype(np.int64)]
    np.savetxt(f"{model}.python", score(*arguments[: score.__code__.co_argcount]))

    if model.endswith(".json") and not glob.glob(f"{model}.fold*"):
        score.__globals__["booster"].dump_model(f"{model}.dump")

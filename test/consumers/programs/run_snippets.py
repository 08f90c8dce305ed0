"""Runs each Python snippet in the working folder on its inputs, and writes what it answers."""

import glob
import runpy

import numpy as np
import onnx
import onnxruntime

for path in glob.glob("*.snippet.py"):
    model = path.removesuffix(".snippet.py")
    if model.endswith(".onnx"):
        onnx.checker.check_model(model, full_check=True)
    score = runpy.run_path(path)["score"]
    rows = np.loadtxt(f"{model}.inputs", dtype=str)
    arguments = [rows[:, 1:].astype(np.float32), rows[:, 0].astype(np.int64)]
    np.savetxt(f"{model}.python", score(*arguments[: score.__code__.co_argcount]))

    if model == "classes_bdt.py":
        np.savetxt(f"{model}.discriminant", runpy.run_path(model)["discriminant"](score(arguments[0])))

    if folds := len(glob.glob(f"{model}.fold*.onnx")):
        sessions = [onnxruntime.InferenceSession(f"{model}.fold{fold}.onnx") for fold in range(folds)]
        scores = np.array([session.run(None, {"input": arguments[0]})[0] for session in sessions])
        scores = scores[..., 1] if scores.shape[-1] == 2 else scores
        np.savetxt(f"{model}.floats", scores[arguments[1] % folds, np.arange(len(rows))])

    if model.endswith(".json") and not glob.glob(f"{model}.fold*"):
        score.__globals__["booster"].dump_model(f"{model}.dump")

"""Prints, for each consumer, which of the events on standard input pass the model's cut named tight."""

import runpy
import sys

import numpy as np
import onnxruntime
import xgboost

x = np.loadtxt(sys.stdin, dtype=np.float32)
module = runpy.run_path("model.py")
session = onnxruntime.InferenceSession("model.onnx")
booster = xgboost.Booster(model_file="model.json")

for scores, cut in [
    (module["predict"](x), module["CUT_tight"]),
    (session.run(None, {"input": x})[0][:, -1], session.get_modelmeta().custom_metadata_map["cut_tight"]),
    (booster.inplace_predict(x), booster.attr("cut_tight")),
]:
    print("".join(str(int(score >= float(cut))) for score in scores))

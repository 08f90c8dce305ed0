"""The expected significance and limit of a workspace, by the fewest fits that pyhf needs, with each of its minimisers."""

import json

import numpy as np
import pyhf
from scipy.optimize import brentq
from scipy.stats import norm

import bench

with open(bench.given["workspace"]) as file:
    model = pyhf.Workspace(json.load(file)).model()


def root_q(true, tested):
    """An Asimov data set's best fit is known, which saves the free fit that pyhf's own tests would make."""
    best = model.config.suggested_init()
    best[model.config.poi_index] = true
    data = model.expected_data(best)
    _, held = pyhf.infer.mle.fixed_poi_fit(tested, data, model, return_fitted_val=True)
    return np.sqrt(held - pyhf.infer.mle.twice_nll(best, data, model)[0])


def sensitivity():
    return root_q(1, 0), brentq(lambda mu: root_q(0, mu) - norm.ppf(0.975), 0.1, 2, rtol=1e-3)


for optimizer in ["scipy", "minuit"]:
    pyhf.set_backend("numpy", optimizer)
    seconds, (significance, limit) = bench.timed(sensitivity)
    bench.report(f"pyhf, {optimizer}", seconds, note=f"Z {significance:.4f}, limit {limit:.4f}")

"""Validates each workspace that is named, and prints what pyhf expects of it."""

import json
import sys

import numpy as np
import pyhf
from scipy.optimize import brentq

pyhf.set_backend("numpy", pyhf.optimize.scipy_optimizer(tolerance=1e-9))


def expected(path, guesses):
    with open(path) as file:
        workspace = pyhf.Workspace(json.load(file), validate=True)
    model = workspace.model()
    assert model.config.poi_name == "mu"
    start, bounds, fixed = model.config.suggested_init(), model.config.suggested_bounds(), model.config.suggested_fixed()
    with_signal = model.expected_data(start)
    significance = np.sqrt(pyhf.infer.test_statistics.q0(0, with_signal, model, start, bounds, fixed))

    data = workspace.data(model)
    highest = bounds[model.config.poi_index][1]

    def limit(place):
        def excess(mu):
            band = pyhf.infer.hypotest(mu, data, model, return_expected_set=True)[1]
            return np.log(max(float(band[place]), 1e-300) / 0.05)

        # The caller's figure only brackets the search.
        guess = guesses[place]
        return brentq(excess, 0.9 * guess, min(1.1 * guess, highest), rtol=2e-4)

    return {"significance": float(significance), "limits": {place: limit(place) for place in guesses}}


cases = json.load(sys.stdin)
print(json.dumps([expected(path, {int(at): guess for at, guess in guesses.items()}) for path, guesses in cases]))

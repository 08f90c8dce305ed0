"""The same finely binned fit and sWeights with SciPy, which is given a start near the truth."""

import numpy as np
from scipy.optimize import minimize

import bench

given = bench.given
masses = np.fromfile(given["path"], np.float32)


def sweights():
    counts, edges = np.histogram(masses, given["cells"], (given["low"], given["high"]))
    centres = (edges[1:] + edges[:-1]) / 2

    def densities(at, mass):
        def shapes(x):
            z = ((x - given["mean"]) / given["width"] - at[2]) / np.exp(at[3])
            return np.array([np.exp(-z * z / 2), np.exp(at[4] * (x - given["mean"]))])

        return shapes(mass) / shapes(centres).sum(1, keepdims=True)

    def loss(at):
        expected = np.exp(at[:2]) @ densities(at, centres)
        return expected.sum() - counts @ np.log(expected) / len(masses)

    best = minimize(loss, [np.log(0.15), np.log(0.85), 0.2, 0.2, 0], method="BFGS").x
    yields, cells = len(masses) * np.exp(best[:2]), densities(best, centres)
    covariance = np.linalg.inv((cells * counts / (yields @ cells) ** 2) @ cells.T)
    own = densities(best, masses)
    return (covariance[0] @ own / (yields @ own)).sum()


seconds, total = bench.timed(sweights)
bench.report("SciPy", seconds, note=f"sum {total:.0f}")

"""Correlations, and the bootstrapped ranking against probes, as fast as NumPy and SciPy do them."""

import bench
import numpy as np
import script

columns, y = script.read()


def mean_magnitude(matrix):
    return f"mean |r| {np.abs(matrix).mean():.6f}"


def gains(cells):
    import scipy.special

    shares = cells / cells.sum(-2, keepdims=True) / 2
    return scipy.special.rel_entr(shares, shares.sum(-1, keepdims=True) / 2).sum((-1, -2)) / np.log(2)


def rank(bins=32, bootstraps=100, probes=100):
    """Takes our short cuts too: edges from a sample, and probes and resamples drawn from the histograms."""
    random = np.random.default_rng(1)
    signal = int(y.sum())
    kept = 0
    for values in columns:
        edges = np.unique(np.quantile(values[::8], np.linspace(0, 1, bins + 1)[1:-1]))
        cells = np.bincount(2 * np.searchsorted(edges, values, "right") + y, minlength=2 * len(edges) + 2)
        cells = cells.reshape(-1, 2)
        cells = cells[cells.sum(1) > 0]
        shuffled = random.multivariate_hypergeometric(cells.sum(1), signal, probes)
        every = np.concatenate([cells[None], np.stack([cells.sum(1) - shuffled, shuffled], -1)])
        medians = np.median(gains(random.poisson(every, (bootstraps, *every.shape))), 0)
        kept += medians[0] > medians[1:].mean() + 3 * medians[1:].std(ddof=1)
    return kept


work = bench.given["work"]
if work == "pearson":
    matrix = script.part("alone", lambda: np.corrcoef(columns))
    script.finish("NumPy", note=mean_magnitude(matrix))
elif work == "spearman":
    import scipy.stats

    result = script.part("alone", lambda: scipy.stats.spearmanr(columns, axis=1))
    script.finish("SciPy", note=mean_magnitude(result.statistic))
else:
    script.finish("NumPy histograms", note=f"{script.part('alone', rank)} kept")

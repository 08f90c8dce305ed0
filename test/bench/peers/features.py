"""Correlations, and the bootstrapped ranking against probes, as fast as NumPy and SciPy do them."""

import bench
import numpy as np
import scipy.special
import scipy.stats

table = bench.load(bench.given["folder"])
columns = np.ascontiguousarray(table.x.T)


def mean_magnitude(matrix):
    return f"mean |r| {np.abs(matrix).mean():.6f}"


def gains(cells):
    shares = cells / cells.sum(-2, keepdims=True) / 2
    return scipy.special.rel_entr(shares, shares.sum(-1, keepdims=True) / 2).sum((-1, -2)) / np.log(2)


def rank(bins=32, bootstraps=100, probes=100):
    """Takes our short cuts too: edges from a sample, and probes and resamples drawn from the histograms."""
    random = np.random.default_rng(1)
    signal = int(table.y.sum())
    kept = 0
    for values in columns:
        edges = np.unique(np.quantile(values[::8], np.linspace(0, 1, bins + 1)[1:-1]))
        cells = np.bincount(2 * np.searchsorted(edges, values, "right") + table.y, minlength=2 * len(edges) + 2)
        cells = cells.reshape(-1, 2)
        cells = cells[cells.sum(1) > 0]
        shuffled = random.multivariate_hypergeometric(cells.sum(1), signal, probes)
        every = np.concatenate([cells[None], np.stack([cells.sum(1) - shuffled, shuffled], -1)])
        medians = np.median(gains(random.poisson(every, (bootstraps, *every.shape))), 0)
        kept += medians[0] > medians[1:].mean() + 3 * medians[1:].std(ddof=1)
    return kept


work = bench.given["work"]
if work == "pearson":
    seconds, matrix = bench.timed(lambda: np.corrcoef(columns))
    bench.report("NumPy", seconds, note=mean_magnitude(matrix))
elif work == "spearman":
    seconds, result = bench.timed(lambda: scipy.stats.spearmanr(columns, axis=1))
    bench.report("SciPy", seconds, note=mean_magnitude(result.statistic))
elif work == "rank":
    seconds, kept = bench.timed(rank)
    bench.report("NumPy histograms", seconds, note=f"{kept} kept")
else:
    import lightgbm

    settings = dict(objective="binary", max_depth=6, num_leaves=64, num_threads=bench.threads, verbose=-1)
    seconds, _ = bench.timed(lambda: lightgbm.train(settings, lightgbm.Dataset(table.x, table.y), 100))
    bench.report("five LightGBM fits", 5 * seconds, note="one fit of 100 trees of depth 6, times five")

def _table(dtype, text):
    return np.frombuffer(base64.b64decode(text), dtype)


def _sigmoid(margin):
    return 1 / (1 + np.exp(-np.maximum(margin, -700)))


def _along(x, starts, knots, heights):
    curves = [slice(begin, end) for begin, end in zip(starts, starts[1:])]
    found = np.column_stack([np.interp(column, knots[at], heights[at]) for column, at in zip(x.T, curves)])
    return np.where(np.isnan(x), np.nan, found)


def _goes_low(values, threshold, missing_goes_low):
    return np.where(np.isnan(values), missing_goes_low != 0, values < threshold)


def _blocks(x, points):
    """Yields a few events at a time, with their squared distances to every point."""
    norms = (points**2).sum(axis=1)
    size = max(1, 2**22 // max(1, len(points)))
    for begin in range(0, len(x), size):
        block = x[begin : begin + size].astype(np.float64)
        yield block, (block**2).sum(axis=1)[:, None] + norms - 2 * block @ points.T


# Steps, each of which gives new float32 inputs.


def _mark_missing(x, features, sentinels):
    x = x.copy()
    for feature, sentinel in zip(features, sentinels):
        x[x[:, feature] == sentinel, feature] = np.nan
    return x


def _impute(x, fill, flagged):
    absent = ~np.isfinite(x)
    return np.hstack([np.where(absent, fill, x), absent[:, flagged]]).astype(np.float32)


def _standardise(x, mean, factor, limit):
    return np.clip((x - mean) * factor, -limit, limit).astype(np.float32)


def _gaussianise(x, starts, knots, heights):
    return _along(x, starts, knots, heights).astype(np.float32)


def _project(x, matrix):
    return (x @ matrix.reshape(-1, x.shape[1]).T).astype(np.float32)


def _layer(x, weights, biases):
    return (x.astype(np.float64) @ weights.reshape(-1, len(biases)) + biases).astype(np.float32)


def _apply_relu(x):
    return np.maximum(x, 0)


def _apply_silu(x):
    return x * (1 + np.tanh(x / 2)) / 2


def _apply_tanh(x):
    return np.tanh(x)


# Predictors, each of which gives the log-odds of signal.


def _trees(x, intercept, sums_to_score, roots, feature, threshold, missing_goes_low, low, value):
    sums = np.full(len(x), intercept, np.float64)
    for root in roots:
        rows, nodes = np.arange(len(x)), np.full(len(x), root)
        while len(rows):
            at_leaf = feature[nodes] < 0
            if at_leaf.any():
                sums[rows[at_leaf]] += value[nodes[at_leaf]]
                rows, nodes = rows[~at_leaf], nodes[~at_leaf]
            nodes = low[nodes] + ~_goes_low(x[rows, feature[nodes]], threshold[nodes], missing_goes_low[nodes])
    return np.log(sums / (1 - sums)) if sums_to_score else sums


def _linear(x, intercept, coefficients):
    return intercept + x @ coefficients


def _kernel(x, intercept, gamma, points, coefficients):
    points = points.reshape(-1, x.shape[1]).astype(np.float64)
    return intercept + np.concatenate([np.exp(-gamma * squares) @ coefficients for _, squares in _blocks(x, points)])


def _neighbours(x, k, prior, points, votes):
    points = points.reshape(-1, x.shape[1]).astype(np.float64)
    margins = []
    for block, rough in _blocks(x, points):
        # Those that rounding could put among the nearest are measured again, and ties go to the earlier point.
        reach = np.partition(rough, k - 1, axis=1)[:, k - 1]
        for event, row, limit in zip(block, rough, reach + 1e-9 * (1 + np.abs(reach))):
            near = np.flatnonzero(row <= limit)
            squares = ((points[near] - event) ** 2).sum(axis=1)
            order = np.argsort(squares, kind="stable")[:k]
            faded = votes[near[order]] * np.exp(-squares[order] / (squares[order[-1]] or 1))
            margins.append(np.log((prior + faded[faded > 0].sum()) / (prior - faded[faded < 0].sum())))
    return np.array(margins)


def _densities(x, intercept, missing, starts, knots, heights):
    return intercept + np.where(np.isnan(x), missing, _along(x, starts, knots, heights)).sum(axis=1)


def _boxes(x, margins, starts, feature, threshold, missing_goes_low, passes_low):
    found = np.full(len(x), margins[-1])
    for box in reversed(range(len(margins) - 1)):
        at = slice(starts[box], starts[box + 1])
        passes = _goes_low(x[:, feature[at]], threshold[at], missing_goes_low[at]) == (passes_low[at] != 0)
        found[passes.all(axis=1)] = margins[box]
    return found


# Ensembles.


def _pick(x, positions):
    return x[:, positions]


def _combine_margins(intercept, weights, margins):
    return intercept + weights @ np.array(margins)


def _combine_scores(intercept, weights, margins):
    margins = np.array(margins)
    return intercept + np.log((weights @ _sigmoid(margins)) / (weights @ _sigmoid(-margins)))


def _category(x, feature, values):
    matches = x[:, feature, None] == values
    return np.where(matches.any(axis=1), matches.argmax(axis=1), len(values))


def _routed(x, event, routes, members):
    margins = np.empty(len(x))
    for route, member in enumerate(members):
        rows = routes == route
        if rows.any():
            margins[rows] = member(x[rows], None if event is None else event[rows])
    return margins

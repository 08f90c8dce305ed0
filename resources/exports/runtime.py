def _table(dtype, text):
    return np.frombuffer(base64.b64decode(text), dtype)


def _sigmoid(margin):
    return 1 / (1 + np.exp(-np.maximum(margin, -700)))


def _softmax(logits):
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def _identity(values):
    return values


def _capped(logarithms, cap):
    return np.minimum(np.exp(np.minimum(logarithms, 700)), cap)


def _sorted(quantiles):
    return np.sort(quantiles)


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


# Predictors, each of which gives the log-odds of signal, a logit for each class, or values. Several outputs are [N, K].


def _several(outputs):
    return np.column_stack(outputs)


def _as_outputs(x):
    return x.astype(np.float64)


def _logarithms(shares):
    return np.log(_several(shares))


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


def _faded(x, k, points, votes):
    """Yields each event's k nearest points, and their votes faded by their distances."""
    points = points.reshape(-1, x.shape[1]).astype(np.float64)
    for block, rough in _blocks(x, points):
        # Those that rounding could put among the nearest are measured again, and ties go to the earlier point.
        reach = np.partition(rough, k - 1, axis=1)[:, k - 1]
        for event, row, limit in zip(block, rough, reach + 1e-9 * (1 + np.abs(reach))):
            near = np.flatnonzero(row <= limit)
            squares = ((points[near] - event) ** 2).sum(axis=1)
            order = np.argsort(squares, kind="stable")[:k]
            yield near[order], votes[near[order]] * np.exp(-squares[order] / (squares[order[-1]] or 1))


def _neighbours(x, k, prior, points, votes):
    return np.log([(prior + own[own > 0].sum()) / (prior - own[own < 0].sum()) for _, own in _faded(x, k, points, votes)])


def _neighbour_mean(x, k, points, weights, values, intercept):
    return intercept + np.array([own @ values[near] / own.sum() for near, own in _faded(x, k, points, weights)])


def _neighbour_quantiles(x, k, points, weights, values, levels, intercepts):
    found = []
    for near, own in _faded(x, k, points, weights):
        order = np.argsort(values[near], kind="stable")
        places = np.searchsorted(np.cumsum(own[order])[:-1], levels * np.cumsum(own)[-1])
        found.append(values[near[order[places]]])
    return np.array(found, np.float64) + intercepts


def _neighbour_quantile(x, k, points, weights, values, level, intercept):
    return _neighbour_quantiles(x, k, points, weights, values, np.array([level]), intercept)[:, 0]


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


def _combine_outputs(intercepts, weights, members):
    return intercepts + np.tensordot(weights, members, 1)


def _combine_probabilities(intercepts, weights, members):
    return intercepts + np.log(1e-300 + np.tensordot(weights, _softmax(np.array(members)), 1))


def _against_rest(intercepts, weights, margins):
    return -np.logaddexp(0, -(intercepts + weights * _several(margins)))


def _category(x, feature, values):
    matches = x[:, feature, None] == values
    return np.where(matches.any(axis=1), matches.argmax(axis=1), len(values))


def _routed(x, event, routes, members):
    margins = None
    for route, member in enumerate(members):
        rows = routes == route
        if rows.any():
            own = member(x[rows], None if event is None else event[rows])
            if margins is None:
                margins = np.empty((len(x), *own.shape[1:]))
            margins[rows] = own
    return margins

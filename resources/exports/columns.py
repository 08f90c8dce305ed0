def _rows_of(columns):
    """The features, whether each row is scored, and its event ID."""
    # A list may mix None with integers that a float would round.
    given = [columns[name] for name in COLUMNS]
    arrays = [np.array(it, object) if isinstance(it, (list, tuple)) else np.asanyarray(it) for it in given]
    for name, values in zip(COLUMNS, arrays):
        if values.ndim != 1 or len(values) != len(arrays[0]):
            raise ValueError(f"The column {name} must have one value for each event, not the shape {values.shape}")
    count = len(arrays[0])
    x, scored, event = np.empty((count, len(FEATURES)), np.float32), np.empty(count, bool), np.empty(count, np.int64)
    # Every step's values are held at once, so a few thousand events are taken at a time.
    for begin in range(0, count, 8192):
        rows = slice(begin, begin + 8192)
        with np.errstate(all="ignore"):
            features, scored[rows], high, low = _compute([values[rows] for values in arrays])
            event[rows] = (np.asarray(high, np.int64) << 32) + np.asarray(low, np.int64)
        for index, values in enumerate(features):
            x[rows, index] = values
    return x, scored, event


def _numbers(values):
    return np.ma.filled(values.astype(np.float64), np.nan)


def _texts(values):
    texts = [it.decode() if isinstance(it, bytes) else it for it in values.tolist()]
    if any(isinstance(it, (int, float)) and it == it for it in texts):
        raise TypeError("A column of text holds numbers. Read it as text.")
    return np.array([it if isinstance(it, str) else None for it in texts], object)


# An integer of 64 bits is held in two doubles, as high * 2**32 + low.


def _exactly(values):
    if values.dtype == object:
        return np.where(np.equal(values, None), np.nan, values)
    return values if values.dtype.kind in "iu" and values.itemsize == 8 else _numbers(values)


def _high_limb(values):
    return _numbers(_exactly(values) // 2**32)


def _low_limb(values):
    return _numbers(_exactly(values) % 2**32)


def _bitwise_and(a, b):
    return np.where(np.isnan(a + b), np.nan, np.asarray(a).astype(np.int64) & np.asarray(b).astype(np.int64))


def _absent(texts):
    return np.equal(texts, None)


_contains = np.vectorize(lambda text, part: (part or "") in (text or ""), [bool])
_bytes = np.vectorize(lambda text: len((text or "").encode()), [float])
_erf = np.vectorize(math.erf, [float])
_erfc = np.vectorize(math.erfc, [float])

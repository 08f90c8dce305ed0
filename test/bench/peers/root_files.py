"""Writes a generated table as ROOT files, or times uproot's reading of them."""

import os
from concurrent.futures import ThreadPoolExecutor

import awkward as ak
import bench
import numpy as np
import uproot

given = bench.given
paths = given["paths"]


def flat(x):
    return {f"x{index}": column.copy() for index, column in enumerate(x.T)}


def like_nanoaod(x):
    """Collections whose floats keep ten bits of mantissa, beside small integers and trigger bits."""
    random = np.random.default_rng(len(x))
    branches = {f"HLT_{index}": random.random(len(x)) < 0.3 / (1 + index) for index in range(40)}
    for name, mean in [("Muon", 1.2), ("Electron", 0.8), ("Photon", 1.5), ("Jet", 5)]:
        counts = random.poisson(mean, len(x))
        members = {key: random.choice(column, counts.sum()) for key, column in flat(x[:, :8]).items()}
        members = {key: (column.view(np.uint32) & 0xFFFFE000).view(np.float32) for key, column in members.items()}
        members["charge"] = random.choice(np.int32([-1, 1]), counts.sum())
        members["tight"] = random.random(counts.sum()) < 0.6
        branches[name] = ak.unflatten(ak.zip(members), counts)
    return {**branches, **flat(x[:, -4:])}


def write(path, x):
    compression = getattr(uproot, given["compression"])(given["level"])
    branches = like_nanoaod if given.get("jagged") else flat
    with uproot.recreate(f"{path}.partial", compression=compression) as file:
        make = file.mkrntuple if given.get("ntuple") else file.mktree
        events = make("events", {name: ak.type(values).content for name, values in branches(x[:1000]).items()})
        for start in range(0, len(x), given["basket"]):
            events.extend(branches(x[start : start + given["basket"]]))
    os.replace(f"{path}.partial", path)


def read(**options):
    trees = []
    for path in paths:
        with uproot.open(path, array_cache=None) as file:
            trees.append(file["events"].arrays(**options))
    return trees


def store(trees, target):
    """By column and uncompressed, as ours are."""
    with open(target, "wb") as file:
        for tree in trees:
            for column in (tree if isinstance(tree, dict) else ak.to_buffers(tree)[2]).values():
                file.write(column)


if "table" in given:
    for path, x in zip(paths, np.array_split(bench.load(given["table"]).x, len(paths))):
        write(path, x)
else:
    threaded = {"decompression_executor": ThreadPoolExecutor(bench.threads)}
    peers = {"uproot": {}, "uproot with threads": threaded}
    if not given.get("jagged") and not given.get("ntuple"):
        peers["uproot with threads, to NumPy"] = {**threaded, "library": "np"}
    for name, options in peers.items():
        bench.report_opening(name, lambda: read(**options), store, paths[0])

"""Writes a labelled ROOT file of events with eight objects: two leptons, five jets and a missing momentum."""

import os

import bench
import numpy as np
import uproot

path, count = bench.given["path"], bench.given["events"]
random = np.random.default_rng(1)
signal = random.random(count) < 0.5
columns = {}
for name in ["lep1", "lep2", "jet1", "jet2", "jet3", "jet4", "jet5", "met"]:
    columns[f"{name}_pt"] = 20 + random.exponential(np.where(signal, 33, 30))
    columns[f"{name}_eta"] = random.normal(0, 1.2, count)
    columns[f"{name}_phi"] = random.uniform(-np.pi, np.pi, count)
del columns["met_eta"]

# In some of the signal two pairs come from resonances, two jets lie far apart, and the missing momentum follows a lepton.
for first, second, mass in [("lep1", "lep2", 91), ("jet1", "jet2", 125)]:
    (pt1, eta1, phi1), (pt2, eta2, phi2) = ([columns[f"{own}_{part}"] for part in ("pt", "eta", "phi")] for own in (first, second))
    wanted = random.normal(mass, 0.1 * mass, count) ** 2 / (2 * pt1 * (np.cosh(eta1 - eta2) - np.cos(phi1 - phi2)))
    np.copyto(pt2, wanted, where=signal & (random.random(count) < 0.7) & (wanted > 20) & (wanted < 120))
np.copyto(columns["jet4_eta"], -np.sign(columns["jet3_eta"]) * abs(columns["jet4_eta"]), where=signal & (random.random(count) < 0.4))
beside = (columns["lep1_phi"] + random.normal(0, 0.6, count) + np.pi) % (2 * np.pi) - np.pi
np.copyto(columns["met_phi"], beside, where=signal & (random.random(count) < 0.4))

columns = {**{name: values.astype("float32") for name, values in columns.items()}, "label": signal.astype("int32")}
partial = f"{path}.{os.getpid()}.partial"
with uproot.recreate(partial, compression=uproot.ZSTD(1)) as file:
    events = file.mktree("events", {name: values.dtype for name, values in columns.items()})
    for start in range(0, count, 100_000):
        events.extend({name: values[start : start + 100_000] for name, values in columns.items()})
os.replace(partial, path)

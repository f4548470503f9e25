"""Times vectorised accept-reject sampling of the jobs in a JSON list, in seconds a draw."""

import json
import sys

import numpy as np
from timing import seconds

BATCH, COUNT = 8192, 100_000
g = np.random.Generator(np.random.SFC64(1))
PROPOSALS = {  # a batch of draws, and their density
    "laplace": (lambda: g.laplace(size=BATCH), lambda x: np.exp(-abs(x)) / 2),
    "exponential": (lambda: g.exponential(2.5, BATCH), lambda x: 0.4 * np.exp(-0.4 * x)),
    "uniform": (lambda: g.random(BATCH), lambda x: 1),
    "normal": (lambda: g.normal(0, 2, BATCH), lambda x: np.exp(x * x / -8) / np.sqrt(8 * np.pi)),
}


def sample(target, propose, density, bound):
    kept, count = [], 0
    while count < COUNT:
        x = propose()
        kept.append(x.compress(g.random(BATCH) * (bound * density(x)) < target(x)))
        count += len(kept[-1])
    return np.concatenate(kept)[:COUNT]


figures = {}
for job in json.loads(sys.argv[1]):
    target = eval("lambda x: " + job["Formula"].replace("^", "**"), vars(np).copy())
    figures[job["Formula"]] = seconds(lambda: sample(target, *PROPOSALS[job["Proposal"]], job["Bound"])) / COUNT
json.dump(figures, sys.stdout)

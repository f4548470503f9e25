"""Sample the wedge or the normal with emcee, all walkers in one NumPy call: TARGET DRAWS.csv.

Prints the CPU seconds of burn-in and sampling, starting Python left out.
"""
import json
import sys
import time

import emcee
import numpy as np


def wedge(p):
    x, y = p.T
    return np.where((0 < x) & (x < y), np.log(np.abs(x)) - y, -np.inf)


def normal(p):
    return -(p[:, 0] ** 2 + ((p[:, 1:] - 0.9 * p[:, :-1]) ** 2).sum(axis=1) / 0.19) / 2


name, draws_path = sys.argv[1:]
density, dim, steps = {"wedge": (wedge, 2, 4000), "normal": (normal, 10, 10000)}[name]
walkers, thin = 64, 5
np.random.seed(1)
began = time.process_time()
sampler = emcee.EnsembleSampler(walkers, dim, density, vectorize=True)
sampler.run_mcmc(np.sort(np.random.uniform(0, 2, (walkers, dim))), steps)
seconds = time.process_time() - began

kept = sampler.get_chain(discard=steps // 10, thin=thin).transpose(1, 0, 2)
table = np.column_stack([np.repeat(np.arange(walkers) + 1, kept.shape[1]), kept.reshape(-1, dim)])
header = ",".join([".chain", *(f"v{i}" for i in range(dim))])
np.savetxt(draws_path, table, delimiter=",", header=header, comments="")
print(json.dumps({"seconds": seconds}))

"""The peers of the markov suite: markov.py WORK [ARGUMENT...] prints a JSON object of figures."""

import json
import sys
import time

import numpy as np

from timing import seconds


def load(path):
    """A square matrix of float64s, row by row."""
    values = np.fromfile(path)
    return values.reshape(round(len(values) ** 0.5), -1)


def gth(path):
    from quantecon import gth_solve

    p = load(path)
    gth_solve(np.eye(2))  # compiles
    return {"seconds": seconds(lambda: gth_solve(p))}


def lapack(path):
    p = load(path)
    a, b = p.T - np.eye(len(p)), np.zeros(len(p))
    a[-1], b[-1] = 1, 1
    return {"seconds": seconds(lambda: np.linalg.solve(a, b))}


def power(p):
    transposed, x = p.T.tocsr(), np.full(p.shape[0], 1 / p.shape[0])
    while True:
        x, last = transposed @ x, x
        if np.abs(x - last).sum() < 1e-10:
            return x


def direct(p):
    from scipy.sparse import identity
    from scipy.sparse.linalg import spsolve

    a = (identity(p.shape[0]) - p.T).tocsc()
    x = np.append(1, spsolve(a[1:, 1:], -a[1:, 0].toarray().ravel()))
    return x / x.sum()


def sparse(path, method):
    """Reading and solving, without the time that Python takes to start."""
    import scipy.io
    import scipy.io._fast_matrix_market as reader
    import scipy.sparse.linalg

    reader.PARALLELISM = 1
    began = time.process_time()
    {"power": power, "direct": direct}[method](scipy.io.mmread(path))
    return {"seconds": time.process_time() - began}


def paths(path, steps):
    import quantecon
    from deeptime.markov import TransitionCountEstimator
    from deeptime.markov.msm import MarkovStateModel
    from deeptime.markov.tools.estimation import transition_matrix

    p, steps = load(path), int(steps)
    chain, model = quantecon.MarkovChain(p), MarkovStateModel(p)
    quantecon.markov.estimate_mc(chain.simulate_indices(100 * len(p), init=0))  # compiles
    states = chain.simulate_indices(steps, init=0)
    narrow = states.astype(np.int32)
    return {
        "simulate QuantEcon": seconds(lambda: chain.simulate_indices(steps, init=0)),
        "simulate deeptime": seconds(lambda: model.simulate(steps, start=0)),
        "fit QuantEcon": seconds(lambda: quantecon.markov.estimate_mc(states)),
        "fit deeptime": seconds(lambda: transition_matrix(TransitionCountEstimator.count("sliding", [narrow], 1))),
    }


def table(path):
    """Reading, ordering and counting, without the time that Python takes to start."""
    import pandas

    began = time.process_time()
    rows = pandas.read_csv(path).sort_values(["path", "step"])
    rows["next"] = rows.groupby("path").state.shift(-1)
    rows.groupby("state").next.value_counts(normalize=True)
    return {"seconds": time.process_time() - began}


print(json.dumps({"table": table, "gth": gth, "lapack": lapack, "sparse": sparse, "paths": paths}[sys.argv[1]](*sys.argv[2:])))

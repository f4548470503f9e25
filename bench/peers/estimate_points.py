"""Seconds a point for plain and importance sampling, with the sums that an error needs."""

import json

import numba
import numpy as np
from timing import seconds

N, CHUNK = 1 << 21, 1 << 14  # chunks stay in the cache


def disc(r):
    x, y = r.uniform(-1, 1, (2, CHUNK))
    return np.count_nonzero(x * x + y * y < 1)


def payoff(r):
    y = np.maximum(100 * np.exp(0.2 * r.standard_normal(CHUNK)) - 110, 0)
    return y.sum(), y @ y


def tail(r):
    z = r.standard_normal(CHUNK) + 5
    y = np.exp(12.5 - 5 * z) * (z > 5)
    return y.sum(), y @ y


def disc_loop(r):
    hits = 0
    for _ in range(N):
        x, y = 2 * r.random() - 1, 2 * r.random() - 1
        hits += x * x + y * y < 1
    return hits


def payoff_loop(r):
    total = squares = 0.0
    for _ in range(N):
        y = max(100 * np.exp(0.2 * r.standard_normal()) - 110, 0.0)
        total, squares = total + y, squares + y * y
    return total, squares


def tail_loop(r):
    total = squares = 0.0
    for _ in range(N):
        z = r.standard_normal() + 5
        y = np.exp(12.5 - 5 * z) * (z > 5)
        total, squares = total + y, squares + y * y
    return total, squares


generator, times = np.random.Generator(np.random.SFC64(1)), {}
for name, chunk, loop in (
    ("plain_disc", disc, disc_loop),
    ("plain_payoff", payoff, payoff_loop),
    ("importance_tail", tail, tail_loop),
):
    loop = numba.njit(loop, fastmath=True)
    loop(generator)
    times[name + ": NumPy"] = seconds(lambda: [chunk(generator) for _ in range(N // CHUNK)]) / N
    times[name + ": Numba"] = seconds(lambda: loop(generator)) / N
print(json.dumps(times))

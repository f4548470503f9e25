"""Times NumPy and MKL with their quickest generators and methods: SIZE ROW..."""

import json
import sys
import time

import mkl_random
import numpy as np
from timing import seconds

N = int(sys.argv[1])
REPEATS = max(1, 1000 // N)
SHARES = [0.1, 0.2, 0.3, 0.4]
WEIGHTS = np.arange(1.0, 1001) / 500500
MEAN = np.zeros(10)
FACTOR = np.linalg.cholesky(0.5 + 0.5 * np.eye(10))
NORMAL = ["ICDF", "BoxMuller", "BoxMuller2"]
POISSON = ["POISNORM", "PTPE"]


def same(name, *parameters, methods=None, dim=1):
    """A row that both libraries spell alike."""
    size = N // dim
    options = [{"method": m} for m in methods] if methods else [{}]
    return (
        lambda g: getattr(g, name)(*parameters, size=size),
        [lambda g, o=o: getattr(g, name)(*parameters, size=size, **o) for o in options],
    )


def numpy_only(row):
    """For a method of mkl_random that is slower than NumPy's, and so would only flatter Carlo."""
    return row[0], []


ROWS = {
    "uniform": (lambda g: g.random(N), [lambda g: g.random_sample(N)]),
    "normal": same("standard_normal", methods=NORMAL),
    "exponential": same("standard_exponential"),
    "gamma(2.5)": same("standard_gamma", 2.5),
    "beta(2, 5)": same("beta", 2, 5),
    "t(5)": same("standard_t", 5),
    "Poisson(2)": same("poisson", 2, methods=POISSON),
    "Poisson(500)": same("poisson", 500, methods=POISSON),
    "binomial(1000, 0.3)": same("binomial", 1000, 0.3),
    "categorical, 1,000 weights": (lambda g: g.choice(1000, N, p=WEIGHTS), [lambda g: g.choice(1000, N, p=WEIGHTS)]),
    "10-d normal, a coordinate": (
        lambda g: g.standard_normal((N // 10, 10)) @ FACTOR.T,
        [lambda g, m=m: g.multinormal_cholesky(MEAN, FACTOR, N // 10, method=m) for m in NORMAL],
    ),
    "gamma(2.7)": same("standard_gamma", 2.7),
    "beta(2.2, 5.3)": same("beta", 2.2, 5.3),
    "gamma(0.3)": same("standard_gamma", 0.3),
    "beta(0.5, 0.5)": same("beta", 0.5, 0.5),
    "lognormal": same("lognormal", 0, 1, methods=["ICDF", "BoxMuller"]),
    "Weibull(1.5)": same("weibull", 1.5),
    "Cauchy": same("standard_cauchy"),
    "von Mises(2)": same("vonmises", 0, 2),
    "inverse Gaussian(1, 2)": same("wald", 1, 2),
    "geometric(0.2)": same("geometric", 0.2),
    "Poisson(1e9)": same("poisson", 1e9, methods=["PTPE"]),
    "binomial(1e9, 0.4)": same("binomial", 10**9, 0.4),
    "negative binomial(5, 1/3)": same("negative_binomial", 5, 1 / 3),
    "negative binomial(2, 1e-5)": same("negative_binomial", 2, 1e-5),
    "negative binomial(0.05, 5e-5)": numpy_only(same("negative_binomial", 0.05, 5e-5)),
    "Dirichlet of 1,000, a coordinate": same("dirichlet", np.linspace(0.5, 5, 1000), dim=1000),
    "multinomial(20) of 4, a count": numpy_only(same("multinomial", 20, SHARES, dim=4)),
    "multinomial(1e5) of 4, a count": numpy_only(same("multinomial", 10**5, SHARES, dim=4)),
    "hypergeometric(100, 500, 700)": same("hypergeometric", 500, 700, 100),
}


def repeat(work):
    for _ in range(REPEATS):
        work()


def once(work):
    began = time.perf_counter()
    repeat(work)
    return time.perf_counter() - began


def best(generators, ways):
    works = [lambda g=g, way=way: way(g) for g in generators for way in ways]
    quickest = min(works, key=lambda work: min(once(work), once(work)))
    return seconds(lambda: repeat(quickest)) / (N * REPEATS) * 1e9


numpy = [np.random.Generator(bits(1)) for bits in (np.random.PCG64, np.random.SFC64)]
mkl = [mkl_random.RandomState(1, brng=name) for name in ("SFMT19937", "MT19937", "MT2203", "MCG31", "MCG59", "PHILOX4X32X10")]
figures = {}
for row in sys.argv[2:]:
    figures["NumPy " + row] = best(numpy, [ROWS[row][0]])
    if ROWS[row][1]:
        figures["MKL " + row] = best(mkl, ROWS[row][1])
json.dump(figures, sys.stdout)

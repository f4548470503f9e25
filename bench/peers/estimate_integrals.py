"""Seconds to a relative error, by SciPy's qmc_quad and by GSL's VEGAS on a compiled integrand.

Each doubles its points until its own error is small enough, and only that last run counts. Past
2^19 points the time is extrapolated: for SciPy as if its error fell as 1/n, for VEGAS as 1/sqrt(n).
Infinite ranges are mapped to the unit cube for both. Compilation is left out.
"""

import ctypes as c
import json
import sys
import time

import numba
import numpy as np
from scipy import integrate, stats

cases, goal = json.loads(sys.argv[1]), float(sys.argv[2])
np.seterr(all="ignore")
c.CDLL(sys.prefix + "/lib/libgslcblas.so", c.RTLD_GLOBAL)
gsl = c.CDLL(sys.prefix + "/lib/libgsl.so")
gsl.gsl_rng_alloc.restype = gsl.gsl_monte_vegas_alloc.restype = c.c_void_p


def on_unit_cube(case):
    lines = ["def f(u):", " w = 1.0"]
    for i, text in enumerate(case["over"]):
        name, bounds = text.split("=")
        low, high = map(float, bounds.split(":"))
        if np.isinf(low):
            lines += [f" {name} = log(u[{i}]/(1 - u[{i}]))/2", f" w = w/(2*u[{i}]*(1 - u[{i}]))"]
        elif np.isinf(high):
            lines += [f" {name} = {low} + u[{i}]/(1 - u[{i}])", f" w = w/(1 - u[{i}])**2"]
        elif (low, high) == (0, 1):
            lines += [f" {name} = u[{i}]"]
        else:
            lines += [f" {name} = {low} + {high - low}*u[{i}]", f" w = w*{high - low}"]
    lines.append(" return w*(" + case["formula"].replace("^", "**").replace("pi()", "pi") + ")")
    scope = {name: getattr(np, name) for name in ("exp", "log", "cos", "sqrt", "pi")}
    exec("\n".join(lines), scope)
    return scope["f"]


def time_to_goal(run, rate):
    for n in (1 << k for k in range(11, 20)):
        began = time.process_time()
        value, error = run(n)
        spent, excess = time.process_time() - began, error / abs(value) / goal
        if excess <= 1:
            return spent
    return spent * excess ** (1 / rate)


def sobol(f, dim):
    def run(n):
        points = stats.qmc.Sobol(dim, seed=1)
        return integrate.qmc_quad(f, np.zeros(dim), np.ones(dim), n_estimates=8, n_points=n // 8, qrng=points)

    run(64)
    return run


def vegas(f, dim):
    compiled = numba.njit(f, error_model="numpy")
    callback = numba.cfunc("float64(CPointer(float64), uint64, voidptr)")(lambda u, dim, _: compiled(u))
    generator = c.c_void_p(gsl.gsl_rng_alloc(c.c_void_p.in_dll(gsl, "gsl_rng_taus2")))

    def run(n):
        function = (c.c_size_t * 3)(callback.address, dim, 0)
        state, value, error = c.c_void_p(gsl.gsl_monte_vegas_alloc(c.c_size_t(dim))), c.c_double(), c.c_double()
        low, high = (c.c_double * dim)(), (c.c_double * dim)(*[1] * dim)
        for calls in (n // 25, n * 4 // 25):  # a warm-up and the estimate, of five iterations each
            gsl.gsl_monte_vegas_integrate(function, low, high, c.c_size_t(dim), c.c_size_t(calls), generator, state, c.byref(value), c.byref(error))
        return value.value, error.value

    return run


times = {}
for case in cases:
    f, dim = on_unit_cube(case), len(case["over"])
    times[case["name"] + ": SciPy qmc_quad"] = time_to_goal(sobol(f, dim), 1)
    times[case["name"] + ": GSL VEGAS"] = time_to_goal(vegas(f, dim), 0.5)
print(json.dumps({name: t for name, t in times.items() if np.isfinite(t)}))

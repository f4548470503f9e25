"""Writes more.json: rows like those of distributions.json, for other families and parameters.

Run with mpmath installed: python more.py > more.json
"""

import json

from mpmath import *

mp.dps = 150


def phi(z):
    return erfc(-z / sqrt(2)) / 2


def lbeta(a, b):
    return loggamma(a) + loggamma(b) - loggamma(a + b)


def lchoose(n, k):
    return loggamma(n + 1) - loggamma(k + 1) - loggamma(n - k + 1)


def summed(log_mass, last=None):
    """Adds masses from 0, and from x + 1 to the last if there is one."""

    def law(x, *p):
        below = fsum(exp(log_mass(mpf(k), *p)) for k in range(int(x) + 1))
        above = fsum(exp(log_mass(mpf(k), *p)) for k in range(int(x) + 1, int(last(*p)) + 1)) if last else 1 - below
        return log_mass(x, *p), below, above

    return law


def inv_gaussian(x, mu, lam):
    a, b = sqrt(lam / x) * (x / mu - 1), sqrt(lam / x) * (x / mu + 1)
    term = exp(2 * lam / mu) * phi(-b)
    return log(lam / (2 * pi * x**3)) / 2 - a * a / 2, phi(a) + term, phi(-a) - term


def exp_mod_normal(x, mu, sigma, lam):
    z, k = (x - mu) / sigma, lam * sigma
    term = exp(k * k / 2 - k * z) * phi(z - k)
    return log(lam * term), phi(z) - term, phi(-z) + term


def skew_double_exponential(x, mu, sigma, tau):
    z = (x - mu) / sigma
    fall = exp(2 * (1 - tau) * z if z < 0 else -2 * tau * z)
    tails = (tau * fall, 1 - tau * fall) if z < 0 else (1 - (1 - tau) * fall, (1 - tau) * fall)
    return log(2 * tau * (1 - tau) / sigma * fall), *tails


def pareto_type_2(x, mu, lam, alpha):
    t = log1p((x - mu) / lam)
    return log(alpha / lam) - (alpha + 1) * t, -expm1(-alpha * t), exp(-alpha * t)


def scaled_inv_chi_square(x, nu, s):
    a, y = nu / 2, nu * s * s / 2 / x
    return a * log(y) - y - loggamma(a) - log(x), gammainc(a, y, regularized=True), gammainc(a, 0, y, regularized=True)


def triangular(x, low, mode, high):
    if x < mode:
        p = (x - low) ** 2 / (high - low) / (mode - low)
        return log(2 * p / (x - low)), p, 1 - p
    q = (high - x) ** 2 / (high - low) / (high - mode)
    return log(2 * q / (high - x)), 1 - q, q


def geometric(k, p):
    return log(p) + k * log1p(-p), -expm1((k + 1) * log1p(-p)), exp((k + 1) * log1p(-p))


def yule_simon(k, a):
    above = k * exp(lbeta(k, a + 1))
    return log(a) + lbeta(k, a + 1), 1 - above, above


def polya(k, n, a, b):
    return lchoose(n, k) + lbeta(k + a, n - k + b) - lbeta(a, b)


def beta_binomial(k, n, a, b):
    """Where a is 1 the survival has a closed form, at any n."""
    if a != 1:
        return summed(polya, lambda n, a, b: n)(k, n, a, b)
    above = exp(lbeta(n - k + b, k + 1) - lbeta(n - k, k + 1))
    return polya(k, n, a, b), 1 - above, above


def waring(k, r, a, b):
    return lchoose(k + r - 1, k) + lbeta(a + r, b + k) - lbeta(a, b)


def beta_neg_binomial(k, r, a, b):
    """Where r is 1 the survival has a closed form."""
    if r != 1:
        return summed(waring)(k, r, a, b)
    above = exp(lbeta(a, b + k + 1) - lbeta(a, b))
    return waring(k, r, a, b), 1 - above, above


def student_t(x, nu, mu, sigma):
    z = (x - mu) / sigma
    small = betainc(nu / 2, 0.5, 0, nu / (nu + z * z), regularized=True) / 2
    return -lbeta(nu / 2, mpf(0.5)) - log(nu) / 2 - log(sigma) - (nu + 1) / 2 * log1p(z * z / nu), *((small, 1 - small) if z < 0 else (1 - small, small))


binomial_logit = summed(lambda k, n, t: lchoose(n, k) + k * t - n * log1p(exp(t)), lambda n, t: n)
poisson_log = summed(lambda k, t: k * t - exp(t) - loggamma(k + 1))
neg_binomial_2_log = summed(lambda k, t, r: lchoose(k + r - 1, k) - r * log1p(exp(t) / r) - k * log1p(r / exp(t)))
hypergeometric = summed(lambda k, n, a, b: lchoose(a, k) + lchoose(b, n - k) - lchoose(a + b, n), lambda n, a, b: min(n, a))

CASES = {
    "inv_gaussian": [([1.5, 2], [1e-4, 0.1, 1.4, 9, 2e3, 1e7]), ([1e9, 1], [0.01, 2.2, 1e5, 1e12, 1e18, 1e21]), ([1, 1e9], [0.999, 0.99999, 1.0001, 2])],
    "exp_mod_normal": [([1, 2, 0.7], [-500, -9, 1.5, 12, 4e3]), ([0, 1, 1e5], [-30, -1, 0.5, 8, 1e3]), ([0, 1e-6, 1], [-2e-5, -1e-7, 3e-6, 1e-3, 50])],
    "skew_double_exponential": [([1, 2, 0.3], [-2e3, 0.5, 1.5, 4e3]), ([0, 1, 1e-9], [-3, 1e-3, 1e6, 1e12])],
    "pareto_type_2": [([0, 2, 7], [1e-200, 0.3, 1e100]), ([-1, 1e9, 1e9], [-0.5, 900])],
    "scaled_inv_chi_square": [([12, 2], [0.01, 4, 1e70]), ([0.01, 1e-3], [1e-10, 1, 1e200])],
    "triangular": [([-1, 0.5, 3], [-0.9999999999, 0.2, 1, 2.9999999999]), ([0, 0, 1], [1e-30, 0.5])],
    "geometric": [([0.2], [0, 3, 1e4]), ([1e-12], [0, 1e9, 1e15]), ([0.999999999], [0, 2])],
    "yule_simon": [([2.5], [1, 4, 1e12]), ([1e-7], [1, 1e3]), ([2e-5], [1, 50]), ([1e6], [1, 3])],
    "beta_binomial": [([1e12, 1, 2.5], [0, 9e3, 1e6, 3e11, 1e12 - 2e4]), ([1e6, 1, 0.01], [5e3, 999e3]), ([40, 1e-9, 2], [0, 1, 39]), ([30, 1e12, 3e12], [0, 7, 29])],
    "beta_neg_binomial": [([4, 6, 3], [0, 2, 300]), ([1, 0.02, 3], [0, 5e3, 1e9]), ([1, 2.5, 1e7], [10, 1e7, 1e11]), ([0.5, 1e9, 2e9], [0, 40])],
    "student_t": [([1e-4, 0, 1], [-1e200, -1e-12, 0.01, 5]), ([30, 2, 1e-3], [1.9, 2.0000000001, 2.002])],
    "binomial_logit": [([30, 40], [0, 28, 29]), ([30, -800], [0, 1, 20]), ([150, 0.3], [10, 86, 149])],
    "poisson_log": [([-30], [0, 1, 4]), ([4], [0, 54, 200])],
    "neg_binomial_2_log": [([1.5, 4], [0, 5, 200]), ([1, 1e15], [0, 3, 40]), ([-25, 0.01], [0, 1, 5])],
    "hypergeometric": [([1, 1, 1999], [0]), ([30, 4e15, 4e15], [0, 14, 29]), ([200, 900, 1000], [3, 95, 190])],
}


def row(law, x, params):
    log_density, below, above = law(mpf(x), *map(mpf, params))
    logs = (log(below), log1p(-below)) if below < above else (log1p(-above), log(above))
    return [x, *(float(v) for v in (log_density, below, *logs))]


cases = [
    json.dumps({"name": name, "params": params, "rows": [row(globals()[name], x, params) for x in points]})
    for name, members in CASES.items()
    for params, points in members
]
print('{"cases": [\n' + ",\n".join(cases) + "\n]}")

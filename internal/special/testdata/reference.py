"""Writes rows of name, arguments and true values. Usage: reference.py POINTS > reference.txt. Needs mpmath."""

import random
import sys

import mpmath as m

m.mp.dps = 60
draw = random.Random(1)


def scaled(low, high):
    return 10 ** draw.uniform(low, high)


def log_tail(log_density, u, slope, spread):
    """Integrates exp(log_density) from u away from the mode, and returns the logarithms of both tails."""
    away = -1 if slope > 0 else 1
    step, top = 1 / (abs(slope) + 1 / spread), log_density(u)
    cuts = [0, min(step, 1)]
    while log_density(u + away * cuts[-1]) - top > -110:
        cuts.append(2 * cuts[-1])
    near = top + m.log(m.quad(lambda w: m.exp(log_density(u + away * w) - top), cuts, method="gauss-legendre", maxdegree=6))
    return (near, m.log1p(-m.exp(near)))[::-away]


def gamma(a, x):
    if a < 100 and x < 100:
        p, q = m.gammainc(a, 0, x, regularized=True), m.gammainc(a, x, regularized=True)
        return (m.log(p), m.log1p(-p)) if p < q else (m.log1p(-q), m.log(q))
    c = m.loggamma(a)
    return log_tail(lambda u: a * u - m.exp(u) - c, m.log(x), a - x, 1 / m.sqrt(x))


def beta(a, b, x):
    c = m.loggamma(a) + m.loggamma(b) - m.loggamma(a + b)
    return log_tail(lambda u: a * u - (a + b) * m.log1p(m.exp(u)) - c, m.log(x / (1 - x)), a - (a + b) * x, 1 / m.sqrt((a + b) * x * (1 - x)))


def row(name, f, *x):
    x = [float(v) for v in x]
    print(name, *map(repr, x), *(repr(float(y)) for y in f(*map(m.mpf, x))))


for _ in range(int(sys.argv[1])):
    for a in scaled(-30, -2), scaled(-2, 1), scaled(1, 3), scaled(3, 16):
        for x in a * scaled(-1, 1), abs(a + draw.gauss(0, 3) * a**0.5), scaled(-1, 1), scaled(-200, 20):
            row("Gamma", gamma, a, x)
        for b in scaled(-12, -2), scaled(-2, 1), scaled(1, 3), scaled(3, 16):
            near = (a + draw.gauss(0, 3) * (a * b / (a + b)) ** 0.5) / (a + b)
            for x in draw.choice([draw.random(), scaled(-100, 0), 1 - scaled(-15, 0)]), near, scaled(-1, 1) / b:
                if 0 < x < 1 and a > 1e-12:
                    row("Beta", beta, a, b, x)
    for order in 0, 1, draw.uniform(-1, 40), scaled(1, 3):
        for x in scaled(-5, 1), draw.uniform(20, 40), scaled(1, 3):
            row("LogBesselI", lambda v, x: [m.log(m.besseli(v, x))], order, x)
    for x in scaled(-16, -1) - 1 / m.e, -draw.random() / m.e, -scaled(-300, -1):
        row("LambertW0", lambda x: [m.lambertw(x).real], x)
        row("LambertWm1", lambda x: [m.lambertw(x, -1).real], x)
    for x in scaled(-1, 2), scaled(-300, 308):
        row("LambertW0", lambda x: [m.lambertw(x).real], x)

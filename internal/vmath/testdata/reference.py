"""Writes rows of name, arguments and the true value, as a float64 and its error in ulp.

Usage: reference.py POINTS > reference.txt, with that many points in each range. Needs mpmath.
"""

import math
import random
import sys

import mpmath as m

m.mp.prec = 200
draw = random.Random(1)


def within(low, high):
    return lambda: draw.uniform(low, high)


def scaled(low, high, centre=0, signs=(1,)):
    return lambda: centre + draw.choice(signs) * 10 ** draw.uniform(low, high)


def log_phi(x):
    if x < -1e5:
        return -x * x / 2 - m.log(-x * m.sqrt(2 * m.pi)) - 1 / (x * x)
    return m.log(m.ncdf(x)) if x < 0 else m.log1p(-m.ncdf(-x))


def inv_phi_log(l):
    if l > -m.log(2):
        return -inv_phi_log(m.log(-m.expm1(l)))
    x = -m.sqrt(-2 * (l + m.log(2)))
    return m.findroot(lambda t: log_phi(t * x) / l - 1, (0.99, 1), verify=False) * x if l > -1e30 else x


def stirling(x):
    return m.loggamma(x) - (x - 0.5) * m.log(x) + x - m.log(2 * m.pi) / 2


def wide(f):
    return m.workprec(1300)(f)


both = (-1, 1)
tiny, small, huge = scaled(-323, -1, 0, both), scaled(-17, 0, 0, both), scaled(0, 308, 0, both)
positive, near_one, below_one = scaled(-323, 308), scaled(-16, -1, 1, both), scaled(-16, -0.3, 1, (-1,))
exps = [within(-1, 1), within(-40, 40), within(-745, 709.7), within(-745, -707), within(709, 709.78), small, tiny]
logs = [within(0.25, 3), within(0, 100), near_one, positive, scaled(-323, -307)]
worst = lambda: draw.choice([6381956970095103 * 2.0**797, 5261692873635770 * 2.0**499, 45.553093477052])
angles = [within(-7, 7), within(-1e5, 1e5), huge, small, tiny, lambda: draw.randrange(1, 10**6) * math.pi / 2, worst]
units = [within(-1, 1), within(0.4, 0.6), below_one, small, tiny]
gammas = [within(0, 4), within(3, 30), scaled(-300, 300), scaled(-15, -1, 1, both), scaled(-15, -1, 2, both)]
chances = [within(0, 1), scaled(-323, -1), scaled(-16, -1), below_one, scaled(-16, -1, 0.5, both)]
functions = {
    "Exp": (m.exp, exps),
    "Exp2": (lambda x: 2**x, [within(-2, 2), within(-1074, 1023.9), small]),
    "Expm1": (m.expm1, exps),
    "Sinh": (m.sinh, [within(-2, 2), within(-710.4, 710.4), small, tiny]),
    "Cosh": (m.cosh, [within(-2, 2), within(-710.4, 710.4), small]),
    "Tanh": (m.tanh, [within(-2, 2), within(-20, 20), small, tiny]),
    "Log": (m.log, logs),
    "LogPositive": (m.log, logs[:3] + [scaled(-307, 308)]),
    "Log2": (lambda x: m.log(x, 2), logs),
    "Log10": (m.log10, logs),
    "Log1p": (m.log1p, [within(-1, 2), small, tiny, positive, within(1e308, 1.79e308), scaled(-16, 0, -1)]),
    "Log1pmx": (wide(lambda x: m.log1p(x) - x), [within(-1, 2), small, scaled(-150, 300)]),
    "Asinh": (m.asinh, [within(-2, 2), small, tiny, huge, scaled(0, 10)]),
    "Acosh": (m.acosh, [within(1, 3), scaled(-15, 0, 1), scaled(0, 308), scaled(0, 10)]),
    "Atanh": (m.atanh, units),
    "Cbrt": (lambda x: m.sign(x) * m.cbrt(abs(x)), [within(-8, 8), positive, scaled(-323, -300)]),
    "Hypot": (m.hypot, [(within(-2, 2), within(-2, 2)), (tiny, tiny), (huge, huge), (scaled(-323, -300),) * 2]),
    "Pow": (m.power, [(within(0, 3), within(-9, 9)), (positive, within(-0.95, 1)), (within(0.7, 1.42), within(-1950, 1950)), (scaled(-16, -9, 1, both), within(-7e11, 7e11)), (within(-9, 0), lambda: draw.randrange(-4, 6))]),
    "Sin": (m.sin, angles),
    "Cos": (m.cos, angles),
    "Tan": (m.tan, angles),
    "SinPi": (m.sinpi, [within(-2, 2), scaled(0, 17, 0, both), tiny]),
    "CosPi": (m.cospi, [within(-2, 2), scaled(0, 17, 0, both), tiny]),
    "Asin": (m.asin, units),
    "Acos": (m.acos, units),
    "Atan": (m.atan, [within(-3, 3), small, tiny, huge]),
    "Atan2": (m.atan2, [(within(-2, 2), within(-2, 2)), (tiny, tiny), (huge, huge)]),
    "Logit": (lambda p: m.log(p / (1 - p)), chances),
    "InvLogit": (lambda x: 1 / (1 + m.exp(-x)), exps[:4]),
    "Log1pExp": (lambda x: m.log1p(m.exp(x)), exps[:4]),
    "Log1mExp": (lambda x: m.log(-m.expm1(x)) if x > -1 else m.log1p(-m.exp(x)), [within(-2, 0), within(-745, 0), scaled(-323, 0, 0, (-1,))]),
    "LogSumExp": (lambda x, y: m.log(m.exp(x) + m.exp(y)), [(within(0, 9), within(-9, 9)), (within(-900, -2), within(-900, -2))]),
    "LogDiffExp": (lambda x, y: m.log(m.exp(x) - m.exp(y)), [(within(-5, -1), within(-9, -5)), (within(800, 900), within(-900, 800))]),
    "Erf": (m.erf, [within(-2, 2), within(-7, 7), tiny]),
    "Erfc": (m.erfc, [within(-2, 2), within(-7, 27), small]),
    "Erfcx": (lambda x: m.exp(x * x) * m.erfc(x) if x < 1e10 else 1 / (x * m.sqrt(m.pi)), [within(-2, 2), within(-26, 50), scaled(0, 300)]),
    "Phi": (m.ncdf, [within(-2, 2), within(-38, 9)]),
    "LogPhi": (log_phi, [within(-2, 2), within(-50, 38), scaled(0, 150, 0, (-1,))]),
    "InvPhi": (lambda p: inv_phi_log(m.log(p)), chances),
    "InvPhiUniform": (lambda p: inv_phi_log(m.log(p)), chances[:1] + chances[2:]),
    "InvPhiLog": (inv_phi_log, [within(-2, 0), within(-2000, 0), scaled(-320, 308, 0, (-1,))]),
    "Lgamma": (lambda x: m.loggamma(x).real, gammas + [within(-200, -20), tiny]),
    "LgammaPositive": (m.loggamma, gammas),
    "Tgamma": (m.gamma, [within(-4, 4), within(-170, 171), scaled(-300, 0, 0, both)]),
    "Digamma": (lambda x: m.psi(0, x), gammas + [scaled(-15, -1, 1.4616321449683622, both), scaled(-300, -1, 0, both), lambda: -draw.randrange(99) - draw.uniform(0.01, 0.4)]),
    "Trigamma": (lambda x: m.psi(1, x), [within(-9, 9), scaled(-150, 300)]),
    "StirlingRemainder": (wide(stirling), [within(3, 30), scaled(-300, -1), scaled(1, 100)]),
    "StirlingSlope": (wide(lambda x: m.psi(0, x) - m.log(x) + 0.5 / x), [within(3, 30), scaled(-300, -1), scaled(1, 100)]),
    "Lbeta": (wide(lambda a, b: m.loggamma(a) + m.loggamma(b) - m.loggamma(a + b)), [(within(2, 9), within(2, 9)), (scaled(0, 18), scaled(1, 18)), (scaled(-300, -3), scaled(-300, 300))]),
}

for name, (f, ranges) in functions.items():
    for makers in ranges:
        for _ in range(int(sys.argv[1])):
            x = [float(make()) for make in (makers if isinstance(makers, tuple) else (makers,))]
            y = f(*map(m.mpf, x))
            if math.isfinite(rounded := float(y)):
                print(name, *map(repr, x), repr(rounded), f"{float((y - rounded) / math.ulp(rounded)):.2f}")

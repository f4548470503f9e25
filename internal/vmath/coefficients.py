"""Writes coefficients.go: near-minimax fits by weighted least squares. Needs mpmath."""

from pathlib import Path
from subprocess import run

from mpmath import mp, mpf, pi, matrix, lu_solve, fdot, polyval, findroot
from mpmath import exp, expm1, log, sqrt, sin, cos, tan, asin, atan, sinh, tanh, atanh
from mpmath import erf, erfc, loggamma, psi

mp.dps = 110
lines = []


def fit(name, doc, f, low, high, degrees, scale=None, warp=lambda t: t):
    """Fits f(x), x = warp(t) for low < t < high, with its error measured against scale(x), or f."""
    n, m = degrees
    count = 4 * (n + m + 1)
    xs = [warp(low + (high - low) * (1 - cos(pi * (i + 0.5) / count)) / 2) for i in range(count)]
    ys = [f(x) for x in xs]
    weights = [1 / scale(x) for x in xs] if scale else [1 / y for y in ys]
    q = [1]
    for _ in range(6 if m else 1):
        ws = [w / polyval(q[::-1], x) for w, x in zip(weights, xs)]
        columns = [[w * x**k for w, x in zip(ws, xs)] for k in range(n + 1)]
        columns += [[-w * y * x**k for w, x, y in zip(ws, xs, ys)] for k in range(1, m + 1)]
        norms = [sqrt(fdot(c, c)) for c in columns]
        columns = [[v / norm for v in c] for c, norm in zip(columns, norms)]
        target = [w * y for w, y in zip(ws, ys)]
        c = lu_solve(matrix([[fdot(a, b) for b in columns] for a in columns]), [fdot(a, target) for a in columns])
        c = [v / norm for v, norm in zip(c, norms)]
        p, q = c[: n + 1], [1] + c[n + 1 :]
    error = max(abs(w * (polyval(p[::-1], x) / polyval(q[::-1], x) - y)) for w, x, y in zip(weights, xs, ys))
    print(name, degrees, mp.nstr(error, 2))
    lines.append(f"\n// {doc}\nvar {name} = " + (f"rational{{\n{text(p)},\n{text(q)},\n}}" if m else text(p)))


def text(values, kind="polynomial"):
    rows = [", ".join(repr(float(v)) for v in values[i : i + 4]) + ",\n" for i in range(0, len(values), 4)]
    return kind + "{\n" + "".join(rows) + "}"


def odd(f, slope=1):
    """Returns g, where f(x) = slope·x + x³·g(x²)."""
    return lambda z: (f(sqrt(z)) / sqrt(z) - slope) / z


def stirling(x):
    return loggamma(x) - (x - 0.5) * log(x) + x - log(2 * pi) / 2


def erfcx(x):
    return exp(x * x) * erfc(x)


def quantile_ratio(t):
    v = t * t - log(2)
    return sqrt(2) * findroot(lambda x: log(erfc(x)) + v, sqrt(v)) / v


def inverse(z):
    return 1 / z


def main():
    lines.append("\n// 2^(j/16).\nvar rootsOfTwo = " + text([2 ** (mpf(j) / 16) for j in range(16)], "[...]float64"))
    errors = [2 ** (mpf(j) / 16) / float(2 ** (mpf(j) / 16)) - 1 for j in range(16)]
    lines.append("\n// Their relative errors.\nvar rootErrors = " + text(errors, "[...]float64"))
    half = log(2) / 2 * 1.0001
    fit("expFit", "(eʳ − 1 − r)/r², |r| ≤ (log 2)/32.", lambda r: (expm1(r) - r) / r**2, -half / 16, half / 16, (4, 0), lambda r: 1 / (r * r + 1e-5))
    fit("expm1Fit", "The same for |r| ≤ (log 2)/2.", lambda r: (expm1(r) - r) / r**2, -half, half, (10, 0))
    fit("sinhFit", "(sinh x − x)/x³ in x², |x| ≤ 1.", odd(sinh), 0, 1, (6, 0), inverse)
    fit("tanhFit", "(tanh x − x)/x³ in x², |x| ≤ 1.", odd(tanh), 0, 1, (3, 3), inverse)

    ratio, narrow = odd(lambda s: 2 * atanh(s), 2), (3 - sqrt(8)) ** 2 * 1.0001
    fit("logFit", "(2·artanh s − 2s)/s³ in s², |s| ≤ 3 − √8.", ratio, 0, narrow, (6, 0), lambda z: 2 / z)
    fit("logWideFit", "The same for |s| ≤ ⅓.", ratio, 0, mpf(1) / 9, (9, 0), lambda z: 2 / z)
    fit("logFineFit", "(2·artanh s − 2s − ⅔·s³)/s⁵ in s², |s| ≤ 3 − √8.", lambda z: (ratio(z) - mpf(2) / 3) / z, 0, narrow, (7, 0), lambda z: 2 / z**2)

    eighth = mpf(1) / 64 * 1.0001
    fit("sinFit", "(sin 2πt − 2πt)/t³ in t², |t| ≤ ⅛.", odd(lambda t: sin(2 * pi * t), 2 * pi), 0, eighth, (5, 0), lambda z: 6 / z)
    fit("cosFit", "(cos 2πt − 1)/t² in t², |t| ≤ ⅛.", lambda z: (cos(2 * pi * sqrt(z)) - 1) / z, 0, eighth, (6, 0), inverse)
    fit("tanFit", "(tan x − x)/x³ in x², |x| ≤ π/4.", odd(tan), 0, 0.617, (3, 3), inverse)
    fit("asinFit", "(arcsin x − x)/x³ in x², |x| ≤ ½.", odd(asin), 0, 0.25, (12, 0), inverse)
    fit("atanFit", "(arctan x − x)/x³ in x², |x| ≤ 1.", odd(atan), 0, 1, (5, 6), inverse)

    fit("erfFit", "erf(x)/x − 1 in x², |x| ≤ 1.", lambda z: erf(sqrt(z)) / sqrt(z) - 1, 0, 1, (11, 0), lambda z: 1)
    fit("erfcxFit", "(1 + x)·erfcx x, x ≥ 0.", lambda x: (1 + x) * erfcx(x), 0, 1, (11, 11), warp=lambda t: 4 * t / (1 - t))
    fit("quantileFit", "Φ⁻¹(p)/log 2p in √(−log p), e⁻⁷⁴⁵ ≤ p ≤ ½.", quantile_ratio, log(log(2)) / 2, log(27.3), (11, 12), warp=exp)

    root = findroot(lambda x: psi(0, x), 1.46)
    fit("lgammaFit", "log Γ(x + 1)/(x·(x − 1)), 0 ≤ x ≤ 2.", lambda x: loggamma(x + 1) / (x * (x - 1)), 0, 2.0001, (7, 7))
    fit("stirlingFit", "x times Stirling's remainder, in x², x ≥ 3.", lambda z: sqrt(z) * stirling(sqrt(z)), 0, mpf(1) / 9, (5, 5), warp=inverse)
    fit("digammaFit", "x·ψ(x)/(x − x₀), where ψ(x₀) = 0, 0 ≤ x ≤ 3.", lambda x: x * psi(0, x) / (x - root), 0, 3, (7, 7))
    fit("stirlingSlopeFit", "x² times the slope of Stirling's remainder, in x², x ≥ 3.", lambda z: z * (psi(0, sqrt(z)) - log(z) / 2 + 1 / sqrt(4 * z)), 0, mpf(1) / 9, (5, 5), warp=inverse)
    fit("trigammaFit", "ψ′(1/t)/t, 0 ≤ t ≤ 1.", lambda t: psi(1, 1 / t) / t, 0, 1, (8, 8))

    path = Path(__file__).with_suffix(".go")
    path.write_text("// Code generated by coefficients.py. DO NOT EDIT.\n\npackage vmath\n" + "\n".join(lines) + "\n")
    run(["gofmt", "-w", path], check=True)


if __name__ == "__main__":
    main()

"""Times figures of the draws in a CSV file, drawn by matplotlib and by ArviZ. Imports are left out.

usage: figures.py FILE WORK...    where WORK is KIND.FORMAT, or report
"""
import io
import json
import sys

import matplotlib

matplotlib.use("agg")

import arviz as az
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import signal, stats
from timing import seconds


def read(path):
    table = pd.read_csv(path)
    chains = table[".chain"].max()
    return {name: table[name].to_numpy().reshape(chains, -1) for name in table if not name.startswith(".")}


def histogram(axes, x):
    axes.hist(x.ravel(), bins=60, density=True, histtype="stepfilled")


def trace(axes, x):
    axes.plot(x.T, linewidth=0.5)


def rank(axes, x):
    for chain, ranks in enumerate(stats.rankdata(x).reshape(x.shape)):
        counts, edges = np.histogram(ranks, bins=20, range=(0, x.size))
        axes.stairs(chain + 0.5 * counts / counts.mean(), edges, baseline=chain, fill=True)


def autocorrelation(axes, x):
    n, centred = x.shape[1], x - x.mean(axis=1, keepdims=True)
    sums = sum(signal.correlate(c, c, method="fft")[n - 1 : n + 20] for c in centred)
    axes.bar(np.arange(len(sums)), sums / sums[0])


def by_matplotlib(kind, draws):
    """Draws the plainest form of a figure, at the size of Carlo's."""
    columns, n = list(draws.values()), len(draws)
    if kind == "pairs":
        figure, grid = plt.subplots(n, n, figsize=(6, 6), squeeze=False)
        for i, y in enumerate(columns):
            histogram(grid[i, i], y)
            for j, x in enumerate(columns[:i]):
                every = max(1, x.size // 4000)
                grid[i, j].plot(x.ravel()[::every], y.ravel()[::every], ".", markersize=1)
        return figure
    across = min(n, 3)
    down = -(-n // across)
    figure, grid = plt.subplots(down, across, figsize=(2.7 * across, 2 * down), squeeze=False)
    for axes, (name, x) in zip(grid.flat, draws.items()):
        PANELS[kind](axes, x)
        axes.set_title(name)
    return figure


PANELS = {"histogram": histogram, "trace": trace, "rank": rank, "autocorrelation": autocorrelation}
ARVIZ = {
    "histogram": lambda data: az.plot_dist(data, kind="hist"),
    "trace": az.plot_trace,
    "rank": az.plot_rank,
    "autocorrelation": az.plot_autocorr,
    "pairs": az.plot_pair,
}


def by_arviz(kind, draws):
    return ARVIZ[kind](az.from_dict({"posterior": draws})).get_viz("figure")


def save(figure, format):
    figure.savefig(io.BytesIO(), format=format, dpi=300)
    plt.close(figure)


def first(draws, n):
    return dict(list(draws.items())[:n])


def report(draw, path):
    """Reads, summarises and draws what carlo summary --report does."""
    draws = read(path)
    az.summary(az.from_dict({"posterior": draws}))
    for kind in ARVIZ:
        save(draw(kind, first(draws, 5 if kind == "pairs" else 12)), "svg")


def main(path, works):
    draws, found = read(path), {}
    for peer, draw in {"matplotlib": by_matplotlib, "ArviZ": by_arviz}.items():
        for format in ("svg", "png", "pdf"):  # loads the fonts and the writers
            save(draw("histogram", {"x": np.arange(40.0).reshape(4, 10)}), format)
        for work in works:
            kind, _, format = work.partition(".")
            if draw is by_arviz and next(iter(draws.values())).size > 100_000 and kind in ("rank", "pairs", "report"):
                continue  # too slow for a suite that must be brief
            if kind == "report":
                found[f"{peer} {work}"] = seconds(lambda: report(draw, path))
            else:
                found[f"{peer} {work}"] = seconds(lambda: save(draw(kind, draws), format))
    print(json.dumps(found))


main(sys.argv[1], sys.argv[2:])

"""Record CmdStan's log density and gradient for each case of a test program.

Usage: python3 record.py NAME.stan EXECUTABLE, where CmdStan built the executable from the program.
It writes NAME.json.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

source, executable = Path(sys.argv[1]), Path(sys.argv[2]).resolve()


def run(folder, k, *method):
    (folder / "data.json").write_text(json.dumps({"k": k}))
    command = [executable, *method, "data", "file=data.json", "output", "file=out.csv", "sig_figs=18"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"case {k}: {done.stderr}")
    return [line for line in (folder / "out.csv").read_text().splitlines() if line and line[0] != "#"]


def log_prob(folder, k, points):
    (folder / "points.json").write_text(json.dumps({"params_r": points}))
    rows = run(folder, k, "log_prob", "unconstrained_params=points.json")[1:]
    return [[float(x) for x in row.split(",")] for row in rows]


def by_differences(folder, k, point, h=2e-3):
    """Differentiate CmdStan's values, with an error of order h^6."""
    weights = {-3: -1, -2: 9, -1: -45, 1: 45, 2: -9, 3: 1}
    moved = [[x + step * h * (i == j) for j, x in enumerate(point)] for i in range(len(point)) for step in weights]
    values = (row[0] for row in log_prob(folder, k, [point, *moved]))
    centre = next(values)
    return [centre] + [sum(w * (next(values) - centre) for w in weights.values()) / (60 * h) for _ in point]


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    run(folder, 0, "diagnose", "init=0.5")
    dim = len(re.findall(r"(?m)^# +\d+ ", (folder / "out.csv").read_text()))
    rng = random.Random(1)
    first, last = ([round(rng.uniform(-1.2, 1.2), 3) for _ in range(dim)] for _ in range(2))
    points = [first, [-x for x in first], last]  # so that branches go both ways
    cases = []
    for k, text in re.findall(r"if \(k == (\d+)\)(.*)", source.read_text()):
        if text.endswith("// by differences"):
            rows = [by_differences(folder, int(k), point) for point in points]
        else:
            rows = log_prob(folder, int(k), points)
        cases.append(f'"{k}": [' + ",".join("[" + ",".join(f"{x:.11g}" for x in row) + "]" for row in rows) + "]")

source.with_suffix(".json").write_text(f'{{"points": {json.dumps(points)},\n"cases": {{\n' + ",\n".join(cases) + "\n}}\n")

"""Seconds to a relative error, by OpenTURNS's cross-entropy and subset sampling.

Each runs once with 10,000 points a step, and its time is scaled by the square of the error that it
reports, whether or not its estimate is right.
"""

import json
import re
import sys
import time

import openturns as ot

cases, goal = json.loads(sys.argv[1]), float(sys.argv[2])
families = {
    "normal": ot.Normal,
    "uniform": ot.Uniform,
    "exponential": ot.Exponential,
    "pareto": lambda least, alpha: ot.Pareto(least, alpha, 0),
    "cauchy": lambda mu, sigma: ot.Student(1, mu, sigma),
    "weibull": lambda shape, scale: ot.WeibullMin(scale, shape),
    "gumbel": lambda mu, beta: ot.Gumbel(beta, mu),
}
ot.Log.Show(ot.Log.NONE)

times = {}
for case in cases:
    names, marginals = zip(*((name, eval(law, families)) for name, law in (v.split(" ~ ") for v in case["vars"])))
    quantity, sign, threshold = re.split(" ([<>]) ", case["formula"].replace("fmin", "min"))
    output = ot.CompositeRandomVector(ot.SymbolicFunction(names, [quantity]), ot.RandomVector(ot.JointDistribution(list(marginals))))
    event = ot.ThresholdEvent(output, ot.Less() if sign == "<" else ot.Greater(), float(threshold))
    for name, method in {
        "OpenTURNS cross-entropy": lambda: ot.StandardSpaceCrossEntropyImportanceSampling(event, 0.1),
        "OpenTURNS subset": lambda: ot.SubsetSampling(event),
    }.items():
        try:
            algorithm = method()
            algorithm.setMaximumOuterSampling(10)
            algorithm.setBlockSize(1000)
            algorithm.setMaximumCoefficientOfVariation(0)
            algorithm.setMaximumTimeDuration(2)
            began = time.process_time()
            algorithm.run()
            spent, error = time.process_time() - began, algorithm.getResult().getCoefficientOfVariation()
            if 0 < error < 1:
                times[case["name"] + ": " + name] = spent * (error / goal) ** 2
        except (RuntimeError, TypeError, ValueError):  # it found nothing
            pass
print(json.dumps(times))

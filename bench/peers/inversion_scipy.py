"""Times SciPy's polynomial inversion, to 1e-10 in u, of the densities in a JSON list."""

import json
import math
import sys
from types import SimpleNamespace

import numpy as np
from scipy.stats.sampling import NumericalInversePolynomial

from timing import seconds

figures, count = {}, 100_000
for density in json.loads(sys.argv[1]):
    text = density["Formula"]
    target = SimpleNamespace(pdf=eval("lambda x: " + text.replace("^", "**"), vars(math).copy()))

    def set_up():
        domain = tuple(map(float, density["Range"]))
        return NumericalInversePolynomial(target, center=density["Centre"], domain=domain, random_state=np.random.default_rng(1))

    sampler = set_up()
    figures["set-up " + text] = seconds(set_up)
    figures["draw " + text] = seconds(lambda: sampler.rvs(count)) / count
print(json.dumps(figures))

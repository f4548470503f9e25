"""Saves draws from a method of NumPy's generator: METHOD JSON_ARGUMENTS COUNT FILE."""

import json
import sys

import numpy as np

method, arguments, count, path = sys.argv[1:]
np.save(path, getattr(np.random.default_rng(), method)(*json.loads(arguments), size=int(count)))

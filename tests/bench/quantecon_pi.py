"""quantecon_pi.py STATES CSV: writes a random dense chain, and times QuantEcon's gth_solve on it."""
import json
import statistics
import sys
import time

import numpy as np
from quantecon import gth_solve

states = int(sys.argv[1])
matrix = np.random.default_rng(0).random((states, states))
matrix /= matrix.sum(axis=1, keepdims=True)
np.savetxt(sys.argv[2], matrix, fmt="%.17g", delimiter=",")

gth_solve(np.full((3, 3), 1 / 3))  # Compiles it, which is not timed.
times = []
for _ in range(3):
    began = time.perf_counter()
    pi = gth_solve(matrix)
    times.append(time.perf_counter() - began)
print(json.dumps({"seconds": statistics.median(times), "pi": pi.tolist()}))

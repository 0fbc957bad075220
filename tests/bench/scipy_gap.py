"""scipy_gap.py MODEL EDGE_LIST PARAMETER: the baseline as far as the gap, without its t_mix."""
import json
import sys
import time

import numpy as np

from baseline import build, gap

began = time.perf_counter()
matrix, _ = build(sys.argv[1], np.loadtxt(sys.argv[2], dtype=int, ndmin=2), float(sys.argv[3]))
print(json.dumps({"gap": gap(matrix), "seconds_to_gap": time.perf_counter() - began}))

"""Reads a Matrix Market file or an edge list as a sparse matrix, and prints the seconds as JSON."""
import json
import sys
import time

import numpy as np
import scipy.io
import scipy.sparse

path = sys.argv[1]
began = time.perf_counter()
if path.endswith(".mtx"):
    matrix = scipy.io.mmread(path).tocsr()
else:
    edges = np.loadtxt(path, dtype=np.int32)
    size = int(edges.max()) + 1
    matrix = scipy.sparse.coo_matrix((np.ones(len(edges)), edges.T), shape=(size, size)).tocsr()
    matrix = matrix + matrix.T
print(json.dumps({"seconds": time.perf_counter() - began, "entries": matrix.nnz}))

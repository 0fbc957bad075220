"""Exact annealing of Glauber dynamics on an Ising model with SciPy, from a uniformly random start.

Usage: scipy_anneal.py EDGES LAST_BETA STAGES STEPS_PER_STAGE

The pattern of P is built once. Each stage refills its values from a table with one entry for each
change of cost, and then moves two vectors: the law, and its part that has not met an optimum.
"""
import json
import sys
import time

import numpy as np
import scipy.sparse


def main() -> None:
    edges = np.loadtxt(sys.argv[1], dtype=int)
    betas = np.linspace(0, float(sys.argv[2]), int(sys.argv[3]))
    steps = int(sys.argv[4])

    began = time.perf_counter()
    sites = edges.max() + 1
    states = np.arange(1 << sites, dtype=np.int32)
    cost = sum(2 * ((states >> u ^ states >> v) & 1) - 1 for u, v in edges)
    optima = np.flatnonzero(cost == cost.min())
    flipped = states[:, None] ^ (1 << np.arange(sites, dtype=np.int32))
    rises, kind = np.unique(cost[flipped] - cost[:, None], return_inverse=True)
    kind = kind.reshape(flipped.shape)
    values = np.empty((len(states), sites + 1))
    columns = np.column_stack([flipped, states]).ravel()
    offsets = np.arange(0, values.size + 1, sites + 1, dtype=np.int32)

    law = np.full(len(states), 1 / len(states))
    unvisited = law.copy()
    rows = []
    for beta in betas:
        leave = (1 / (1 + np.exp(beta * rises)) / sites)[kind]
        values[:, :-1] = 1 / sites - leave
        values[:, -1] = 1 - leave.sum(axis=1)
        transposed = scipy.sparse.csr_matrix((values.ravel(), columns, offsets))
        unvisited[optima] = 0
        for _ in range(steps):
            law = transposed @ law
            unvisited = transposed @ unvisited
            unvisited[optima] = 0
        pi = np.exp(-beta * (cost - cost.min()))
        rows.append({"p_optimum": law[optima].sum(), "p_visited": 1 - unvisited.sum(),
                     "mean_cost": law @ cost, "distance": np.abs(law - pi / pi.sum()).sum() / 2})
    print(json.dumps({"seconds": time.perf_counter() - began, "rows": rows}))


if __name__ == "__main__":
    main()

"""`tmix anneal` through 100 stages against scipy_anneal.py. Both include building the chain."""
import math

from measure import Bench, header, row

GRAPH = "graphs/asym16.edges"
STAGES = 100
FLOOR = 5


def run(bench: Bench) -> None:
    header("chain", "steps per stage", "SciPy s", "tmix s", "peak MB", "ratio", "floor", "met")
    for steps in (16, 100):
        name = f"ising, asym16, {steps} steps per stage"
        ours = bench.tmix(f"anneal ising --graph {GRAPH} --schedule linear:0,2 --steps {STAGES * steps}")
        theirs = bench.python(f"scipy_anneal.py {GRAPH} 2 {STAGES} {steps}")
        same = all(
            math.isclose(stage[key], value, rel_tol=1e-8, abs_tol=1e-10)
            for stage, wanted in zip(ours.rows, theirs["rows"], strict=True) for key, value in wanted.items()
        )
        bench.verdict(f"{name}: the laws agree", same)
        ratio = theirs["seconds"] / ours.seconds
        row("ising, asym16, 65,536 states", steps, theirs["seconds"], ours.seconds, ours.megabytes,
            ratio, FLOOR, bench.verdict(f"{name}: speed of annealing", ratio >= FLOOR))

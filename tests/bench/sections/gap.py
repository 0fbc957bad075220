"""`tmix info --gap` against the baseline's `seconds_to_gap`. Both include building P."""
import math

from cases import Case
from measure import Bench, header, row

FLOOR = 5


def run(bench: Bench) -> None:
    header("chain", "states", "SciPy s", "tmix s", "peak MB", "ratio", "floor", "met")
    for case in [Case("hardcore", "grid5x5", 1), Case("ising", "asym20", 0.25)]:
        ours = bench.tmix(f"info {case.for_tmix} --gap")
        theirs = bench.python(f"scipy_gap.py {case.for_baseline}")
        result = ours.rows[0]
        same = math.isclose(result["gap"], theirs["gap"], rel_tol=1e-7)
        bench.verdict(f"{case.name}: the gaps agree", same)
        ratio = theirs["seconds_to_gap"] / ours.seconds
        row(case.name, result["states"], theirs["seconds_to_gap"], ours.seconds, ours.megabytes,
            ratio, FLOOR, bench.verdict(f"{case.name}: speed of the gap", ratio >= FLOOR))

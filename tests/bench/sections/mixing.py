"""`tmix table` against baseline.py. A time marked * is extrapolated from a sample of starts."""
import math

from cases import MIXING
from measure import Bench, header, row

MEMORY_MEGABYTES = {"grid5x5": 300}


def run(bench: Bench) -> None:
    header("chain", "states", "t_mix", "baseline s", "tmix s", "peak MB", "ratio", "floor", "met")
    for case, floor in MIXING.items():
        ours = bench.tmix(f"table {case.for_tmix}")
        theirs = bench.python(f"baseline.py {case.for_baseline}")
        result = ours.rows[0]
        bench.verdict(
            f"{case.name}: the answers agree",
            math.isclose(result["gap"], theirs["gap"], rel_tol=1e-7)
            and theirs["t_mix"] in (None, result["t_mix"]),
        )
        ratio = theirs["seconds"] / ours.seconds
        limit = MEMORY_MEGABYTES.get(case.graph, math.inf)
        row(
            case.name, result["states"], result["t_mix"],
            f"{theirs['seconds']:,.2f}{'*' if theirs['extrapolated'] else ''}",
            ours.seconds, ours.megabytes, ratio, floor,
            bench.verdict(f"{case.name}: speed and memory", ratio >= floor and ours.megabytes < limit),
        )

"""The library's calls on every model, in seconds, one after another on one Analysis. See library.cpp.

`none` was refused, or passed the time limit, which is for the whole row.
"""
from grid_cases import SIZES
from measure import Bench, header, row, run_once

KEYS = ["states", "analyze", "stationary", "distance_curve", "gaps", "mixing_time", "hitting"]


def run(bench: Bench) -> None:
    program = bench.program("bench_library")
    for size in bench.sizes:
        header(f"about {SIZES[size]:,} states", *KEYS)
        for times in run_once([str(program), str(size), str(bench.patience)]).rows:
            row(times["model"], *(times.get(key, "none") for key in KEYS))

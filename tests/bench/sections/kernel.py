"""One pass of the block kernel, beside a loop that only streams memory. See kernel.cpp."""
from measure import Bench, header, row, run_once


def run(bench: Bench) -> None:
    stream, *passes = run_once([str(bench.program("bench_kernel"))]).rows
    print(f"\nThe loop moves {stream['bytes'] / 1e9:.1f} GB a second.")
    header("chain", "states", "block", "10^9 multiply-adds a second", "GB a second", "share, %")
    for one in passes:
        row(one["chain"], one["states"], one["block"], one["terms"] / 1e9, one["bytes"] / 1e9,
            100 * one["bytes"] / stream["bytes"])

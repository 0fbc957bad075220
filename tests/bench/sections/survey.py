"""`table hardcore` on every connected graph of 8 vertices, against T, the baseline's time on asym22."""
import subprocess

from measure import Bench, header, row

GRAPHS = 11_117
FLOOR = 5


def run(bench: Bench) -> None:
    graphs = bench.scratch / "connected-8.g6"
    graphs.write_bytes(subprocess.run(["nauty-geng", "-qc", "8"], capture_output=True, check=True).stdout)
    unit = bench.unit
    header("threads", "graphs", "T s", "tmix s", "peak MB", "T / tmix", "floor", "met")
    for threads in ["", "--threads 1"]:
        ours = bench.tmix(f"table hardcore --graph {graphs} {threads}")
        bench.verdict("survey: a row for each graph", len(ours.rows) == GRAPHS)
        ratio = unit / ours.seconds
        target = ("", "") if threads else (FLOOR, bench.verdict("survey: speed", ratio >= FLOOR))
        row("1" if threads else "all", GRAPHS, unit, ours.seconds, ours.megabytes, ratio, *target)

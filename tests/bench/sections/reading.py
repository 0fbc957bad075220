"""Reading a million entries, and starting up. tmix is timed as a whole process that reads the file and
takes one step of the chain. SciPy is timed from after its imports until it has a sparse matrix."""
import random

from measure import Bench, header, row

STATES = 100_000
DEGREE = 10
START_UP_SECONDS = 0.02


def write_files(bench: Bench) -> None:
    chance = random.Random(1)
    folder = bench.scratch
    with (folder / "million.mtx").open("w") as matrix, (folder / "million.edges").open("w") as edges:
        matrix.write(f"%%MatrixMarket matrix coordinate real general\n{STATES} {STATES} {STATES * DEGREE}\n")
        for state in range(STATES):
            weights = [chance.random() for _ in range(DEGREE)]
            for step, weight in zip(chance.sample(range(1, STATES // 2), DEGREE), weights):
                other = (state + step) % STATES
                matrix.write(f"{state + 1} {other + 1} {weight / sum(weights)!r}\n")
                edges.write(f"{state} {other}\n")


def run(bench: Bench) -> None:
    write_files(bench)
    header("file", "MB", "SciPy s", "tmix s", "peak MB", "ratio", "floor", "met")
    for name, model in [("million.mtx", "matrix --file"), ("million.edges", "walk --graph")]:
        file = bench.scratch / name
        theirs = min(bench.python(f"scipy_read.py {file}")["seconds"] for _ in range(3))
        ours = bench.tmix(f"sample {model} {file} --steps 1 --start 0")
        ratio = theirs / ours.seconds
        row(name, file.stat().st_size / 1e6, theirs, ours.seconds, ours.megabytes, ratio, 1,
            bench.verdict(f"reading {name}", ratio >= 1))
    header("command", "ms", "limit ms", "met")
    tiny = "table hardcore --graph path:3"
    seconds = bench.tmix(tiny).seconds
    row(f"`{tiny}`", 1000 * seconds, 1000 * START_UP_SECONDS,
        bench.verdict("start-up", seconds < START_UP_SECONDS))

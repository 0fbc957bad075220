"""Each command, on chains of moderate size and on cold ones, writing CSV."""
from measure import Bench, header, row

GRID = "hardcore --graph grid:5x5"
COLD = "ising --graph graphs/asym16.edges --beta 3"

# With the most seconds that each should take, where there is such a limit.
COMMANDS = {
    "table hardcore --graph path:3": None,
    "table landscape --costs 3,1,10,0,3 --beta 90": None,
    f"table {COLD}": 60,
    f"info {GRID}": None,
    f"stationary {GRID}": None,
    f"spectrum {GRID} --top 10": None,
    "spectrum hardcore --graph grid:4x4": None,
    "curve hardcore --graph grid:4x4 --steps 0:200": None,
    f"curve {GRID} --steps 200,400,800": None,
    f"hitting hardcore --graph grid:4x4 --target {','.join('0' * 16)}": None,
    f"hitting {GRID} --target {','.join('0' * 25)}": None,
    f"export {GRID}": None,
    "export hardcore --graph grid:4x4 --power 100": None,
}


def run(bench: Bench) -> None:
    header("command", "seconds", "peak MB", "limit s", "met")
    for command, limit in COMMANDS.items():
        ours = bench.tmix(command, "csv")
        met = bench.verdict(f"{command}: time", ours.seconds < limit) if limit else ""
        row(f"`{command}`", ours.seconds, ours.megabytes, limit or "", met)

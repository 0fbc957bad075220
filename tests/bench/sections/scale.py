"""The largest chains, against T, the baseline's time on hard-core asym22."""
import math
from typing import NamedTuple

from measure import Bench, header, row


class Target(NamedTuple):
    command: str
    key: str
    answer: float
    # In units of T.
    seconds: float
    megabytes: float = math.inf


# The second and third answers are those of tmix itself, so catch only a change.
TARGETS = [
    Target("table ising --graph graphs/asym20.edges --beta 0.25", "t_mix", 187, 1, 2_000),
    Target("table coloring --graph graphs/asym10.edges --colors 5", "t_mix", 40, 1),
    Target("table hardcore --graph grid:6x6", "t_mix", 357, 12, 12_000),
    # Nightingale and Blöte, 1996.
    Target("spectrum ising --graph torus:5x5 --beta 0.44068679350977147 --top 2", "re", 0.999708953624452, 3),
]


def run(bench: Bench) -> None:
    print(f"\nT is {bench.unit:.1f} s.")
    header("command", "answer", "seconds", "peak MB", "in T", "ceiling", "met")
    for target in TARGETS:
        ours = bench.tmix(target.command)
        answer = ours.rows[-1][target.key]
        bench.verdict(f"{target.command}: the answer", math.isclose(answer, target.answer, rel_tol=1e-12))
        met = ours.seconds <= target.seconds * bench.unit and ours.megabytes < target.megabytes
        row(f"`{target.command}`", str(answer), ours.seconds, ours.megabytes, ours.seconds / bench.unit,
            target.seconds, bench.verdict(f"{target.command}: time and memory", met))

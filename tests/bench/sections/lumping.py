"""Chains that are lumped, not listed. T is the baseline's time on hard-core asym22."""
from measure import Bench, header, row

TRANSPOSITIONS = "shuffle --cards 52 --dynamics transposition"
CHAINS = [
    TRANSPOSITIONS,
    "shuffle --cards 52 --dynamics riffle",
    "shuffle --cards 52 --dynamics random-to-top",
    "ising --graph complete:100 --beta 0.008",
    "ising --graph complete:100 --beta 0.02",
    "ising --graph complete:100 --beta -0.02",
    "ising --graph complete:1000 --beta 0.0005",
    "ising --graph bipartite:50x50 --beta 0.01",
    "hardcore --graph bipartite:50x50",
    "hardcore --graph star:100",
    "hardcore --graph empty:100 --lambda 2",
]


def run(bench: Bench) -> None:
    limit = bench.unit / 3
    header("chain", "t_mix", "seconds", "peak MB", "T/3", "met")
    for chain in CHAINS:
        ours = bench.tmix(f"table {chain}")
        verdict: list[object] = ["", ""]
        if chain == TRANSPOSITIONS:
            verdict = [limit, bench.verdict(f"{chain}: time", ours.seconds < limit)]
        row(f"`{chain}`", float(ours.rows[0]["t_mix"]), ours.seconds, ours.megabytes, *verdict)

"""`tmix table` while another process keeps one core busy. It should be at most 3 times as slow."""
import os
import subprocess
import sys

from cases import MIXING
from measure import Bench, header, row


def run(bench: Bench) -> None:
    header("chain", "idle s", "busy s", "slowdown", "met")
    for case in MIXING:
        idle = bench.tmix(f"table {case.for_tmix}").seconds
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
            try:
                os.sched_setaffinity(spinner.pid, {min(os.sched_getaffinity(0))})
                busy = bench.tmix(f"table {case.for_tmix}").seconds
            finally:
                spinner.kill()
        row(case.name, idle, busy, busy / idle, bench.verdict(f"{case.name}: busy core", busy <= 3 * idle))

"""Every command on every model, in seconds. Each is run once, writing CSV.

`-` has no meaning for the model, `refused` exits 3, and `>` reached the time limit.
"""
import json
import re
import shlex
import subprocess
import time

from grid_cases import SIZES, models
from measure import Bench, header, row

PROMPT_SECONDS = 30
COMMANDS = {
    "table": "",
    "info": "",
    "stationary": "",
    "spectrum": "--top 3",
    "curve": "--steps 10,100 --start {state}",
    "hitting": "--target {state}",
    "export": "",
    "compare": "",
    "anneal": "--schedule 0.1:50,0.3:50 --start {state}",
    "sample": "--steps 1000000 --summary",
    "check": "",
    "variance": "",
    "bounds": "",
    "report": "--output {scratch}/report.html",
}


def timed(bench: Bench, arguments: str) -> object:
    command = [str(bench.binary), *shlex.split(arguments), "--time-limit", str(bench.patience)]
    if not arguments.startswith("report"):
        command += ["--format", "csv"]
    began = time.perf_counter()
    result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    seconds = time.perf_counter() - began
    if "time limit" in result.stderr:
        return f">{bench.patience}"
    bench.verdict(f"{arguments}: ends without a fault", result.returncode in (0, 2, 3))
    if result.returncode == 3:
        bench.verdict(f"{arguments}: is refused promptly", seconds < PROMPT_SECONDS)
        return f"refused, {seconds:.1f}"
    return "-" if result.returncode == 2 else seconds


def run(bench: Bench) -> None:
    for size in bench.sizes:
        header(f"about {SIZES[size]:,} states", *COMMANDS)
        for model, flags in models(size, bench.scratch).items():
            state = bench.tmix(f"sample {model} {flags} --steps 1").rows[0]["state"]
            state = state if isinstance(state, str) else json.dumps(state)
            cells = []
            for command, own in COMMANDS.items():
                # A schedule sets the temperature itself.
                chain = re.sub(r"--(beta|lambda) \S+", "", flags) if command == "anneal" else flags
                cells.append(timed(bench, f"{command} {model} {chain} "
                                   + own.format(state=state, scratch=bench.scratch)))
            row(model, *cells)

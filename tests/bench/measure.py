"""What the sections share: running and timing programs, and printing tables."""
import json
import os
import shlex
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
# A command is repeated until it has taken this long in all.
ENOUGH_SECONDS = 10


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: bytes

    @property
    def rows(self) -> Any:
        return json.loads(self.output)


def run_once(command: list[str]) -> Run:
    """The wall time and peak resident memory of a command, run in this folder."""
    began = time.perf_counter()
    with subprocess.Popen(command, cwd=HERE, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {shlex.join(command)}")
    return Run(time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6, output)


@dataclass
class Bench:
    binary: Path
    scratch: Path
    repeats: int
    quantecon_python: str | None
    # For the grid: the seconds after which a command is stopped, and the positions of its sizes.
    patience: int
    sizes: list[int]
    faults: list[str] = field(default_factory=list)

    def tmix(self, arguments: str, output_format: str = "json") -> Run:
        command = [str(self.binary), *shlex.split(arguments), "--format", output_format, "--quiet"]
        runs = [run_once(command)]
        while len(runs) < self.repeats and sum(run.seconds for run in runs) < ENOUGH_SECONDS:
            runs.append(run_once(command))
        seconds = statistics.median(run.seconds for run in runs)
        return Run(seconds, max(run.megabytes for run in runs), runs[0].output)

    def python(self, arguments: str, interpreter: str = sys.executable) -> Any:
        """The JSON that a script of this folder prints."""
        return run_once([interpreter, *shlex.split(arguments)]).rows

    @cached_property
    def unit(self) -> float:
        """T: the baseline's seconds on hard-core asym22."""
        return float(self.python("baseline.py hardcore graphs/asym22.edges 1")["seconds"])

    def program(self, target: str) -> Path:
        """Builds one of the benchmark's own programs."""
        run_once(["cmake", "--build", str(self.binary.parent), "--target", target])
        return self.binary.parent / "tests" / target

    def verdict(self, claim: str, holds: bool) -> str:
        """Records a claim that fails, so that the benchmark ends with an error."""
        if not holds:
            self.faults.append(claim)
        return "yes" if holds else "NO"


def header(*names: str) -> None:
    print()
    row(*names)
    row("---", *["---:"] * (len(names) - 1))


def row(*cells: object) -> None:
    def text(cell: object) -> str:
        if isinstance(cell, float) and cell < 1000:
            return f"{cell:.3g}"
        return f"{cell:,.0f}" if isinstance(cell, (int, float)) else str(cell)

    print("|", " | ".join(map(text, cells)), "|", flush=True)

"""Compiling and linking the README's program with GCC at -O2, against an installed tmix."""
import subprocess

from measure import HERE, Bench, header, row, run_once

LIMIT = 10


def first_block(page: str, language: str) -> str:
    return (HERE.parents[1] / page).read_text("utf-8").split(f"```{language}\n")[1].split("```")[0]


def run(bench: Bench) -> None:
    prefix, project = bench.scratch / "prefix", bench.scratch / "project"
    project.mkdir()
    (project / "main.cpp").write_text(first_block("README.md", "cpp"))
    (project / "CMakeLists.txt").write_text(first_block("docs/library.md", "cmake"))
    run_once(["cmake", "--install", str(bench.binary.parent), "--prefix", str(prefix)])
    subprocess.run(["cmake", "-S.", "-Bbuild", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}",
                    "-DCMAKE_CXX_COMPILER=g++", "-DCMAKE_CXX_FLAGS=-O2"],
                   cwd=project, check=True, stdout=subprocess.DEVNULL)
    build = ["cmake", "--build", str(project / "build"), "--clean-first"]
    best = min((run_once(build) for _ in range(min(bench.repeats, 3))), key=lambda run: run.seconds)
    header("program", "seconds", "peak MB", "limit s", "met")
    met = bench.verdict("compile time", best.seconds < LIMIT)
    row("the README's", best.seconds, best.megabytes, LIMIT, met)

"""Every model at about 10^2, 10^4 and 10^6 states, on inputs that nothing was tuned to."""
import random
from pathlib import Path

SIZES = (100, 10_000, 1_000_000)
SPIN = Path(__file__).resolve().parents[2] / "data/spins/widom-rowlinson.csv"


def write(path: Path, lines: list[str]) -> Path:
    path.write_text("".join(line + "\n" for line in lines))
    return path


def models(size: int, scratch: Path) -> dict[str, str]:
    """The flags of each model at SIZES[size]. Input files go into `scratch`."""
    states = SIZES[size]
    draw = random.Random(size)

    def pick(*options: object) -> object:
        return options[size]

    def cubic(*vertices: int) -> str:
        return f"--graph regular:{pick(*vertices)},3,1"

    points = write(scratch / "points.csv", [
        f"{draw.gauss(4 * (i % 2), 1):.2f},{draw.gauss(0, 1):.2f}" for i in range((7, 13, 20)[size])])
    costs = write(scratch / "costs.txt", [str(draw.randrange(5)) for _ in range(states)])
    # Not reversible: each state moves to the next, and to two at random.
    matrix = write(scratch / "matrix.mtx", [
        "%%MatrixMarket matrix coordinate real general", f"{states} {states} {3 * states}",
        *(f"{x + 1} {(x + jump) % states + 1} {chance}" for x in range(states)
          for jump, chance in zip([1, *draw.sample(range(2, states), 2)], [0.5, 0.25, 0.25]))])
    return {
        "hardcore": f"{cubic(10, 22, 32)} --lambda 1.5",
        "coloring": f"{cubic(4, 10, 14)} --colors {pick(5, 4, 4)}",
        "clustering": f"--points {points} --clusters 2 --beta 0.1",
        "ising": f"{cubic(6, 14, 20)} --beta 0.4",
        "potts": f"{cubic(4, 8, 12)} --colors 3 --beta 0.8",
        "spin": f"{cubic(4, 10, 16)} --interaction {SPIN}",
        "landscape": f"--graph regular:{states},4,1 --costs {costs} --beta 0.5",
        "shuffle": f"--cards {pick(5, 7, 9)} --dynamics adjacent",
        "matrix": f"--file {matrix}",
        "walk": f"--graph regular:{states},3,1 --lazy",
        "matching": cubic(8, 16, 24),
        "margins": "--rows {0} --columns {0}".format(pick("2,2,2,2", "2,2,2,2,1,1", "3,3,2,2,2,1,1")),
    }

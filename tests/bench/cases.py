"""Chains that both tmix and the baseline can build."""
from typing import NamedTuple


class Case(NamedTuple):
    model: str
    graph: str
    parameter: float

    @property
    def flag(self) -> str:
        return {"hardcore": "lambda", "ising": "beta", "coloring": "colors"}[self.model]

    @property
    def name(self) -> str:
        return f"{self.model}, {self.graph}, {self.flag} = {self.parameter}"

    @property
    def for_tmix(self) -> str:
        return f"{self.model} --graph graphs/{self.graph}.edges --{self.flag} {self.parameter}"

    @property
    def for_baseline(self) -> str:
        return f"{self.model} graphs/{self.graph}.edges {self.parameter}"


# With the least speed-up that each should show.
MIXING = {
    Case("hardcore", "grid4x4", 1): 10,
    Case("hardcore", "asym22", 1): 200,
    Case("ising", "asym14", 0.5): 2000,
    Case("ising", "asym16", 0.25): 1500,
    Case("hardcore", "grid5x5", 1): 2500,
}

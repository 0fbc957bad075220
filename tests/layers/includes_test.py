"""Holds the #include lines to the layers: dependencies run one way."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Each layer may also use whatever the layers listed for it may use.
MAY_USE: dict[str, list[str]] = {
    "base": [],
    "graph": ["base"],
    "chain": ["graph"],
    "models": ["chain"],
    "dynamics": ["chain"],
    "analysis": ["base"],
    "exact": ["chain", "analysis"],
    "simulation": ["chain", "exact"],
    "io": ["graph", "analysis"],
}


def allowed(layer: str) -> set[str]:
    return {layer}.union(*map(allowed, MAY_USE[layer]))


def violations(layer: str, source: str, public: bool) -> list[str]:
    """The project's own headers that a file of this layer includes and may not."""
    includes = re.findall(r'^\s*#\s*include\s*(?:"|<(?=tmix/))([^">]+)', source, re.MULTILINE)
    return [
        path for path in includes
        if path.removeprefix("tmix/").split("/")[0] not in allowed(layer)
        or (public and not path.startswith("tmix/"))
    ]


class Includes(unittest.TestCase):
    def test_library_follows_the_layers(self) -> None:
        for top, public in [(ROOT / "lib/include/tmix", True), (ROOT / "lib/src", False)]:
            files = list(top.glob("*/**/*.?pp"))
            self.assertTrue(files)
            for file in files:
                layer = file.relative_to(top).parts[0]
                self.assertEqual(violations(layer, file.read_text("utf-8"), public), [], file)

    def test_library_never_prints_or_exits(self) -> None:
        forbidden = re.compile(r"std::c(out|err)|fmt::print\(|\b(printf|exit|abort)\(")
        for file in (ROOT / "lib").rglob("*.?pp"):
            code = re.sub(r"//.*", "", file.read_text("utf-8"))
            self.assertIsNone(forbidden.search(code), file)

    def test_violations_are_found(self) -> None:
        source = '#include "tmix/base/wide.hpp"\n#include <tmix/chain/chain.hpp>\n#include "base/x.hpp"'
        self.assertEqual(violations("analysis", source, False), ["tmix/chain/chain.hpp"])
        self.assertEqual(violations("exact", source, True), ["base/x.hpp"])


if __name__ == "__main__":
    unittest.main()

"""Sweeps, blocks, clusters, matchings and margins, from the command line."""
import unittest

from harness import CommandTest

WITH_COST = [
    *(f"hardcore --graph cycle:5 --dynamics {name}" for name in ["scan", "block", "drag"]),
    *(f"matching --graph complete:4 --dynamics {name}"
      for name in ["glauber", "metropolis", "scan", "block", "drag", "jerrum-sinclair"]),
    *(f"{model} --graph path:3 --dynamics {name}" for model in ["ising", "potts --colors 3"]
      for name in ["scan", "block", "swendsen-wang", "wolff"]),
    *(f"clustering --graph path:4 --cost pairwise --clusters 3 --unlabeled --dynamics {name}"
      for name in ["scan", "block"]),
]
UNIFORM = [
    *(f"coloring --graph path:3 --colors 3 --dynamics {name}" for name in ["scan", "block", "kempe"]),
    "matching --graph grid:2x3 --perfect",
    *(f"margins --rows 2,1,1 --columns 1,2,1 --dynamics {name}" for name in ["switch", "curveball"]),
]


def at_beta(chain: str, beta: str) -> str:
    return f"{chain} --beta {beta}" if chain.startswith(("ising", "potts", "clustering")) else chain


class Dynamics(CommandTest):
    def test_every_command_takes_every_chain(self) -> None:
        for plain in WITH_COST + UNIFORM:
            with self.subTest(plain):
                chain = at_beta(plain, "0.6") + " --hold 1/4"
                row = self.rows(f"table {chain}")[0]
                *_, far, near = self.column("distance", f"curve {chain} --steps 0:{row['t_mix']}")
                self.assertTrue(far > 0.25 >= near)
                self.assertAlmostEqual(self.column("re", f"spectrum {chain}")[1], 1 - row["gap"], 6)
                self.assertEqual(self.column("passed", f"check {chain}"), [True])
                states = self.column("state", f"stationary {chain}")
                self.assertEqual(len(states), row["states"])
                self.assertLessEqual(set(self.column("state", f"sample {chain} --steps 20")), set(states))
                reached = self.column("probability", f"hitting {chain} --target {states[0]}")
                self.assertEqual(set(reached), {1})
                self.assertIn("/", self.output(f"export {at_beta(plain, '0')} --exact"))

    def test_annealing_at_one_beta_is_the_curve(self) -> None:
        for chain in WITH_COST:
            with self.subTest(chain):
                fixed = at_beta(chain, "0.6")
                start = self.column("state", f"stationary {fixed}")[1]
                beta = 0 if fixed == chain else 0.6
                self.assertAlmostEqual(
                    self.column("distance", f"anneal {chain} --lazy --schedule {beta}:3 --start {start}")[0],
                    self.column("distance", f"curve {fixed} --lazy --steps 3 --start {start}")[0], 10)

    def test_published_times_of_the_switch_chain(self) -> None:
        # From Rechner and Berger's marathon, whose switch chain holds more often.
        self.assertEqual(self.column(
            "t_mix", "table margins --rows 2,1,1 --columns 1,2,1 --hold 3/4 --eps 0.001"), [72])
        self.assertEqual(self.column(
            "t_mix", "table margins --rows 1,1,1,1,1 --columns 1,1,1,1,1 --hold 5/9 --eps 0.001"), [325])

    def test_site_updates(self) -> None:
        command = "table hardcore --graph cycle:6 --dynamics glauber,scan,block --hold 0,0.5"
        rows = self.rows(command)
        self.assertEqual([row["site_updates"] for row in rows], [1, 6, 2, 0.5, 3, 1])
        for row in rows:
            self.assertEqual(row["t_mix_updates"], row["t_mix"] * row["site_updates"])
        self.assertIn("t_mix_updates", self.output(command))
        self.assertNotIn("t_mix_updates", self.output("table hardcore --graph cycle:6"))
        self.assertEqual(self.column("site_updates", "table shuffle --cards 3"), [None])

    def test_compare(self) -> None:
        self.assertEqual(len(self.rows("compare ising --graph path:3 --beta 1 --field 1")), 6)
        order = self.column("peskun", "compare hardcore --graph path:4 --dynamics glauber,drag,scan")
        self.assertEqual(order, ["drag", None, None])
        self.assertTrue(self.rows("compare margins --rows 2,1,1 --columns 1,2,1")[0]["same_stationary"])

    def test_refusals_give_the_cause(self) -> None:
        for arguments, cause in {
            "ising --graph path:3 --beta 1 --dynamics kempe": "proper colouring",
            "coloring --graph path:3 --colors 3 --dynamics wolff": "agreeing",
            "ising --graph path:3 --beta 1 --field 0.1 --dynamics swendsen-wang": "field",
            "potts --graph path:3 --colors 3 --beta -1 --dynamics wolff": "negative",
            "hardcore --graph empty:3 --dynamics block": "neighbours",
            "clustering --points data/points/two-blobs.csv --clusters 2 --beta 1 --dynamics block": "--graph",
            "matching --graph path:4 --dynamics broder": "--perfect",
            "matching --graph path:4 --perfect --dynamics glauber": "--perfect",
            "matching --graph path:4 --perfect --lambda 2": "--lambda",
            "matching --graph star:6 --perfect": "4 vertices uncovered",
            "margins --rows 1,1 --columns 1,2": "add up",
            "margins --rows 2,0 --columns 2,0": "no 0/1 matrix",
            "margins --rows 3 --columns 1,2": "cannot be 3",
            "margins --rows 1.5 --columns 1": "--rows",
            "margins --rows 1 --columns 1 --dynamics glauber": "one at a time",
        }.items():
            self.refused(2, "table " + arguments, cause)
        self.refused(2, "anneal matching --graph path:4 --perfect --schedule 1:1", "no cost")
        self.refused(2, "sample margins --rows 1,1 --columns 1,1 --start 1,1,0,0 --steps 1", "not a state")
        self.refused(3, "table ising --graph grid:4x4 --beta 1 --dynamics swendsen-wang", "transitions")


if __name__ == "__main__":
    unittest.main()

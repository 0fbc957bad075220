"""Spin systems, proposals, shuffles, clustering costs, compare and anneal, from the command line."""
import math
import unittest
from fractions import Fraction

from harness import ROOT, CommandTest

BARRIER = "anneal landscape --costs 3,1,10,0,3 --start 1"
BLOBS = "clustering --points data/points/two-blobs.csv --clusters 2"


class Models(CommandTest):
    def test_spin_systems_include_the_hard_core_model(self) -> None:
        spin = self.output("export spin --graph cycle:5 --interaction - --activity 1,1.5 --exact", "1,1\n1,0")
        self.assertEqual(spin, self.output("export hardcore --graph cycle:5 --lambda 3/2 --exact"))

    def test_any_proposal_gives_the_target(self) -> None:
        chain = "landscape --weights 1,2,5 --proposal data/proposals/lopsided.csv"
        self.assertEqual(self.column("pi", f"stationary {chain} --exact"), ["1/8", "1/4", "5/8"])

    def test_a_landscape_is_uniform_unless_it_has_a_target(self) -> None:
        self.assertEqual(self.column("pi", "stationary landscape --graph star:4 --m 4.5"), [0.25] * 4)

    def test_pairwise_with_squared_distances_is_kmeans(self) -> None:
        command = "stationary clustering --clusters 2 --beta 1"
        wanted = self.column("pi", f"{command} --points -", "0\n1\n3\n")
        for flag, text in [("dissimilarities", "0,1,9\n1,0,4\n9,4,0\n"), ("points", "0,1,9\n1,0,4\n9,4,0\n"),
                           ("graph", "0 1 1\n0 2 9\n1 2 4\n"), ("points", "0\n1\n3\n")]:
            got = self.column("pi", f"{command} --cost pairwise --{flag} -", text)
            for a, b in zip(got, wanted, strict=True):
                self.assertAlmostEqual(a, b, 12)

    def test_partitions_leave_out_label_switching(self) -> None:
        labeled = self.rows(f"info {BLOBS} --beta 1 --gap")[0]
        unlabeled = self.rows(f"info {BLOBS} --beta 1 --gap --unlabeled")[0]
        self.assertEqual((labeled["states"], unlabeled["states"]), (256, 128))
        self.assertAlmostEqual(labeled["Z"] / unlabeled["Z"], 1, 10)
        self.assertGreater(unlabeled["gap"], 10 * labeled["gap"])

    def test_shuffles(self) -> None:
        dynamics = "random-to-top,transposition,transposition-distinct"
        rows = self.rows(f"info shuffle --cards 4 --dynamics {dynamics}")
        self.assertEqual([row["reversible"] for row in rows], [False, True, True])
        self.assertEqual([row["period"] for row in rows], [1, 1, 2])
        start = "8,7,6,5,4,3,2,0,1"
        row = self.rows(f"table shuffle --cards 9 --dynamics riffle --start {start}")[0]
        self.assertEqual((row["states"], row["gap"], row["worst_start"]), (362880, 0.5, start))

    def test_bad_input(self) -> None:
        proposal = "table landscape --weights 1,2 --proposal -"
        self.refused(2, proposal, "--proposal", "0.5,0.2\n0.5,0.5\n")
        self.refused(2, proposal, "negative", "1.5,-0.5\n0.5,0.5\n")
        self.refused(2, proposal, "2 states, but the proposal has 1", "1\n")
        self.refused(2, proposal + " --m 3", "--m does not apply", "0,1\n1,0\n")
        self.refused(2, "table landscape --graph star:5 --m 3", "largest degree, 4")
        self.refused(2, "table landscape --weights 1,0", "must be positive")
        self.refused(2, "table landscape --weights 1,2 --costs 1,2 --beta 1", "only one")
        self.refused(2, "table spin --graph path:2 --interaction -", "symmetric", "1,2\n3,1\n")
        self.refused(2, f"table {BLOBS} --beta 1 --cost correlation", "needs a --graph")
        self.refused(2, "table shuffle --cards 3 --start 0,0,1", "not a state")
        self.refused(3, "table shuffle --cards 14 --dynamics adjacent", "87178291200 states")


class Compare(CommandTest):
    def test_hard_core(self) -> None:
        """P - I of Metropolis is that of Glauber times (1 + lambda)/max(1, lambda)."""
        command = "compare hardcore --graph path:3 --dynamics glauber,metropolis --exact"
        for fugacity in ["1", "3", "1e-400"]:
            row = self.rows(f"{command} --lambda {fugacity}")[0]
            self.assertEqual((row["identical"], row["same_stationary"]), (False, True))
            self.assertEqual(row["peskun"], "metropolis")
            speed_up = (1 - Fraction(row["p_second"])) / (1 - Fraction(row["p_first"]))
            self.assertEqual(speed_up, (1 + Fraction(fugacity)) / max(Fraction(1), Fraction(fugacity)))

    def test_differences_below_a_double_are_seen(self) -> None:
        rows = self.rows("compare ising --graph cycle:4 --beta 0,1e-60,200 --dynamics glauber,metropolis-any")
        self.assertEqual([row["peskun"] for row in rows], ["equal", "glauber", "glauber"])

    def test_large_and_reducible_chains(self) -> None:
        rows = self.rows("compare hardcore --graph grid:5x5 --lambda 1,2 --dynamics glauber,metropolis-any")
        self.assertEqual([row["identical"] for row in rows], [True, False])
        self.assertTrue(self.rows("compare coloring --graph cycle:5 --colors 3")[0]["same_stationary"])

    def test_it_takes_two(self) -> None:
        self.refused(2, "compare hardcore --graph path:3 --dynamics glauber", "two or more")


class Anneal(CommandTest):
    def test_a_long_stage_ends_in_equilibrium(self) -> None:
        row = self.rows(f"{BARRIER} --schedule 1:1e12")[0]
        self.assertAlmostEqual(row["p_optimum"], 1 / sum(math.exp(-cost) for cost in [3, 1, 10, 0, 3]), 14)
        self.assertEqual((row["p_visited"], row["distance"], row["critical_depth"]), (1, 0, 9))

    def test_hard_core_cools_with_lambda(self) -> None:
        row = self.rows("anneal hardcore --graph path:3 --schedule 2:1e6")[0]
        self.assertAlmostEqual(row["p_optimum"], math.exp(4) / (1 + 3 * math.exp(2) + math.exp(4)), 14)

    def test_the_schedules_found_can_be_typed_back(self) -> None:
        for row in self.rows(f"{BARRIER} --optimize --steps 40"):
            steps = "" if row["kind"] == "optimized" else "--steps 40"
            again = self.rows(f"{BARRIER} --schedule {row['schedule']} {steps}")[-1]
            self.assertAlmostEqual(again["p_optimum"], row["p_optimum"], 14)

    def test_bad_input(self) -> None:
        for schedule, message in [("1", "BETA:STEPS"), ("1:-2", "whole number"), ("1:2.5", "whole number"),
                                  ("1:2,", "stage 2"), ("1:x", "1:x"), ("cosine:1,2", "linear:FIRST,LAST"),
                                  ("linear:0,1", "needs --steps"), ("geometric:0,1 --steps 9", "positive"),
                                  ("1:2 --steps 9", "do not apply"), ("1:2 --beta 1", "does not apply")]:
            self.refused(2, f"{BARRIER} --schedule {schedule}", message)
        self.refused(2, BARRIER, "--schedule")
        self.refused(2, f"{BARRIER} --optimize", "--steps")
        self.refused(2, "anneal coloring --graph path:3 --colors 3 --schedule 1:1", "no cost")
        self.refused(2, "anneal landscape --weights 1,2 --schedule 1:1", "--costs")
        self.refused(3, "anneal ising --graph cycle:15 --schedule 1:1e12", "hours")


class Tutorial(CommandTest):
    def test_every_output_is_real(self) -> None:
        blocks = (ROOT / "docs/tutorial.md").read_text("utf-8").split("```")[1::2]
        self.assertGreater(len(blocks), 10)
        for block in blocks:
            arguments, shown = block.removeprefix("console\n$ tmix ").split("\n", 1)
            self.assertTrue(shown, arguments)
            self.assertEqual(self.output(arguments)[:len(shown)], shown, arguments)


if __name__ == "__main__":
    unittest.main()

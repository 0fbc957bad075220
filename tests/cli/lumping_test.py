"""Chains whose states are too many to list, with no extra flag."""
import math
import unittest

from harness import CommandTest


class Lumping(CommandTest):
    def test_riffles_have_the_published_distances(self) -> None:
        found = self.column("distance", "curve shuffle --cards 52 --dynamics riffle --steps 5:8")
        self.assertEqual([round(distance, 3) for distance in found], [0.924, 0.614, 0.334, 0.167])

    def test_a_file_of_twins_works_as_a_generator_does(self) -> None:
        edges = "".join(f"{u} {v} 2\n" for u in range(0, 24, 2) for v in range(1, 24, 2))
        typed = self.rows("table ising --graph - --beta 0.03", edges)[0]
        made = self.rows("table ising --graph bipartite:12x12 --beta 0.06")[0]
        self.assertEqual((typed["states"], typed["t_mix"]), (2**24, made["t_mix"]))
        again = f"table ising --graph - --beta 0.03 --start {typed['worst_start']}"
        self.assertEqual(self.column("t_mix", again, edges), [typed["t_mix"]])

    def test_the_separation_of_free_sites_is_the_coupon_collector_s(self) -> None:
        missed = sum((-1) ** (k + 1) * math.comb(100, k) * (1 - k / 100) ** 600 for k in range(1, 30))
        found = self.column("distance", "curve hardcore --graph empty:100 --distance separation --steps 600")
        self.assertAlmostEqual(found[0], missed, places=9)

    def test_other_commands_answer_where_the_lumping_does(self) -> None:
        star = "hardcore --graph star:101"
        self.assertEqual(self.column("states", f"info {star}"), [str(2**100 + 1)])
        self.assertEqual(self.column("pi", f"stationary {star} --top 1 --exact"), [f"1/{2**100 + 1}"])
        values = self.column("re", "spectrum shuffle --cards 20 --dynamics riffle --top 3")
        self.assertEqual([round(value, 9) for value in values], [1, 0.5, 0.5])
        self.refused(3, f"stationary {star}", "states")
        self.refused(3, "spectrum shuffle --cards 20 --dynamics riffle --top 21", "first 20")
        self.refused(2, f"table {star} --start {','.join('1' * 101)}", "not a state")


if __name__ == "__main__":
    unittest.main()

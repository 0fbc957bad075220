"""--max-memory is kept to, whether the answer comes or is refused."""
import json
import os
import subprocess
import unittest

from harness import CommandTest, command

# The code and libraries of a run that does nothing.
OVERHEAD_MEGABYTES = 25
CHAINS = {"hardcore --graph grid:5x5": 219, "ising --graph torus:4x4 --beta 0.2": None}


def measured(arguments: str) -> tuple[int, bytes, float]:
    """The exit code, output and peak megabytes of a run."""
    with subprocess.Popen(command(f"{arguments} --format json"), stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    return os.waitstatus_to_exitcode(status), output, usage.ru_maxrss * 1024 / 1e6


class Memory(CommandTest):
    def test_a_table_stays_within_the_limit(self) -> None:
        for chain, t_mix in CHAINS.items():
            answers = set()
            for megabytes in (15, 45, 80, 160):
                with self.subTest(chain=chain, megabytes=megabytes):
                    code, output, peak = measured(f"table {chain} --max-memory {megabytes}MB")
                    self.assertLess(peak, megabytes + OVERHEAD_MEGABYTES)
                    self.assertIn(code, {15: [3], 160: [0]}.get(megabytes, [0, 3]))
                    if code == 0:
                        answers.add(json.loads(output)[0]["t_mix"])
            self.assertEqual(len(answers), 1)
            self.assertIn(t_mix, answers | {None})


if __name__ == "__main__":
    unittest.main()

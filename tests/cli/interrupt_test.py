"""Rows appear as they finish, and an interrupt keeps them."""
import json
import os
import pty
import re
import select
import signal
import subprocess
import unittest

from harness import CommandTest, command, run

# The second chain would take hours.
ENDLESS = "table ising --graph cycle:3,18,19 --beta 0.5 --all-starts --format json"
MANY_STARTS = "table hardcore --graph grid:4x7 --all-starts"


class Interrupts(CommandTest):
    def check_partial(self, output: str) -> None:
        first, *rest = json.loads(output)
        self.assertEqual((first["graph"], first["status"]), ("cycle:3", "ok"))
        self.assertLessEqual(len(rest), 1)
        for row in rest:
            self.assertEqual(row["status"], "bracket")
            self.assertIsInstance(row["t_mix_low"], int)

    def test_ctrl_c(self) -> None:
        with subprocess.Popen(command(ENDLESS), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              text=True) as process:
            assert process.stdout
            first_row = process.stdout.readline()
            process.send_signal(signal.SIGINT)
            self.check_partial(first_row + process.stdout.read())
        self.assertEqual(process.returncode, 130)

    def test_time_limit(self) -> None:
        result = run(f"{ENDLESS} --time-limit 2")
        self.check_partial(result.stdout)
        self.assertEqual(result.returncode, 3)
        self.assertIn("time limit", result.stderr)

    def test_a_terminal_is_shown_the_stage_and_the_time_left(self) -> None:
        terminal, screen = pty.openpty()
        shown = b""
        with subprocess.Popen(command(f"{MANY_STARTS} --time-limit 60"), stdout=subprocess.DEVNULL,
                              stderr=screen) as process:
            while not (found := re.search(rb"evolving starts \d+%, [\d.]+ \w+ left", shown)):
                if process.poll() is not None:
                    break
                if select.select([terminal], [], [], 1)[0]:
                    shown += os.read(terminal, 4096)
            process.terminate()
        os.close(terminal)
        os.close(screen)
        self.assertTrue(found, shown)

    def test_a_step_that_cannot_be_interrupted_is_abandoned(self) -> None:
        result = run("spectrum walk --graph path:2,9999 --lazy --time-limit 1 --format json")
        self.assertEqual([row["re"] for row in json.loads(result.stdout)], [1, 0])
        self.assertEqual(result.returncode, 3)


if __name__ == "__main__":
    unittest.main()

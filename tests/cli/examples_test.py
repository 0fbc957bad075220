"""Every example in the help runs, and the outputs shown in the manual are real."""
import re
import unittest

from harness import ROOT, CommandTest


class Examples(CommandTest):
    def test_examples_in_the_help(self) -> None:
        overview = self.output("--help")
        commands = re.findall(r"^  (\w+) ", overview.split("Commands:")[1].split("\n\n")[0], re.MULTILINE)
        self.assertIn("table", commands)
        for name in commands:
            examples = re.findall(r"^  tmix (.*)", self.output(f"{name} --help"), re.MULTILINE)
            self.assertTrue(examples, name)
            for example in examples:
                self.assertTrue(self.output(example))

    def test_outputs_in_the_manual(self) -> None:
        """A `console` block is one command after `$`, then how its output begins."""
        pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
        pattern = re.compile(r"```console\n\$ (?:build/)?tmix ([^\n]*)\n((?:(?!\$ |```)[^\n]*\n)*)```")
        blocks = [block for page in pages for block in pattern.findall(page.read_text("utf-8"))]
        self.assertTrue(blocks)
        for arguments, shown in blocks:
            self.assertEqual(self.output(arguments)[:len(shown)], shown, arguments)


if __name__ == "__main__":
    unittest.main()

"""Runs the program that the variable BW names, in a folder that lasts for one test."""

import csv
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

EXAMPLES = sorted((Path(__file__).resolve().parents[3] / "examples/attacks").glob("*.yaml"))
PROGRAM = Path(os.environ["BW"]).resolve()

RING = """
bullets: {orb: {radius: 0.25, lifetime: 2, color: "#ff0000"}}
patterns: {ring: {bullet: orb, layers: [ring: {count: 4, speed: 3}]}}
"""


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, text, name="a.yaml"):
        (self.folder / name).write_text(f"bulletweave: 1{text}", encoding="utf-8")
        return name

    def bw(self, *arguments, status=0):
        result = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder,
                                capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def trace(self, text, *options):
        """The rows of a run that must give no warning."""
        result = self.bw("trace", self.write(text), *options)
        self.assertEqual(result.stderr, "")
        return list(csv.DictReader(result.stdout.splitlines()))

    def assert_fields(self, row, **expected):
        for key, value in expected.items():
            if isinstance(value, str):
                self.assertEqual(row[key], value, f"{key} in {row}")
            else:
                self.assertAlmostEqual(float(row[key]), value, 4, f"{key} in {row}")

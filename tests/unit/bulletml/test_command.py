"""The bw command on BulletML files. Its path is the first argument."""
import csv
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BW = sys.argv.pop(1)
ATTACKS = Path(__file__).resolve().parents[3] / "examples/attacks"
AIMED = "<fire><speed>4 * $rank + $rand</speed><bullet label='=dart'/></fire>"


def bw(*arguments):
    return subprocess.run([BW, *map(str, arguments)], capture_output=True, text=True, check=False)


class Command(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, top):
        path = self.folder / "a.xml"
        path.write_text(f"<bulletml>\n<action label='top'>{top}</action></bulletml>", "utf-8")
        return path

    def trace(self, *arguments):
        result = bw("trace", *arguments)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return list(csv.DictReader(result.stdout.splitlines()))

    def test_options_place_aim_and_rank_the_pattern(self):
        options = "--steps 600 --at 0,1,600 --rank 1 --rand 1 --emitter -10,5 --player 20,45"
        rows = self.trace(self.write(AIMED), *options.split())
        self.assertEqual([(row["step"], row["type"]) for row in rows],
                         [("1", "'=dart"), ("600", "'=dart")])
        for row, frames in zip(rows, [0, 599]):
            self.assertAlmostEqual(float(row["x"]), -10 + 3 * frames, delta=1e-3)
            self.assertAlmostEqual(float(row["y"]), 5 + 4 * frames, delta=1e-3)

    def test_without_rand_the_seed_decides(self):
        runs = [self.trace(self.write(AIMED), "--seed", seed) for seed in [1, 1, 2]]
        self.assertEqual(runs[0], runs[1])
        self.assertNotEqual(runs[0], runs[2])

    def test_a_bullet_outlives_the_usual_lifetime_at_any_rate(self):
        (row,) = self.trace(self.write(AIMED), "--rand", 0, "--hz", 1, "--steps", 40)
        self.assertAlmostEqual(float(row["y"]), 2 * 2399, delta=0.01)

    def test_check_gives_the_stack_size_and_warnings(self):
        result = bw("check", self.write("<speed>1</speed>"))
        self.assertEqual(result.returncode, 0)
        self.assertIn("stack_size 1", result.stdout)
        self.assertIn("a.xml:2:21: warning: <speed> does nothing", result.stderr)

    def test_a_mistake_has_its_line_and_status_1(self):
        for command in ["check", "trace"]:
            result = bw(command, self.write("<actionRef label='top'/>"))
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.assertIn("a.xml:2:21: error: endless recursion", result.stderr)

    def test_refused_shots_are_a_warning(self):
        result = bw("trace", self.write(3 * AIMED), "--max-bullets", 2)
        self.assertEqual((result.returncode, len(result.stdout.splitlines())), (0, 3))
        self.assertIn("warning: step 1:", result.stderr)

    def test_the_options_are_refused_where_there_is_no_bulletml(self):
        result = bw("trace", ATTACKS / "flower.yaml", "--rank", 1)
        self.assertEqual(result.returncode, 1)
        self.assertIn("are for BulletML", result.stderr)


if __name__ == "__main__":
    unittest.main()

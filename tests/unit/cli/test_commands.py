"""bw check, usage and exit statuses."""

import re
import unittest

from command import EXAMPLES, RING, CommandTest


class Commands(CommandTest):
    def test_check_reports_on_every_file_and_fails_if_one_does(self):
        bad = self.write("\nbullets:\n  orb: {raduis: 1}\n", "bad.yaml")
        result = self.bw("check", bad, "gone.yaml", self.write(RING), status=1)
        errors = result.stderr.splitlines()
        self.assertEqual(errors[0],
                         "bad.yaml:3:9: error: unknown key 'raduis'; did you mean 'radius'?")
        self.assertIn("gone.yaml:1:1: error: cannot read", errors[1])
        self.assertIn("a.yaml: ok\n  max_bullets 4, max_attacks 1,", result.stdout)

    def test_check_gives_the_room_that_fading_bullets_need(self):
        self.assertNotIn("max_fading", self.bw("check", self.write(RING)).stdout)
        # A hundred die each second, and each then fades for 10 s.
        self.write("\nbullets: {orb: {lifetime: 0.1, fade_out: 10}}"
                   "\nemitters: {gun: {bullet: orb, every: 0.01}}")
        (room,) = re.findall(r"max_fading (\d+)\n", self.bw("check", "a.yaml").stdout)
        self.assertGreaterEqual(int(room), 1000)

    def test_check_gives_the_room_that_piercing_bullets_need(self):
        self.assertNotIn("max_passages", self.bw("check", self.write(RING)).stdout)
        targets = ", ".join(f"{{name: t{k}, sphere: 9}}" for k in range(10))
        self.write("\nbullets: {orb: {pierce: unlimited}}"
                   "\npatterns: {p: {bullet: orb, layers: [ring: {count: 5000}]}}"
                   f"\nscene: {{targets: [{targets}], fire: [pattern: p]}}")
        (room,) = re.findall(r"max_passages (\d+)", self.bw("check", "a.yaml").stdout)
        self.assertGreaterEqual(int(room), 5000 * 10)

    def test_a_limit_that_a_step_runs_into_is_a_warning(self):
        self.write("\nbullets: {orb: {changes: [{near: {within: 2}, become: orb}]}}"
                   "\nscene: {targets: [{name: t, sphere: 1, position: [2, 0]}],"
                   " fire: [bullet: orb]}")
        self.assertRegex(self.bw("trace", "a.yaml").stderr, r'warning: step 1: .*type "orb"')

    def test_check_warns_of_a_group_that_looks_misspelt_but_not_of_the_hosts_own(self):
        self.write("\nbullets: {orb: {hurts: [players], stopped_by: [wall]}}"
                   "\nscene: {targets: [{name: a, group: walls, sphere: 1}]}")
        self.assertEqual(self.bw("check", "a.yaml").stderr,
                         "a.yaml:2:48: warning: no target of the scene is in the group 'wall';"
                         " did you mean 'walls'?\n")

    def test_bad_input_prints_nothing_but_its_error(self):
        self.write(RING)
        self.write("\nscene: 3", "bad.yaml")
        for arguments, cause in [("trace bad.yaml", "bad.yaml:2:8: error:"),
                                 ("trace a.yaml --pattern rign", "did you mean 'ring'?"),
                                 ("trace a.yaml --set rank=1", "no parameter 'rank'")]:
            result = self.bw(*arguments.split(), status=1)
            self.assertIn(cause, result.stderr)
            self.assertEqual(result.stdout, "")

    def test_bad_usage_names_its_cause(self):
        self.write(RING)
        for arguments, cause in [("", "usage"),
                                 ("play a.yaml", "unknown command 'play'"),
                                 ("check", "no file"),
                                 ("trace a.yaml a.yaml", "only one file"),
                                 ("trace a.yaml --fast", "unknown option '--fast'"),
                                 ("trace a.yaml --time 2", "only of render and dodge"),
                                 ("check a.yaml --hz=30", "only of trace, render and dodge"),
                                 ("dodge a.yaml --path a.csv", "only of trace and render"),
                                 ("render a.yaml --hash", "--hash is an option only of trace"),
                                 ("trace a.yaml --steps", "--steps needs"),
                                 ("trace a.yaml --steps -1", "not '-1'"),
                                 ("trace a.yaml --steps 1.5", "whole number"),
                                 ("trace a.yaml --hz 0", "--hz needs"),
                                 ("trace a.yaml --hz nan", "--hz needs"),
                                 ("trace a.yaml --at 1,,2", "--at needs"),
                                 ("trace a.yaml --steps 5 --at 6", "past the last step"),
                                 ("trace a.yaml --max-bullets 0", "--max-bullets needs"),
                                 ("trace a.yaml --seed -1", "--seed needs"),
                                 ("trace a.yaml --simd mmx", "--simd needs"),
                                 ("trace a.yaml --hash --events", "only one of"),
                                 ("render a.yaml", "-o OUT.png"),
                                 ("render a.yaml -o a.bmp", "-o OUT.png")]:
            with self.subTest(arguments):
                result = self.bw(*arguments.split(), status=2)
                self.assertIn(cause, result.stderr)
                self.assertEqual(result.stdout, "")

    def test_help_and_version(self):
        self.assertIn("--max-bullets", self.bw("trace", "--help").stdout)
        self.assertRegex(self.bw("--version").stdout, r"^bw \d+\.\d+\.\d+\n$")

    def test_every_example_plays_in_the_world_that_it_asks_for(self):
        self.assertGreaterEqual(len(EXAMPLES), 12)
        for example in EXAMPLES:
            with self.subTest(example.name):
                result = self.bw("trace", example, "--stats", "--hz", 20, "--steps", 400)
                self.assertEqual(result.stderr, "")
                counts = [int(row.split(",")[1]) for row in result.stdout.splitlines()[1:]]
                self.assertGreater(max(counts), 10)


if __name__ == "__main__":
    unittest.main()

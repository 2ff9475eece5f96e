"""bw trace --gpu, against the same trace on the CPU."""

import os
import unittest
from unittest import mock

from command import RING, CommandTest

FIGHT = """
bullets:
  orb: {radius: 0.25, lifetime: 0.71, damage: 1, hurts: [default], stopped_by: [walls], bounce: 1}
patterns: {ring: {bullet: orb, layers: [ring: {count: 5, speed: 9}]}}
scene:
  targets:
    - {name: ship, position: [0, 4], parts: [{name: bow, sphere: 1, health: 1}]}
    - {name: wall, group: walls, box: [1, 20, 4], position: [3, 0]}
  fire:
    - {pattern: ring}
    - {bullet: orb, velocity: [0, 16]}
    - {pattern: ring, time: 0.41, position: [-0.3, 0]}
"""


def order(row: dict[str, str]) -> list[str]:
    return [row.get(key, "") for key in ("step", "event", "bullet", "id")]


class TraceOnTheGpu(CommandTest):
    def assert_same_rows(self, *options: str) -> list[dict[str, str]]:
        expected = sorted(self.trace(FIGHT, *options), key=order)
        found = sorted(self.trace(FIGHT, *options, "--gpu"), key=order)
        self.assertEqual(list(map(order, found)), list(map(order, expected)))
        for row, wanted in zip(found, expected):
            for key in wanted.keys() - {"step_ns", "instances_ns"}:
                if key in ("type", "event", "target") or not wanted[key]:
                    self.assertEqual(row[key], wanted[key])
                else:
                    self.assertAlmostEqual(float(row[key]), float(wanted[key]), delta=1e-3)
        return found

    def test_positions(self) -> None:
        self.assertEqual(len(self.assert_same_rows("--at", "0,60")), 6 + 5)

    def test_events(self) -> None:
        self.assertEqual({row["event"] for row in self.assert_same_rows("--events")},
                         {"volley", "hit", "break", "death", "attack_end"})

    def test_counts(self) -> None:
        counts = {row["step"]: row["bullets"] for row in self.assert_same_rows("--stats")}
        self.assertEqual(counts["60"], "5")

    def test_what_it_lacks_is_an_error_with_a_name(self) -> None:
        homing = "\nbullets: {bee: {homing: 1}}\nscene: {fire: [{bullet: bee, time: 0.5}]}"
        slowed = RING + "scene: {fire: [{pattern: ring, time_scale: 0.5}]}"
        for text, feature in [(homing, "homing"), (slowed, "time_scale")]:
            self.assertIn(feature, self.bw("trace", self.write(text), "--gpu", status=1).stderr)
        self.assertIn("hashes", self.bw("trace", "a.yaml", "--gpu", "--hash", status=2).stderr)

    def test_no_driver_is_an_error(self) -> None:
        with mock.patch.dict(os.environ, __EGL_VENDOR_LIBRARY_FILENAMES="none.json"):
            result = self.bw("trace", self.write(RING), "--gpu", status=1)
        self.assertIn("needs OpenGL 4.3", result.stderr)


if __name__ == "__main__":
    unittest.main()

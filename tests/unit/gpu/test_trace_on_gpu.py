"""bw trace --gpu on the API that BW_GPU_API names, against the same trace on the CPU."""

import os
import unittest
from unittest import mock

from command import RING, CommandTest

GPU = ("--gpu", "--gpu-api", os.environ["BW_GPU_API"])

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
        found = sorted(self.trace(FIGHT, *options, *GPU), key=order)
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
        aura = "\nbullets: {aura: {pierce: {count: 9, delay: 1}}}\nscene: {fire: [{bullet: aura}]}"
        slowed = RING + "scene: {fire: [{pattern: ring, time_scale: 0.5}]}"
        for text, feature in [(aura, "pierce.delay"), (slowed, "time_scale")]:
            self.assertIn(feature, self.bw("trace", self.write(text), *GPU, status=1).stderr)
        self.assertIn("hashes", self.bw("trace", "a.yaml", *GPU, "--hash", status=2).stderr)

    def test_the_api_must_be_known_and_go_with_the_gpu(self) -> None:
        for options, reason in [(("--gpu", "--gpu-api", "metal"), "gl or vulkan"),
                                (GPU[1:], "needs --gpu")]:
            self.assertIn(reason, self.bw("trace", "a.yaml", *options, status=2).stderr)

    def test_no_driver_is_an_error(self) -> None:
        with mock.patch.dict(os.environ, __EGL_VENDOR_LIBRARY_FILENAMES="none.json",
                             VK_DRIVER_FILES="none.json", VK_ICD_FILENAMES="none.json"):
            self.assertIn("needs OpenGL 4.3",
                          self.bw("trace", self.write(RING), "--gpu", status=1).stderr)
            self.assertIn("device", self.bw("trace", "a.yaml", *GPU, status=1).stderr)


if __name__ == "__main__":
    unittest.main()

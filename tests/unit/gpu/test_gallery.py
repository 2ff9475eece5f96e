"""Every YAML attack of the gallery, through bw trace --gpu on the API that BW_GPU_API names.

A scene with targets must have the CPU's events, and any other its positions. On Vulkan the
validation layers are on, and would print among the rows.
"""

import csv
import math
import os
import unittest
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from command import EXAMPLES, CommandTest

GPU = ("--gpu", "--gpu-api", os.environ["BW_GPU_API"])
os.environ["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation"
os.environ["VK_LAYER_ENABLES"] = "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"

# How far apart, in metres and in seconds, two rows may be.
LENGTH = 0.01
TIME = 0.002

Row = dict[str, str]


def place(row: Row) -> list[float]:
    return [float(row[axis] or 0) for axis in "xyz"]


def is_like(row: Row, other: Row) -> bool:
    def gap(key: str) -> float:
        return abs(float(row.get(key) or 0) - float(other.get(key) or 0))

    return (gap("time") <= TIME and math.dist(place(row), place(other)) <= LENGTH
            and max(map(gap, ("nx", "ny", "nz", "damage", "radius"))) <= 3 * LENGTH)


def cell(row: Row, offset: int = 0) -> tuple[object, ...]:
    """Rows that are alike lie in the same cell, or in neighbours."""
    x, y, z = place(row)
    kind = (row["event"], row["target"]) if "event" in row else (row["step"], row["type"])
    return (*kind, math.floor((x + 0.7 * y + 0.4 * z) / (2 * LENGTH)) + offset)


def unmatched(cpu: list[Row], gpu: list[Row]) -> list[tuple[str, Row]]:
    """Pairs rows off, but not by id, since a child attack takes other slots on the GPU."""
    waiting = defaultdict(list)
    for row in gpu:
        waiting[cell(row)].append(row)
    rest = []
    for row in cpu:
        near = [other for offset in (0, -1, 1) for other in waiting[cell(row, offset)]]
        found = next((other for other in near if is_like(row, other)), None)
        if found:
            waiting[cell(found)].remove(found)
        else:
            rest.append(("CPU", row))
    return rest + [("GPU", row) for rows in waiting.values() for row in rows]


class Gallery(CommandTest):
    def trace_both(self, path: Path) -> list[str]:
        has_targets = "targets:" in path.read_text(encoding="utf-8")
        options = ("--events", "--steps", 290) if has_targets else ("--hz", 30, "--at", "50,125")
        results = [self.bw("trace", path, *options, *side) for side in ((), GPU)]
        return [result.stdout + result.stderr for result in results]

    def test_each_attack_plays_as_on_the_cpu(self) -> None:
        hits = 0
        with ThreadPoolExecutor(1 + (os.cpu_count() or 1) // 3) as pool:
            for path, texts in zip(EXAMPLES, pool.map(self.trace_both, EXAMPLES)):
                with self.subTest(path.name):
                    self.assertNotIn("Validation", texts[1])
                    cpu, gpu = (list(csv.DictReader(text.splitlines())) for text in texts)
                    self.assertTrue(cpu)
                    self.assertEqual(unmatched(cpu, gpu)[:6], [])
                    hits += sum(row.get("event") == "hit" for row in cpu)
        self.assertGreater(hits, 1000)


if __name__ == "__main__":
    unittest.main()

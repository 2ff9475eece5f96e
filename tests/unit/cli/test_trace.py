"""The CSV of bw trace."""

import unittest

from command import EXAMPLES, RING, CommandTest

RANGE = """
bullets:
  shot: {radius: 0.5, damage: 3, hurts: [default], stopped_by: [walls], pierce: 1}
scene:
  targets:
    - {name: ship, position: [0, 4], parts: [{name: bow, sphere: 1, health: 2}]}
    - {name: wall, group: walls, box: [20, 1, 4], position: [0, 10]}
  fire: [{bullet: shot, velocity: [0, 16]}]
"""


class Trace(CommandTest):
    def test_headers(self):
        for option, header in [("--at=1", "step,id,type,x,y,z,radius"),
                               ("--events", "step,time,event,bullet,target,x,y,z,nx,ny,nz,damage"),
                               ("--hash", "step,hash"),
                               ("--stats", "step,bullets,nodes,attacks,step_ns,instances_ns")]:
            self.assertEqual(self.bw("trace", self.write("\n"), option).stdout.split()[0], header)

    def test_positions_are_of_the_last_step_unless_others_are_chosen(self):
        rows = self.trace(RING)
        self.assertEqual(len(rows), 4)
        self.assert_fields(rows[1], step="60", type="orb", x=0, y=3, z="0", radius="0.25")
        rows = self.trace(RING, "--hz", 10, "--at", "5,0,5")
        self.assertEqual([row["step"] for row in rows], ["0"] * 4 + ["5"] * 4)
        self.assert_fields(rows[4], id=rows[0]["id"], x=1.5, y=0)

    def test_an_id_is_never_used_for_a_second_bullet(self):
        rows = self.trace(RING + "emitters: {e: {pattern: ring, every: 3}}",
                          "--hz", 1, "--at", "0,3,6", "--max-bullets", 4)
        self.assertEqual(len({row["id"] for row in rows}), 12)

    def test_a_step_is_the_same_however_long_the_run(self):
        text = RING + "emitters: {e: {pattern: ring, every: 1.1}}"
        for output in (["--at", 140], ["--at", 140, "--hash"]):
            self.assertEqual(self.trace(text, *output), self.trace(text, *output, "--steps", 900))

    def test_a_small_pool_plays_a_scene_that_asks_for_a_vast_one(self):
        text = RING.replace("count: 4", "count: 16e6") + "emitters: {e: {pattern: ring}}"
        result = self.bw("trace", self.write(text), "--max-bullets", 10)
        self.assertIn("refused", result.stderr)

    def test_events_give_times_points_and_damage(self):
        bullet = self.trace(RANGE, "--at", 0)[0]["id"]
        hit, broken, stop, death = self.trace(RANGE, "--events")
        self.assert_fields(hit, step="10", time=2.5 / 16, event="hit", bullet=bullet,
                           target="ship/bow", x=0, y=3, z=0, nx=0, ny=-1, nz=0, damage=3)
        self.assert_fields(broken, event="break", bullet="", target="ship/bow", x="")
        self.assert_fields(stop, time=9 / 16, event="hit", target="wall", y=9.5, damage="0")
        self.assert_fields(death, time=9 / 16, event="death", bullet=bullet, target="", y=9,
                           nx="", damage="")

    def test_an_attack_ends_after_its_last_death(self):
        rows = self.trace(RING, "--events", "--steps", 200)
        self.assertEqual([row["event"] for row in rows], ["death"] * 4 + ["attack_end"])
        self.assert_fields(rows[-1], step="120", time=2, bullet="")

    def test_a_lone_pattern_meets_no_targets(self):
        text = RING + "scene: {targets: [{name: a, sphere: 9}], fire: [pattern: ring]}"
        self.assertEqual(len(self.trace(text)), 0)
        self.assertEqual(len(self.trace(text, "--pattern", "ring")), 4)

    def test_stats_count_what_lives_at_every_step(self):
        rows = self.trace(RING, "--stats", "--hz", 1, "--steps", 2)
        self.assert_fields(rows[0], step="1", bullets="4", attacks="1")
        self.assert_fields(rows[1], step="2", bullets="0", nodes="0", attacks="0")
        self.assertGreater(int(rows[0]["step_ns"]), 0)

    def test_a_refused_shot_is_a_warning(self):
        for text, count in [(RING, 3), (RING + "emitters: {e: {pattern: ring}}", 3),
                            (RING + "emitters: {e: {pattern: ring}}", 7)]:
            result = self.bw("trace", self.write(text), "--max-bullets", count)
            self.assertRegex(result.stderr, "warning.*max_bullets")
            self.assertEqual(len(result.stdout.split()), 1 + count // 4 * 4)

    def test_a_parameter_can_be_set_and_the_world_grows_with_it(self):
        text = RING.replace("count: 4", "count: {base: 1, per_parameter: {rank: 10}}")
        self.assertEqual(len(self.trace(text + "parameters: {rank: 0}", "--set", "rank=5")), 51)

    def test_the_hash_follows_the_seed_but_not_threads_or_simd(self):
        [example] = [path for path in EXAMPLES if path.stem == "broadside"]

        def digest(*options):
            return self.bw("trace", example, "--hash", *options).stdout

        self.assertRegex(digest(), r"\n60,[0-9a-f]{16}\n$")
        self.assertEqual(digest(), digest("--threads", 3, "--simd", "scalar"))
        self.assertNotEqual(digest(), digest("--seed", 1))

    def test_a_bullet_that_is_shot_down_stands_in_the_target_column(self):
        text = """
bullets:
  rocket: {radius: 0.5, hurts: [], shootable: {group: rockets, health: 2}}
  shot: {radius: 0.5, hurts: [rockets], damage: 1}
scene:
  fire:
    - {bullet: rocket, position: [11, 0], velocity: [-4, 0]}
    - {bullet: shot, velocity: [16, 0]}
    - {bullet: shot, position: [-2, 0], velocity: [16, 0]}
"""
        rocket, first, second = (row["id"] for row in self.trace(text, "--at", 0))
        rows = self.trace(text, "--events")
        hits = [row for row in rows if row["event"] == "hit"]
        self.assertEqual(len(hits), 2)
        self.assert_fields(hits[0], bullet=first, target=f"bullet {rocket}", time=0.5, damage=1)
        self.assert_fields(hits[1], bullet=second, target=f"bullet {rocket}", time=0.6)
        [death] = [row for row in rows if row["event"] == "death" and row["bullet"] == rocket]
        self.assert_fields(death, time=0.6, x=8.6)

    def test_names_stay_text(self):
        for written, shown in [("'a,\"b\"'", 'a,"b"'), ("弾", "弾"), ("'=1+1'", "'=1+1")]:
            self.assertEqual(self.trace(RING.replace("orb", written))[0]["type"], shown)


if __name__ == "__main__":
    unittest.main()

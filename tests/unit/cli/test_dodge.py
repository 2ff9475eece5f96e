"""bw dodge on patterns whose answer follows from geometry, and the paths that bw trace plays."""

import csv
import math
import re
import unittest

from command import EXAMPLES, CommandTest

# Enough to find each way through below, and quick where there is none.
EFFORT = 0.05
FIELD = "bounds: {min: [-10, -10], max: [10, 10]}"
PLAYER = "targets: [{name: me, sphere: 0.25}]"


def walls(*gaps, width=1.5, field=FIELD):
    """Walls that fall from y = 10 at a speed of 5, one every 2 s, each with a gap about an x.
    The player's centre has `width` - 1 of room in a gap."""
    fire = [f"{{pattern: half, time: {2 * k}, position: [{x + side * (width / 2 + 10)}, 10]}}"
            for k, x in enumerate(gaps) for side in (-1, 1)]
    return ("\nbullets: {orb: {radius: 0.25, lifetime: 4.5, culling: never}}"
            "\npatterns: {half: {bullet: orb, layers: [linear: {speed: 5, paths: [direction:"
            " [0, -1]]}, line: {count: 41, length: 20, axis: [1, 0, 0]}]}}"
            f"\nscene: {{{field}, {PLAYER}, fire: [{', '.join(fire)}]}}")


def closing_ring(count):
    """Closes from a radius of 5 at a speed of 1."""
    return ("\nbullets: {orb: {radius: 0.25}}\npatterns: {ring: {bullet: orb, layers:"
            f" [ring: {{count: {count}, radius: 5, speed: -1}}]}}}}"
            f"\nscene: {{{PLAYER}, fire: [pattern: ring]}}")


def sniper(aim):
    return ("\nbullets: {orb: {radius: 0.25, lifetime: 3}}"
            f"\nemitters: {{gun: {{bullet: orb, speed: 10, every: 0.25, aim: {aim}}}}}"
            f"\nscene: {{{FIELD}, {PLAYER},"
            " fire: [{emitter: gun, position: [0, 9], target: me}]}")


class Dodge(CommandTest):
    def hits(self, *options):
        result = self.bw("trace", *options, "--path", "way.csv", "--events")
        return [row for row in csv.DictReader(result.stdout.splitlines())
                if row["event"] in ("hit", "beam", "blast")]

    def dodge(self, text, speed, seconds, verdict, effort=EFFORT):
        """Checks the verdict and the path, and returns the report."""
        report = self.bw("dodge", self.write(text), "--player", "me", "--speed", speed, "--time",
                         seconds, "--effort", effort, "-o", "way.csv").stdout
        self.assertEqual(report.splitlines()[0], f"dodgeable: {verdict}")
        header, *lines = (self.folder / "way.csv").read_text().splitlines()
        self.assertEqual(header, "time,x,y,z")
        self.rows = [[float(field) for field in line.split(",")] for line in lines]
        self.assertEqual(self.rows[0], [0, 0, 0, 0])
        for before, after in zip(self.rows, self.rows[1:]):
            self.assertLessEqual(math.dist(before[1:], after[1:]), speed * (after[0] - before[0]))
        hits = self.hits("a.yaml", "--player", "me")
        if verdict == "yes":
            self.assertEqual((hits, self.rows[-1][0]), ([], seconds))
        else:
            self.assertIn("no proof", report)
            self.assertAlmostEqual(self.lasted(report), float(hits[0]["time"]), delta=0.006)
        return report

    def lasted(self, report):
        return float(re.findall(r"lasted (\S+) s", report)[0])

    def clearance(self, report):
        return float(re.findall(r"narrowest clearance: (\S+)", report)[0])

    def test_a_gap_is_reached_only_by_a_player_who_is_fast_enough(self):
        # Backing away, the player meets the wall at t <= 4, and the gap's edge is 7.75 aside.
        # A speed v gets there if v^2 t^2 >= 7.75^2 + (5 t - 10)^2 at some t, so from 3.06 up.
        self.dodge(walls(8), 3.5, 5, "yes")
        self.assertLessEqual(max(abs(value) for row in self.rows for value in row[1:3]), 10)
        self.assertEqual({row[3] for row in self.rows}, {0})
        self.dodge(walls(8), 2.6, 5, "no")

    def test_the_clearance_nears_half_the_room_in_a_gap(self):
        clearance = self.clearance(self.dodge(walls(3, width=2), 5, 5, "yes"))
        self.assertTrue(0.4 < clearance <= 0.501, clearance)

    def test_the_clearance_is_to_the_end_of_a_long_bullet(self):
        # Both knives creep toward the player, who can hardly move.
        fire = ", ".join(f"{{bullet: knife, position: [{4 * side}, 0],"
                         f" velocity: [{-0.5 * side}, 0]}}" for side in (-1, 1))
        text = ("\nbullets: {knife: {radius: 0.25, hitbox: {length: 3}}}"
                f"\nscene: {{{FIELD}, {PLAYER}, fire: [{fire}]}}")
        clearance = self.clearance(self.dodge(text, 0.001, 2, "yes"))
        self.assertAlmostEqual(clearance, 4 - 1 - 1.5 - 0.25 - 0.25, delta=0.01)

    def test_the_clearance_counts_what_could_hit_a_part_and_nothing_while_invulnerable(self):
        # The bullet passes y from the player's centre at 1 s, and is 2 further on at 1.5 s.
        text = ("\nbullets: {orb: {radius: 0.25, hurts: [core]}}"
                "\nscene: {targets: [{name: me, %s}],"
                " fire: [{bullet: orb, position: [-4, %s], velocity: [4, 0]}]}")
        for player, y, gap in [("parts: [{sphere: 0.25, group: core}]", 1, 1 - 0.5),
                               ("sphere: 0.25, group: core, invulnerable: 1.51", 0, 2 - 0.5)]:
            clearance = self.clearance(self.dodge(text % (player, y), 0.001, 2, "yes"))
            self.assertAlmostEqual(clearance, gap, delta=0.01)
        armoured = "group: core, parts: [{sphere: 0.25, group: armour}]"
        self.assertNotIn("clearance", self.dodge(text % (armoured, 0), 0.001, 2, "yes"))

    def test_narrow_gaps_far_apart_are_threaded_in_turn(self):
        self.dodge(walls(4, -4, 3, width=1.3), 6, 9, "yes", effort=0.5)

    def test_a_closed_wall_ends_the_best_try_at_the_far_edge(self):
        lasted = self.lasted(self.dodge(walls(0, width=0.5), 8, 5, "no"))
        self.assertTrue(3.85 < lasted < 3.92, lasted)  # (20 - 0.5) / 5, or a little more in a notch

    def test_bounds_with_height_let_the_player_hop_over_a_wall(self):
        field = "bounds: {min: [-10, -10, -2], max: [10, 10, 2]}"
        self.dodge(walls(0, width=0.5, field=field), 2, 5, "yes")

    def test_a_ring_is_left_only_while_its_gaps_are_wide_enough(self):
        # Neighbours are 2 r sin(180 / count) apart, and the player needs 1. At a speed of 4 it
        # meets the ring at r = 4, where 18 bullets leave 1.39 and 30 leave 0.84.
        self.dodge(closing_ring(18), 4, 6, "yes")
        lasted = self.lasted(self.dodge(closing_ring(30), 4, 6, "no"))
        self.assertAlmostEqual(lasted, 4.5, delta=0.02)

    def test_aimed_shots_follow_the_path_that_is_tried(self):
        # The first shot flies for 0.9 s, in which the player must get 0.5 aside.
        for aim in ("direct", "lead"):
            self.dodge(sniper(aim), 3, 8, "yes")
        self.dodge(sniper("direct"), 0.4, 8, "no")

    def test_a_beam_and_a_blast_are_outrun_or_not(self):
        # Each covers all within 2 of the player's line or place after 1 s.
        beam = "\nbeams: {a: {warning: 1, radius: 1.75}}", "{beam: a, position: [-30, 0]}"
        bomb = ("\nbullets: {a: {lifetime: 1, explosion: {radius: 2.75}}}",
                "{bullet: a, position: [1, 0]}")
        for definition, entry in (beam, bomb):
            text = f"{definition}\nscene: {{{PLAYER}, fire: [{entry}]}}"
            self.dodge(text, 2.2, 3, "yes")
            self.assertAlmostEqual(self.lasted(self.dodge(text, 1.9, 3, "no")), 1, delta=0.02)

    def test_bullets_that_cannot_hurt_the_player_are_no_danger(self):
        text = closing_ring(100).replace("radius: 0.25}}", "radius: 0.25, hurts: [foes]}}")
        self.assertNotIn("clearance", self.dodge(text, 1, 6, "yes"))

    def test_bulletml_is_rewound_with_the_world(self):
        (self.folder / "aim.xml").write_text(
            '<bulletml><action label="top"><repeat><times>30</times><action><fire><bullet/></fire>'
            "<wait>9</wait></action></repeat></action></bulletml>")
        self.dodge("\nbullets: {orb: {}}\nbulletml: {aim: {file: aim.xml, bullet: orb}}"
                   f"\nscene: {{{FIELD}, {PLAYER}, fire:"
                   " [{bulletml: aim, position: [0, 6], scale: 0.1, target: me}]}", 2, 6, "yes")

    def test_the_boss_can_be_dodged_and_the_search_shows_progress(self):
        boss = next(example for example in EXAMPLES if example.name == "boss.yaml")
        result = self.bw("dodge", boss, "--player", "player", "--speed", 4, "--time", 22,
                         "--effort", EFFORT, "-o", "way.csv")
        self.assertTrue(result.stdout.startswith("dodgeable: yes\n"))
        self.assertRegex(result.stdout, r"\n +21\.00 +22\.00 +[\d.]+\n$")
        self.assertRegex(result.stderr, r"\d+%: ")
        self.assertEqual(self.hits(boss, "--player", "player"), [])

    def test_mistakes_are_named_and_leave_no_file(self):
        self.write(walls(0))
        self.write(walls(0).replace("name: me", "name: me, position: [11, 0]"), "out.yaml")
        asked = "--speed 1 --time 1 -o way.csv --player"
        for arguments, status, cause in [
                (f"dodge a.yaml {asked} mee", 1, "did you mean 'me'?"),
                (f"dodge out.yaml {asked} me", 1, "starts outside the bounds"),
                (f"dodge a.yaml {asked} me -o a.yaml", 2, "PATH.csv"),
                (f"dodge a.yaml {asked} me --hz 1e6 --time 2", 2, "the limit"),
                ("dodge a.yaml --player me", 2, "--speed V"),
                ("trace a.yaml --path way.csv", 2, "needs --player"),
                ("trace a.yaml --player me", 2, "a name and --path"),
                ("trace a.yaml --player me --path way.csv", 1, "cannot read 'way.csv'")]:
            with self.subTest(arguments):
                self.assertIn(cause, self.bw(*arguments.split(), status=status).stderr)
        self.assertEqual(list(self.folder.glob("way*")), [])

    def test_a_path_moves_its_target_in_straight_lines_however_it_was_saved(self):
        # The player leaves (0, 4) at 1 s, and its surface meets the bullet's when x is 2.5.
        self.write("\nbullets: {orb: {radius: 0.25}}\nscene: {fire: [{bullet: orb, position:"
                   " [3, 4]}], targets: [{name: me, sphere: 0.25, velocity: [0, 9]}]}")
        for text in ["time,x,y,z\n1,0,4,0\n3,4,4,0\n", "1,0,4\r3,4,4",
                     '\ufeff"Time", X, Y, Z\r\n\r\n1, 0, "4", 0\r\n3e0,4,4.0,0\r\n,,,\r\n']:
            (self.folder / "way.csv").write_bytes(text.encode())
            (hit,) = self.hits("a.yaml", "--player", "me")
            self.assert_fields(hit, time=2.25, x=2.75, y=4)

    def test_the_first_shot_aims_at_the_start_of_a_path(self):
        (self.folder / "way.csv").write_text("0,5,9,0\n")
        self.assert_fields(self.hits(self.write(sniper("direct")), "--player", "me")[0], time=0.45)

    def test_a_bad_path_is_refused_at_its_line(self):
        self.write(walls(0))
        for data, cause in [(b"time,x,y,z\n0;1;2;3\n", "way.csv:2: expected the numbers"),
                            (b"x,y,z,time\n0,1,2,3\n", "way.csv:1: expected the numbers"),
                            (b"0,1 2,3\n", "way.csv:1: expected the numbers"),
                            (b"1,0,0,0\n1,1,0,0\n", "way.csv:2: times must rise"),
                            (b"0,1e20,0,0\n", "limit"), (b"0,1\n", "at least"), (b"", "no rows"),
                            ("0,1,2,3".encode("utf-16"), "UTF-8")]:
            (self.folder / "way.csv").write_bytes(data)
            result = self.bw("trace", "a.yaml", "--player", "me", "--path", "way.csv", status=1)
            self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main()

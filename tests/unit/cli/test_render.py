"""The pictures of bw render."""

import struct
import unittest
import zlib

from command import RING, CommandTest

SIZE = 64
# Four pixels to a unit of length, with the origin in the middle.
FRAMED = ["--size", SIZE, "--radius", 8, "--view", "0,90", "--time", 1]


def predict(kind, left, up, corner):
    paeth = min(left, up, corner, key=lambda value: abs(left + up - corner - value))
    return [0, left, up, (left + up) // 2, paeth][kind]


def read_png(data):
    """The rows of bytes of an RGB picture with one IDAT chunk."""
    width, height = struct.unpack(">II", data[16:24])
    stream = zlib.decompressobj().decompress(data[data.index(b"IDAT") + 4:])
    rows = [[0] * (3 * width + 3)]
    for y in range(height):
        kind, *line = stream[y * (3 * width + 1):(y + 1) * (3 * width + 1)]
        row = [0, 0, 0]
        for x, byte in enumerate(line):
            row.append((byte + predict(kind, row[x], rows[-1][x + 3], rows[-1][x])) % 256)
        rows.append(row)
    return [row[3:] for row in rows[1:]]


class Render(CommandTest):
    def picture(self, text, *options):
        self.bw("render", self.write(text), "-o", "a.png", *options)
        return read_png((self.folder / "a.png").read_bytes())

    def light_at(self, rows, x, y):
        """The most red, green and blue among the four pixels that meet at (x, y)."""
        column, row = int(SIZE / 2 + 4 * x), int(SIZE / 2 - 4 * y)
        return [max(rows[row - dy][3 * (column - dx) + channel] for dx in (0, 1) for dy in (0, 1))
                for channel in range(3)]

    def assert_lit(self, text, lit, dark):
        rows = self.picture(text, *FRAMED)
        self.assertGreater(max(self.light_at(rows, *lit)), 90)
        self.assertLess(max(self.light_at(rows, *dark)), 60)

    def test_a_field_shows_its_outline(self):
        rows = self.picture("\nscene: {fields: [{box: [8, 8], drag: 1}]}", *FRAMED)
        self.assertGreater(max(self.light_at(rows, 4, 0)), max(self.light_at(rows, 2, 0)) + 30)

    def test_a_streak_breaks_where_its_bullet_wraps(self):
        text = """
bullets: {orb: {radius: 0.5, trail: 1, edges: {wrap: [x]}}}
scene:
  bounds: {min: [-7, -7], max: [7, 7]}
  fire: [{bullet: orb, position: [4, 0], velocity: [5.1, 0]}]
"""
        rows = self.picture(text, *FRAMED, "--trail", 9)
        for x in (5.5, -6):
            self.assertGreater(max(self.light_at(rows, x, 0)), 90)
        self.assertLess(max(self.light_at(rows, 0, 0)), 60)

    def test_bullets_show_in_their_places_and_colours(self):
        text = RING + "scene: {fire: [{bullet: orb, position: [1, 0], velocity: [4, 3]}]}"
        self.assert_lit(text, (5, 3), (5, -3))
        red, _, blue = self.light_at(self.picture(text, *FRAMED), 5, 3)
        self.assertGreater(red, blue + 30)

    def test_in_perspective_the_draw_order_comes_before_depth(self):
        text = ("\nbullets: {far: {radius: 4, color: '#f00', draw_order: %d},"
                " near: {radius: 4, color: '#00f'}}"
                "\nscene: {fire: [{bullet: far, position: [0, 0, -1]}, {bullet: near}]}")
        for order, is_red in [(1, True), (0, False), (-1, False)]:
            red, _, blue = self.light_at(self.picture(text % order, *FRAMED), 3, 0)
            self.assertEqual(red > blue, is_red, order)

    def test_a_stretched_bullet_reaches_back(self):
        self.assert_lit("\nbullets: {a: {radius: 0.5, stretch: 1}}"
                        "\nscene: {fire: [{bullet: a, time: 1, velocity: [5, 0]}]}",
                        (-3, 0), (3, 0))

    def test_a_trail_is_bolder_than_a_streak(self):
        text = ("\nbullets: {a: {radius: 0.5}, b: {radius: 0.5, trail: 1}}\nscene: {fire: ["
                "{bullet: a, position: [-6, 4], velocity: [12, 0]},"
                "{bullet: b, position: [-6, -4], velocity: [12, 0]}]}")
        rows = self.picture(text, *FRAMED, "--trail", 2)
        self.assertGreater(self.light_at(rows, 0, -4)[0], self.light_at(rows, 0, 4)[0] + 30)

    def test_targets_and_parts_show(self):
        self.assert_lit("\nscene: {targets: [{name: a, position: [3, 0],"
                        " parts: [{box: [4, 4, 1], position: [0, 3]}]}]}", (5, 3), (-5, 3))

    def test_a_beam_shows_as_far_as_its_wall(self):
        self.assert_lit("\nbeams: {a: {duration: 2, stopped_by: [default]}}"
                        "\nscene: {fire: [{beam: a, position: [-7, 0]}],"
                        " targets: [{name: b, box: [1, 4, 1]}]}", (-4, 0), (6, 0))

    def test_an_explosion_shows(self):
        self.assert_lit("\nbullets: {a: {lifetime: 0.9, explosion: {radius: 3}}}"
                        "\nscene: {fire: [{bullet: a, position: [4, 4]}]}", (4.5, 4), (-4, -4))

    def test_the_bounds_show_and_are_framed(self):
        text = "\nscene: {bounds: {min: [-6, -2], max: [4, 5]}}"
        for lit in [(4, 0), (-6, 0), (0, 5), (0, -2)]:
            self.assert_lit(text, lit, (6, 0))
        rows = self.picture(RING + "scene: {fire: [pattern: ring], bounds: {min: [-20, -20],"
                            " max: [20, 20]}}", "--size", SIZE)
        self.assertGreater(max(rows[SIZE // 2][:15]), 90)

    def test_a_path_shows_with_its_target_on_it(self):
        (self.folder / "way.csv").write_text("0,-6,3,0\n1,2,3,0\n")
        rows = self.picture("\nscene: {targets: [{name: me, box: [4, 4, 1]}]}", *FRAMED,
                            "--player", "me", "--path", "way.csv")
        self.assertGreater(self.light_at(rows, -4, 3)[1], 90)
        self.assertGreater(max(self.light_at(rows, 4, 4)), 90)
        self.assertLess(max(self.light_at(rows, -2, -1)), 60)

    def test_a_preview_can_have_y_point_down(self):
        text = RING + "scene: {fire: [{bullet: orb, position: [5, 3]}]}\npreview: {y_down: true}"
        self.assert_lit(text, (5, -3), (5, 3))
        rows = self.picture(text, "--size", SIZE, "--radius", 8, "--time", 1)
        self.assertGreater(max(self.light_at(rows, 5, -3)), 90)

    def test_the_camera_finds_a_scene_of_any_size_anywhere(self):
        for place, speed in [(0, 3), (5000, 0.5), (-100, 4000)]:
            text = RING.replace("speed: 3", f"speed: {speed}")
            text += f"scene: {{fire: [{{pattern: ring, position: [{place}, 9]}}]}}"
            rows = self.picture(text, "--size", "80x40")
            self.assertEqual((len(rows[0]), len(rows)), (240, 40))
            for half in (rows[:15], rows[25:]):
                self.assertGreater(max(map(max, half)), 90)

    def test_the_camera_allows_for_a_targets_scale(self):
        text = "\nscene: {targets: [{name: a, box: [%s], scale: %s}]}"
        self.assertTrue(self.picture(text % ("2, 1, 1", 4), "--size", SIZE) ==
                        self.picture(text % ("8, 4, 4", 1), "--size", SIZE))

    def test_the_camera_takes_in_a_field_unless_it_dwarfs_the_scene(self):
        text = ("\nscene: {targets: [{name: a, sphere: 2, position: [-5, 0]}],"
                " fields: [{%s, drag: 1}]}")
        # Target and field reach from x = -7 to 7, and the view has a margin of 8%.
        for field in ("sphere: 3, position: [4, 0]", "box: [6, 4], position: [4, 0]"):
            chosen = self.picture(text % field, "--size", SIZE)
            given = self.picture(text % field, "--size", SIZE, "--radius", 7 * 1.08)
            gaps = [abs(a - b) for rows in zip(chosen, given) for a, b in zip(*rows)]
            self.assertLessEqual(max(gaps), 2)
        self.assertTrue(self.picture(text % "box: [900, 900]", "--size", SIZE) ==
                        self.picture(text % "pull: 1", "--size", SIZE))

    def test_an_animation_has_thirty_frames_a_second(self):
        self.bw("render", self.write(RING), "-o", "a.gif", *FRAMED)
        data = (self.folder / "a.gif").read_bytes()
        self.assertEqual(data[:10], b"GIF89a" + struct.pack("<HH", SIZE, SIZE))
        self.assertEqual(data.count(b"\x21\xf9\x04"), 31)

    def test_a_failure_leaves_the_old_picture(self):
        (self.folder / "a.png").write_text("old")
        self.bw("render", self.write("\nscene: 3"), "-o", "a.png", status=1)
        self.assertEqual((self.folder / "a.png").read_text(), "old")
        result = self.bw("render", self.write(RING), "-o", "gone/a.png", status=1)
        self.assertIn("cannot write 'gone/a.png'", result.stderr)
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"a.png", "a.yaml"})


if __name__ == "__main__":
    unittest.main()

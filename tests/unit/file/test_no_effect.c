// A key that the keys around it leave unused loads, with a warning at its place.
#include "reading.h"

#include <string.h>

#define BULLET(keys) VERSION "bullets: {orb: {" keys "}}\npatterns: {p: {bullet: orb, release: 1}}"
#define CHILD(keys) BULLET("lifetime: 2, children: [{" keys "}]")
#define LAYER(layer) ORB "patterns: {p: {bullet: orb, layers: [" layer "]}}"
#define EMITTER(keys)                                                                              \
    ORB "patterns: {p: {bullet: orb}}\nbeams: {ray: {}}\nemitters: {e: {" keys "}}"
#define BEAM(keys, emitter) ORB "beams: {ray: {" keys "}}\nemitters: {e: {beam: ray" emitter "}}"

/// In `idle`, a ^ stands before the key. `mended` is nearly the same, but the key takes effect.
typedef struct pair {
    const char *idle, *mended;
} pair;

static void assert_warned(pair files) {
    const char *mark = strchr(files.idle, '^');
    unsigned line;
    unsigned column;
    const bw_file *file = parse(unmarked(files.idle, &line, &column));
    assert_int_equal(bw_file_count(file, BW_FILE_WARNINGS), 1);
    assert_says(bw_file_name(file, BW_FILE_WARNINGS, 0),
                text_of("test.yaml:%u:%u: warning: '%.*s' has no effect", line, column,
                        (int)strcspn(mark + 1, ":"), mark + 1));
    const char *warning = bw_file_name(parse(files.mended), BW_FILE_WARNINGS, 0);
    assert_string_equal(warning ? warning : "", "");
}

static void assert_all_warned(const pair *pairs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_warned(pairs[i]);
    }
}

static void keys_of_layers(void **state) {
    (void)state;
    static const pair pairs[] = {
        {LAYER("rotate: {angle: 9, ^ramp: [0, 1]}"),
         LAYER("ring: {count: 2, speed: 1, ramp: [0, 1]}")},
        {LAYER("arc: {count: 1, ^spread: 9}"),
         LAYER("arc: {count: {base: 1, random: 3}, spread: 9}")},
        {LAYER("scale: {^bullets: [orb, orb]}"), LAYER("scale: {bullets: [orb]}")},
        {LAYER("scale: {^bullets: [orb]}, scale: {bullets: [orb]}"), LAYER("")},
        {LAYER("line: {count: 1, ^length: 2}"), LAYER("line: {count: 2, length: 2}")},
        {LAYER("ring: {count: 2, radius: 1, ^wait: 1}"),
         LAYER("ring: {count: 2, speed: 1, wait: 1}")},
        {LAYER("ring: {count: 2, ^scatter: 1}"), LAYER("ring: {count: 2, radius: 1, scatter: 1}")},
        {LAYER("jitter: {^strength: 2}"), LAYER("jitter: {strength: 2, spread: 5}")},
        {LAYER("linear: {paths: [start: [1, 0]], ^speed: 1}"),
         LAYER("linear: {paths: [direction: [1, 0]], speed: 1}")},
        {LAYER("scale: {keys: [{time: 0, value: 1, ^ease: in}]}"),
         LAYER("scale: {keys: [{time: 0, value: 1}, {time: 1, value: 2, ease: in}]}")},
        {LAYER("rotate: {angle: {base: 1, ^cycle: 2}}"),
         LAYER("rotate: {angle: {base: 1, cycle: 2, per_volley: 1}}")},
    };
    assert_all_warned(pairs, COUNT_OF(pairs));
}

static void keys_of_bullets(void **state) {
    (void)state;
    static const pair pairs[] = {
        {BULLET("^bounce: 2"), BULLET("bounce: 2, stopped_by: walls")},
        {BULLET("^sticks: true"), BULLET("sticks: true, stopped_by: walls")},
        {BULLET("hurts: [], ^pierce: 2"), BULLET("pierce: 2")},
        {BULLET("hurts: [], ^damage: 2"), BULLET("damage: 2")},
        {BULLET("pierce: {count: 0, ^keep: 0.5}"), BULLET("pierce: {count: 1, keep: 0.5}")},
        {BULLET("bounce: {count: 0, ^keep: 0.5}"), BULLET("bounce: 0")},
        {BULLET("^explosion: {radius: 0}"), BULLET("explosion: {radius: 1}")},
        {BULLET("acceleration: [0, 1], ^max_speed: 3"), BULLET("thrust: 1, max_speed: 3")},
        {BULLET("drag: 1, ^min_speed: 3"), BULLET("thrust: -1, min_speed: 3")},
        {BULLET("homing: {turn: 9, ^range: 3}"), BULLET("homing: {turn: 9, range: 3, groups: a}")},
        {BULLET("homing: {turn: 0, ^groups: a}"), BULLET("homing: {turn: 9, groups: a}")},
        {CHILD("pattern: p, ^groups: a"), CHILD("pattern: p, groups: a, heading: target")},
        {CHILD("pattern: p, ^heading: normal"), CHILD("pattern: p, heading: normal, trigger: hit")},
        {CHILD("pattern: p, count: 1, ^every: 1"), CHILD("pattern: p, every: 1")},
        {CHILD("^pattern: p, delay: 3"), CHILD("pattern: p, delay: 1")},
        {VERSION "bullets: {orb: {^drag: 1}}\npatterns: {p: {bullet: orb}}", BULLET("drag: 1")},
    };
    assert_all_warned(pairs, COUNT_OF(pairs));
}

static void keys_of_emitters_beams_and_the_scene(void **state) {
    (void)state;
    static const pair pairs[] = {
        {EMITTER("pattern: p, ^aim_groups: a"), EMITTER("pattern: p, aim_groups: a, aim: direct")},
        {EMITTER("pattern: p, aim: direct, ^hold_aim: true"),
         EMITTER("pattern: p, aim: direct, hold_aim: true, burst: 2")},
        {EMITTER("pattern: p, ^burst: 3"), EMITTER("pattern: p, burst: 3, rest: 1")},
        {EMITTER("pattern: p, ^speed: 3"), EMITTER("pattern: p, speed: 3, aim: lead")},
        {EMITTER("beam: ray, ^speed: 3"), EMITTER("beam: ray, bullet: orb, speed: 3")},
        {EMITTER("bullet: orb, ^follow: true"), EMITTER("pattern: p, follow: true")},
        {EMITTER("pattern: p, follow: true, ^inherit: 1"), EMITTER("pattern: p, inherit: 1")},
        {EMITTER("phases: [{duration: 1, ^count: 2}]"),
         EMITTER("phases: [{emitter: e, count: 2}]")},
        {BEAM("^tail: 2", ""), BEAM("tail: 2", ", bullet: orb")},
        {BEAM("^length: 2", ", bullet: orb"), BEAM("length: 2", "")},
        {BEAM("^axis: [1, 0]", ""), BEAM("axis: [1, 0], turn: 9", "")},
        {ORB "preview: {^center: [1, 0]}", ORB "preview: {center: [1, 0], radius: 2}"},
        {VERSION "bullets: {orb: {stretch: 1, ^spin: 90}}", VERSION "bullets: {orb: {spin: 90}}"},
        {ORB "patterns: {p: {bullet: orb, layers: [rotate: {^colors: ['#f00', '#00f']}]}}",
         ORB "patterns: {p: {bullet: orb, layers: [rotate: {colors: ['#f00']}]}}"},
        {ORB "scene: {fire: [{cancel: {}, ^position: [1, 0]}]}",
         ORB "scene: {fire: [{cancel: {sphere: 1}, position: [1, 0]}]}"},
        {ORB "scene: {fire: [{bullet: orb, rotation: {^axis: [1, 0]}}]}",
         ORB "scene: {fire: [{bullet: orb, rotation: {axis: [1, 0], angle: 9}}]}"},
    };
    assert_all_warned(pairs, COUNT_OF(pairs));
}

static void an_alias_is_warned_of_once(void **state) {
    (void)state;
    assert_warned((pair){LAYER("&a {rotate: {^wait: 1}}, *a"), LAYER("")});
}

static void keys_of_changes_and_fields(void **state) {
    (void)state;
#define CHANGE(keys) BULLET("lifetime: 2, changes: [{" keys "}]")
#define IN_TREE(keys, scene)                                                                       \
    VERSION "bullets: {orb: {" keys "}}\npatterns: {p: {bullet: orb}}\nscene: {" scene "}"
#define BOUNDED(keys) BULLET(keys) "\nscene: {bounds: {min: [-9, -9], max: [9, 9]}}"
#define FIELD(keys) BULLET("") "\nscene: {fields: [{" keys "}]}"
    static const pair pairs[] = {
        {CHANGE("^at: 3, end: true"), CHANGE("at: 1, end: true")},
        {CHANGE("at: 0.5, become: orb}, {^at: 1, turn: 9"),
         CHANGE("at: 1, become: orb}, {at: 0.5, turn: 9")},
        {CHANGE("at: 1, ^every: 1, end: true"), CHANGE("at: 1, every: 1, turn: 9")},
        {CHANGE("at: 1, aim: a, ^over: 1"), CHANGE("at: 1, turn: 9, over: 1")},
        {CHANGE("at: 1, turn: 9, ^inherit: 1"), CHANGE("at: 1, fire: p, inherit: 1")},
        {CHANGE("at: 1, fire: p, ^groups: a"),
         CHANGE("at: 1, fire: p, heading: target, groups: a")},
        {CHANGE("^when: hit, turn: 9"), BULLET("pierce: 1, changes: [{when: hit, turn: 9}]")},
        {CHANGE("^when: bounce, turn: 9"),
         BULLET("stopped_by: a, bounce: 1, changes: [{when: bounce, turn: 9}]")},
        {CHILD("pattern: p, ^trigger: edge"),
         BOUNDED("edges: {wrap: x}, children: [{pattern: p, trigger: edge}]")},
        {BULLET("^edges: {count: 1}"), BOUNDED("edges: {count: 1, reflect: y}")},
        {BULLET("^edges: {wrap: x}"), BOUNDED("edges: {wrap: x}")},
        {BULLET("^edges: {reflect: y}") "\nscene: {seed: 1}", BOUNDED("edges: {reflect: y}")},
        {BULLET("damage: 0, ^falloff: {by: age, to: 1}"), BULLET("falloff: {by: age, to: 1}")},
        {IN_TREE("^drag: 1", ""), IN_TREE("drag: 1, changes: [{at: 1, speed: 1}]", "")},
        {IN_TREE("^drag: 1", "fire: [change: {end: true}]"),
         IN_TREE("drag: 1", "fire: [change: {turn: 1}]")},
        {IN_TREE("", "fields: [^pull: 1]"), FIELD("pull: 1")},
        {FIELD("drag: 1, ^position: [1, 1]"), FIELD("pull: 1, position: [1, 1]")},
        {FIELD("drag: 1, sphere: 1, ^spin: {speed: 9}"),
         FIELD("drag: 1, box: [1, 1], spin: {speed: 9}")},
    };
    assert_all_warned(pairs, COUNT_OF(pairs));
}

static void a_formula_excuses_only_the_keys_that_depend_on_it(void **state) {
    (void)state;
#define VARIED(keys) BULLET(keys) "\nparameters: {k: 0}"
    static const pair pairs[] = {
        {VARIED("radius: k, ^bounce: 2"), VARIED("bounce: k, stopped_by: a")},
        {VARIED("radius: k, bounce: {count: 0, ^keep: 0.5}"),
         VARIED("stopped_by: a, bounce: {count: k, keep: 0.5}")},
        {VARIED("radius: k, pierce: {count: 0, ^keep: 0.5}"),
         VARIED("pierce: {count: k, keep: 0.5}")},
        {VARIED("radius: k, ^explosion: {radius: 0}"), VARIED("explosion: {radius: k}")},
        {VARIED("radius: k, ^max_speed: 3"), VARIED("thrust: k, min_speed: 1, max_speed: 3")},
        {VARIED("radius: k, stretch: 1, ^spin: 9"), VARIED("stretch: 1 - k, spin: 9")},
        {VARIED("radius: k, homing: {turn: 0, ^groups: a}"),
         VARIED("homing: {turn: k, groups: a}")},
        {VARIED("radius: k, damage: 0, ^falloff: {by: age, to: 1}"),
         VARIED("damage: k, falloff: {by: age, to: 1}")},
        {VARIED("radius: k, changes: [{^when: hit, turn: 9}]"),
         VARIED("pierce: k, changes: [{when: hit, turn: 9}]")},
        {VARIED("radius: k, changes: [{^when: bounce, turn: 9}]"),
         VARIED("stopped_by: a, bounce: k, changes: [{when: bounce, turn: 9}]")},
        {VARIED("changes: [{^at: 40, turn: k}]"),
         VARIED("lifetime: k + 1, changes: [{at: 40, turn: 9}]")},
        {VARIED("changes: [{at: 1, end: true}, {^at: 2, turn: k}]"),
         VARIED("changes: [{at: k, end: true}, {at: 2, turn: 9}, {at: 40 - k, turn: 9}]")},
        {VARIED("changes: [{at: k, count: 1, ^every: 1, turn: 9}]"),
         VARIED("changes: [{at: 1, count: k + 1, every: 1, turn: 9}]")},
        {VARIED("radius: k, children: [{^pattern: p, delay: 40}]"),
         VARIED("children: [{pattern: p, delay: 40 - k, count: k + 1, every: 1}]")},
    };
    assert_all_warned(pairs, COUNT_OF(pairs));
}

static void what_falls_due_as_the_lifetime_ends_is_too_late(void **state) {
    (void)state;
    static const pair pairs[] = {
        {CHANGE("^at: 2, become: orb"), CHANGE("at: 1.99, become: orb")},
        {CHILD("^pattern: p, delay: 2"), CHILD("pattern: p, delay: 1.99")},
    };
    assert_all_warned(pairs, COUNT_OF(pairs));
}

static void groups_that_are_empty_or_are_no_groups(void **state) {
    (void)state;
    static const pair pairs[] = {
        {CHANGE("at: 1, ^aim: []"), CHANGE("at: 1, aim: [a]")},
        {CHANGE("at: 1, ^aim: true"), CHANGE("at: 1, aim: players")},
        {CHANGE("at: 1, ^aim: direct"), CHANGE("at: 1, aim: [direct]")},
        {CHANGE("^near: {groups: [], within: 1}, end: true"),
         CHANGE("near: {within: 1}, end: true")},
        {BULLET("^shootable: {group: []}"), BULLET("shootable: {group: a}")},
    };
    assert_all_warned(pairs, COUNT_OF(pairs));
}

static void a_targets_name_is_no_group(void **state) {
    (void)state;
#define AIMING(keys)                                                                               \
    CHANGE("at: 1, aim: [player]") "\nscene: {targets: [{name: player, sphere: 1" keys "}]}"
    assert_says(bw_file_name(parse(AIMING("")), BW_FILE_WARNINGS, 0),
                "no target of the scene is in the group 'player'; the target of that name needs "
                "'group: player'");
    assert_int_equal(bw_file_count(parse(AIMING(", group: player")), BW_FILE_WARNINGS), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(keys_of_layers),
        FILE_TEST(keys_of_changes_and_fields),
        FILE_TEST(keys_of_bullets),
        FILE_TEST(keys_of_emitters_beams_and_the_scene),
        FILE_TEST(an_alias_is_warned_of_once),
        FILE_TEST(a_formula_excuses_only_the_keys_that_depend_on_it),
        FILE_TEST(what_falls_due_as_the_lifetime_ends_is_too_late),
        FILE_TEST(groups_that_are_empty_or_are_no_groups),
        FILE_TEST(a_targets_name_is_no_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

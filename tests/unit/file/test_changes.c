// The keys for changes in flight, edges, fields and combat, each by what it does to a bullet.
#include "reading.h"

/// `orb` has these keys, and is shot from the origin along X at 2 a second.
#define SHOT(keys, scene)                                                                          \
    VERSION "parameters: {k: 3}\nbullets: {orb: {" keys "}, dart: {}, spark: {}}\n"                \
            "patterns: {puff: {bullet: spark, layers: [ring: {count: 1, speed: 1}]}}\n"            \
            "scene: {fire: [{bullet: orb, velocity: [2, 0]}], " scene "}\n"
#define CHANGE(keys, scene) SHOT("changes: [{" keys "}]", scene)
#define FIELD(keys) SHOT("", "fields: [{" keys "}]")
#define BOUNDS "bounds: {min: [-1, -1], max: [1, 1]}"
#define WALL "targets: [{name: w, group: walls, plane: [-1, 0], position: [1.1, 0], team: 7}]"
#define ABOVE "targets: [{name: a, group: a, sphere: 0.5, position: [2, 9]}]"

static bw_bullet_state bullets[64];

static size_t list(show playing, const char *type) {
    return list_type(playing.world, type, bullets, COUNT_OF(bullets));
}

/// After two seconds the file has one bullet of this type, at (x, y).
typedef struct outcome {
    const char *text, *type;
    double x, y;
} outcome;

static void assert_outcomes(void **state, const outcome *cases, size_t count) {
    for (const outcome *it = cases; it < cases + count; it++) {
        const show playing = start_text(it->text);
        run(playing, 2);
        const size_t found = list(playing, it->type);
        const bw_vec3 at = bullets[0].position;
        if (found != 1 || hypot(at.x - it->x, at.y - it->y) > 2e-3) {
            fail_msg("%u of '%s', the first at (%g, %g), in:\n%s", (unsigned)found, it->type,
                     (double)at.x, (double)at.y, it->text);
        }
        free_readings(state);
    }
}

static void each_effect_acts_at_its_age(void **state) {
    static const outcome cases[] = {
        {CHANGE("at: 1, speed: 5", ""), "orb", 7, 0},
        {CHANGE("at: 1, speed: 0, over: 0.5", ""), "orb", 2.5, 0},
        {CHANGE("at: 1, turn: 90", ""), "orb", 2, 2},
        {CHANGE("at: 1, turn: 180, over: 1", ""), "orb", 2, 4 / PI},
        {CHANGE("at: 0.5, every: 0.5, turn: 90", ""), "orb", 0, 0},
        {CHANGE("at: 0.5, every: 0.5, count: 2, turn: 90", ""), "orb", -1, 1},
        {CHANGE("at: 1, aim: [a]", ABOVE), "orb", 2, 2},
        {CHANGE("at: 1, become: dart", ""), "dart", 4, 0},
        {CHANGE("at: 1, turn: 90, fire: puff", ""), "spark", 2, 1},
        {CHANGE("at: 1, turn: 90, fire: puff, heading: world", ""), "spark", 3, 0},
        {CHANGE("at: 1, fire: puff, heading: target, groups: [a]", ABOVE), "spark", 2, 1},
        {CHANGE("at: 1, fire: puff, inherit: 0.5", ""), "spark", 4, 0},
        {SHOT("changes: [{at: 1, end: true}], children: [{pattern: puff, trigger: death}]", ""),
         "spark", 3, 0},
        {SHOT("children: [{pattern: puff, delay: 1, inherit: 0.25}]", ""), "spark", 3.5, 0},
        {CHANGE("at: k/3, speed: k, turn: 30*k", ""), "orb", 2, 3},
    };
    assert_outcomes(state, cases, COUNT_OF(cases));
}

static void contacts_and_nearness_set_changes_off(void **state) {
    static const outcome cases[] = {
        {SHOT("pierce: 1, changes: [{when: hit, speed: 0, become: dart}],"
              "children: [{pattern: puff, trigger: hit, heading: normal}]",
              WALL),
         "spark", -0.5, 0},
        {SHOT("pierce: 1, changes: [{when: hit, speed: 0}]", WALL), "orb", 1, 0},
        {SHOT("stopped_by: walls, bounce: 1, changes: [{when: bounce, speed: 1}]", WALL), "orb",
         -0.5, 0},
        {SHOT("stopped_by: walls, bounce: 1, children: [{pattern: puff, trigger: bounce}]", WALL),
         "spark", -0.5, 0},
        {CHANGE("near: {groups: [walls], within: 0.6}, turn: 90", WALL), "orb", 0.5, 3.5},
        {CHANGE("near: {groups: [others], within: 9}, turn: 90", ABOVE), "orb", 4, 0},
        {SHOT("radius: 0, changes: [{when: graze, speed: 0}]",
              "targets: [{name: a, sphere: 0.1, position: [2, 0.6], graze: 1}]"),
         "orb", 2.8, 0},
        {SHOT("radius: 0, children: [{pattern: puff, trigger: graze}]",
              "targets: [{name: a, sphere: 0.1, position: [2, 0.6], graze: {radius: 1, when: "
              "leave}}]"),
         "spark", 3.4, 0},
        {SHOT("radius: 0, changes: [{when: graze, speed: 0}]",
              "targets: [{name: a, sphere: 0.1, position: [2, 0.6],"
              " graze: {radius: 1, when: enter}}]"),
         "orb", 1.2, 0},
    };
    assert_outcomes(state, cases, COUNT_OF(cases));
}

static void edges_wrap_and_reflect(void **state) {
    static const outcome cases[] = {
        {SHOT("edges: {wrap: max_x}", "bounds: {min: [-1.5, -1], max: [1, 1]}"), "orb", -1, 0},
        {SHOT("edges: {reflect: [x, y]}", BOUNDS), "orb", 0, 0},
        {SHOT("edges: {reflect: [max_x], wrap: [min_x]}", "bounds: {min: [-1, -1], max: [1.2, 1]}"),
         "orb", 0.6, 0},
        {SHOT("edges: {reflect: [x]}, changes: [{when: edge, speed: 1}]", BOUNDS), "orb", -0.5, 0},
        {SHOT("edges: {reflect: [x], count: 1}, children: [{pattern: puff, trigger: edge}]",
              BOUNDS),
         "spark", -0.5, 0},
    };
    assert_outcomes(state, cases, COUNT_OF(cases));
    const show once = start_text(SHOT("edges: {reflect: [x], count: 1}", BOUNDS));
    run(once, 1.4);
    assert_int_equal(list(once, "orb"), 1);
    run(once, 0.2);
    assert_int_equal(list(once, "orb"), 0);
}

static void fields_act_on_what_is_inside(void **state) {
    const outcome cases[] = {
        {FIELD("acceleration: [0, -1]"), "orb", 4, -2},
        {FIELD("acceleration: [0, k]"), "orb", 4, 6},
        {FIELD("box: [2, 20], position: [3, 0], acceleration: [0, 2]"), "orb", 4, 1},
        {FIELD("box: [20, 2], position: [3, 0], rotation: {angle: 90}, acceleration: [0, 2]"),
         "orb", 4, 1},
        {FIELD("pull: 1, position: [100, 0]"), "orb", 6, 0},
        {FIELD("drag: 1"), "orb", 2 * (1 - exp(-2)), 0},
        {FIELD("sphere: 2, position: [4, 0], time_scale: 0.25"), "orb", 2.5, 0},
        {FIELD("sphere: 1, position: [3, 0], change: {turn: 90, become: dart}"), "dart", 2, 2},
        {FIELD("sphere: 1, position: [7, 0], velocity: [-4, 0], change: {speed: 0}"), "orb", 2, 0},
        {FIELD("sphere: 1, position: [7, 0], move: {x: -4*t}, change: {speed: 0}"), "orb", 2, 0},
        {FIELD("drag: 1, bullets: [dart, spark]"), "orb", 4, 0},
        {FIELD("time_scale: 0.5, bullets: [dart], bullet: orb"), "orb", 2, 0},
        {FIELD("drag: 1, team: 2"), "orb", 4, 0},
        {FIELD("time_scale: 0.5, except_team: 2"), "orb", 2, 0},
        {FIELD("change: {bullets: [dart], speed: 0}"), "orb", 4, 0},
    };
    assert_outcomes(state, cases, COUNT_OF(cases));
}

static void a_field_follows_its_parameter_and_goes_with_its_scene(void **state) {
    (void)state;
    const show playing = start_text(FIELD("sphere: 9, time_scale: k/3"));
    assert_int_equal(bw_world_get_def(playing.world).max_fields, 1);
    run(playing, 1);
    assert_ok(bw_parameter_set(playing.world, bw_parameter_find(playing.world, "k"), 6));
    run(playing, 1);
    assert_int_equal(list(playing, "orb"), 1);
    assert_vec3(bullets[0].position, 6, 0, 0, 1e-3);

    bw_debug_line lines[512];
    const size_t count =
        bw_world_write_debug_lines(playing.world, BW_DEBUG_FIELDS, lines, COUNT_OF(lines));
    assert_in_range(count, 12, COUNT_OF(lines));
    for (size_t i = 0; i < count; i++) {
        assert_near(d3_length(widen(lines[i].from)), 9, 1e-4);
    }

    bw_world *world = make_world(16);
    assert_ok(bw_file_install(playing.file, world, NULL));
    bw_scene *scene = bw_scene_start(playing.file, world, NULL, NULL);
    assert_int_equal(bw_fields_list(world, NULL, 0), 1);
    bw_scene_stop(scene);
    assert_int_equal(bw_fields_list(world, NULL, 0), 0);
}

#define ORDERS(emitters, fire)                                                                     \
    VERSION "parameters: {k: 3}\nbullets: {orb: {}, dart: {}}\nemitters: {" emitters "}\n"         \
            "scene: {fire: [{bullet: orb, velocity: [2, 0], team: 4}, " fire "]}\n"
#define PHASE(keys)                                                                                \
    ORDERS("e: {phases: [{duration: 0.25}, {duration: 0.75}, {" keys "}]}", "{emitter: e}")
#define ENTRY(keys) ORDERS("", "{time: 1, " keys "}")

static void phases_and_entries_change_what_their_filters_pick(void **state) {
    static const outcome cases[] = {
        {PHASE("change: {speed: 0, become: dart}"), "dart", 2, 0},
        {PHASE("change: {speed: k, turn: 30*k}"), "orb", 2, 3},
        {PHASE("change: {bullets: [dart], speed: 0}"), "orb", 4, 0},
        {PHASE("change: {sphere: 1, speed: 0}"), "orb", 4, 0},
        {PHASE("change: {sphere: 1, speed: 0}, position: [2, 0]"), "orb", 2, 0},
        {ENTRY("change: {bullets: [dart, orb], speed: k}"), "orb", 5, 0},
        {ENTRY("change: {except_team: 4, speed: 0}"), "orb", 4, 0},
        {ENTRY("change: {box: [1, 1], speed: 0}"), "orb", 4, 0},
        {ENTRY("change: {box: [1, 1], team: 4, speed: 0}, position: [2, 0]"), "orb", 2, 0},
        {ORDERS("", "{change: {turn: 90}}"), "orb", 0, 4},
    };
    assert_outcomes(state, cases, COUNT_OF(cases));
}

#define TURNS                                                                                      \
    ORDERS("", "{time: 0.3, change: {turn: 90}}, {time: 0.3, change: {speed: 1}},"                 \
               "{time: 0.37, change: {turn: 90}}, {time: 1, change: {turn: 90}}")

static void an_entry_changes_bullets_at_its_exact_time_at_any_rate(void **state) {
    (void)state;
    static const int step_counts[] = {1, 2, 7, 20, 288};
    for (size_t i = 0; i < COUNT_OF(step_counts); i++) {
        const show playing = start_text(TURNS);
        for (int k = 0; k < step_counts[i]; k++) {
            assert_ok(bw_scene_step(playing.scene, 2.0 / step_counts[i]));
        }
        assert_string_equal(bw_world_last_error(playing.world)->message, "");
        assert_int_equal(list(playing, "orb"), 1);
        assert_vec3(bullets[0].position, 0.6 - 0.63, 0.07 - 1, 0, 1e-5);
    }
}

static void a_scene_with_changes_and_fields_plays_alike_after_a_rollback(void **state) {
    (void)state;
    static char snapshot[65536];
    const show playing =
        start_text(VERSION "parameters: {k: 1}\nbullets: {orb: {}}\n"
                           "scene: {fields: [{sphere: 9, velocity: [1, 0], time_scale: k}], fire: ["
                           "{bullet: orb, velocity: [2, 0]}, {time: 0.75, change: {turn: 90}},"
                           "{time: 1, set: {k: 3}}]}");
    run(playing, 0.5);
    const size_t size = bw_world_snapshot(playing.world, snapshot, sizeof snapshot);
    for (int play = 0; play < 2; play++) {
        run(playing, 1);
        assert_int_equal(list(playing, "orb"), 1);
        assert_vec3(bullets[0].position, 1.5, 0.5 + 3, 0, 1e-4);
        assert_ok(bw_world_restore(playing.world, snapshot, size));
        assert_ok(bw_scene_resync(playing.scene));
    }
}

static void a_scene_that_stops_before_its_step_leaves_no_interrupt(void **state) {
    (void)state;
    const bw_file *file = parse(TURNS);
    const show playing = {file, make_world(16), NULL};
    assert_ok(bw_file_install(file, playing.world, NULL));
    bw_scene *scene = bw_scene_start(file, playing.world, NULL, NULL);
    assert_ok(bw_scene_before_step(scene, 1));
    bw_scene_stop(scene);
    assert_ok(bw_world_step(playing.world, 1));
    assert_int_equal(list(playing, "orb"), 1);
    assert_vec3(bullets[0].position, 2, 0, 0, 1e-6);
}

#define CYCLE(seconds, other)                                                                      \
    VERSION "bullets:\n  tick: {changes: [{at: " seconds ", become: " other "}]}\n"                \
            "  tock: {changes: [{at: 1, become: tick}]}\n"                                         \
            "scene: {fire: [bullet: tick]}\n"

static void types_that_become_each_other_reload_whole_or_not_at_all(void **state) {
    (void)state;
    const show playing = {NULL, make_world(16), NULL};
    bw_world *world = playing.world;
    assert_ok(bw_file_install(parse(CYCLE("1", "tock")), world, NULL));
    const bw_shot shot = bw_shot_default();
    assert_id(bw_bullet_shoot(world, bw_bullet_type_find(world, "tick"), &shot));
    assert_ok(bw_world_step(world, 0.5));
    assert_ok(bw_file_install(parse(CYCLE("5", "tock")), world, NULL));
    assert_ok(bw_world_step(world, 1));
    assert_int_equal(list(playing, "tock"), 1); // It finished its first second as it was.

    const bw_file *too_large =
        parse(repeated(VERSION "bullets:\n", "  a#: {changes: [{at: 1, become: a0}]}\n",
                       bw_world_get_def(world).max_bullet_types + 1, ""));
    assert_int_equal(bw_file_install(too_large, world, NULL), BW_ERROR_CAPACITY);
    assert_int_equal(bw_bullet_types_list(world, NULL, 0), 2);
    assert_ok(bw_world_step(world, 5.25));
    assert_int_equal(list(playing, "tick"), 1);
    assert_near(bullets[0].age, 4.75, 1e-6);
    assert_ok(bw_world_step(world, 0.5));
    assert_int_equal(list(playing, "tock"), 1);
}

static void groups_are_those_of_the_world_that_takes_the_file(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    assert_int_not_equal(bw_group_create(world, "first"), 0);
    assert_ok(bw_file_install(
        parse(SHOT("stopped_by: a, bounce: {count: 1, parried_by: a}, shootable: {group: b},"
                   "changes: [{near: {groups: c, within: 1}, aim: d, fire: puff, heading: target,"
                   " groups: e}]",
                   "")),
        world, NULL));
    bw_bullet_def def;
    assert_ok(bw_bullet_type_get(world, bw_bullet_type_find(world, "orb"), &def));
    assert_int_equal(def.bounce.parried_by, bw_group_find(world, "a"));
    assert_int_equal(def.traits->shootable.group, bw_group_find(world, "b"));
    assert_int_equal(def.changes[0].groups, bw_group_find(world, "c"));
    assert_int_equal(def.changes[0].effects.aim, bw_group_find(world, "d"));
    assert_int_equal(def.changes[0].effects.groups, bw_group_find(world, "e"));
}

/// The damage that the target `a` has taken after three seconds.
static double damage_in(const char *text) {
    const show playing = start_text(text);
    run(playing, 3);
    return get_target(playing.world, bw_scene_find_target(playing.scene, "a")).damage;
}

#define AHEAD(keys) "targets: [{name: a, sphere: 0.9, position: [5, 0], " keys "}]"
/// `orb` is shot along X from inside the target `a`, toward a wall.
#define OWN(keys)                                                                                  \
    VERSION "bullets: {orb: {" keys "}}\n"                                                         \
            "scene: {targets: [{name: a, sphere: 0.5}, {name: w, group: walls, plane: [-1, 0],"    \
            " position: [2, 0], team: 7}], fire: [{bullet: orb, velocity: [2, 0], shooter: a}]}"

static void damage_falls_off_and_spares_the_invulnerable(void **state) {
    (void)state;
    assert_near(damage_in(SHOT("damage: 8, falloff: {by: age, to: 8}", AHEAD(""))), 6, 1e-4);
    assert_near(
        damage_in(SHOT("damage: 8, falloff: {by: distance, from: 3, to: 5, keep: 0.5}", AHEAD(""))),
        6, 1e-4);
    assert_near(damage_in(SHOT("", AHEAD("invulnerable: 1"))), 1, 0);
    assert_near(damage_in(SHOT("", AHEAD("invulnerable: forever"))), 0, 0);
    // It is inside from 2 s on, and would hit ten times a second.
    assert_near(damage_in(SHOT("pierce: {count: unlimited, delay: 0.1}", AHEAD("recovery: 0.6"))),
                2, 0);
}

static void a_graze_repeats_at_its_interval(void **state) {
    (void)state;
    const show playing = start_text(SHOT(
        "radius: 0",
        "targets: [{name: a, sphere: 0.1, position: [2, 0.6], graze: {radius: 1, every: 0.25}}]"));
    uint32_t grazes = 0;
    for (int i = 0; i < 120; i++) {
        grazes += run(playing, 1.0 / 60).graze_count;
    }
    assert_int_equal(grazes, 4); // It is in the ring for 0.8 s.
}

static void ricochets_parries_and_blasts_may_hurt_the_shooter(void **state) {
    (void)state;
    assert_near(damage_in(OWN("stopped_by: walls, bounce: 1")), 0, 0);
    assert_near(damage_in(OWN("stopped_by: walls, bounce: {count: 1, hurts_shooter: true}")), 1, 0);
    assert_near(damage_in(OWN("stopped_by: walls, bounce: {count: 1, parried_by: walls}")), 1, 0);
    assert_near(damage_in(OWN("explosion: {radius: 5, edge: 1, damage: 3}")), 0, 0);
    assert_near(damage_in(OWN("explosion: {radius: 5, edge: 1, damage: 3, hurts_shooter: true}")),
                3, 1e-6);
}

static void homing_leads_its_target_or_returns_to_the_shooter(void **state) {
    (void)state;
    // It turns as fast as it can, which is a quarter of a circle of radius 2 / pi.
    const show back = start_text(
        VERSION "bullets: {orb: {homing: {turn: 180, on_shooter: true}}}\n"
                "scene: {targets: [{name: a, sphere: 0.5}],"
                " fire: [{bullet: orb, position: [1, 0], velocity: [0, 2], shooter: a}]}");
    run(back, 0.5);
    assert_int_equal(list(back, "orb"), 1);
    assert_vec3(bullets[0].position, 1 - 2 / PI, 2 / PI, 0, 1e-4);

    // To meet a target that crosses at 1.2, a bullet of speed 2 flies along (1.6, 1.2).
    const show lead = start_text(
        SHOT("homing: {turn: 3600, groups: a, lead: 1}",
             "targets: [{name: a, group: a, sphere: 1, position: [90, 0], velocity: [0, 1.2]}]"));
    run(lead, 1);
    assert_int_equal(list(lead, "orb"), 1);
    assert_vec3(bullets[0].velocity, 1.6, 1.2, 0, 0.01);
}

static void the_world_has_room_for_what_changes_prolong_and_fire(void **state) {
    (void)state;
#define STREAM(bullets, more)                                                                      \
    VERSION "bullets: {spark: {lifetime: 1}, " bullets "}\n"                                       \
            "patterns: {puff: {bullet: spark, layers: [ring: {count: 5}]}}\n"                      \
            "emitters: {e: {bullet: orb, every: 0.1, speed: 1}}\n"                                 \
            "scene: {fire: [emitter: e" more "}\n"
    static const struct {
        const char *text;
        uint32_t most;
    } cases[] = {
        {STREAM("orb: {changes: [{at: 1, end: true}]}", "]"), 15},
        {STREAM("orb: {changes: [{at: 1, become: b}]}, b: {lifetime: 2}", "]"), 35},
        {STREAM("orb: {lifetime: 1, changes: [{at: 0, every: 0.25, fire: puff}]}", "]"), 600},
        {STREAM("orb: {changes: [{at: 0.5, become: b}]}, b: {changes: [{at: 0.5, become: orb}]}",
                "]"),
         70},
        {STREAM("orb: {changes: [{at: 0.5, fire: puff, become: orb}]}", "]"), 2000},
        {STREAM("orb: {lifetime: 1}", ", {time: 2, change: {become: orb}}]"), 45},
        {STREAM("orb: {lifetime: 1}", ", {time: 2, change: {bullet: orb, fire: puff}}]"), 150},
        {STREAM("orb: {lifetime: 1}", "], fields: [time_scale: 0.25]"), 45},
        {STREAM("orb: {lifetime: 9, children: [{pattern: puff, every: 1}]}",
                "], fields: [{time_scale: 4, bullet: orb}]"),
         2000},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const show playing = start_file(parse(cases[i].text), 6);
        assert_in_range(bw_world_get_def(playing.world).max_bullets, 1, cases[i].most);
        run(playing, 6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(each_effect_acts_at_its_age),
        FILE_TEST(contacts_and_nearness_set_changes_off),
        FILE_TEST(edges_wrap_and_reflect),
        FILE_TEST(fields_act_on_what_is_inside),
        FILE_TEST(a_field_follows_its_parameter_and_goes_with_its_scene),
        FILE_TEST(phases_and_entries_change_what_their_filters_pick),
        FILE_TEST(an_entry_changes_bullets_at_its_exact_time_at_any_rate),
        FILE_TEST(a_scene_with_changes_and_fields_plays_alike_after_a_rollback),
        FILE_TEST(a_scene_that_stops_before_its_step_leaves_no_interrupt),
        FILE_TEST(types_that_become_each_other_reload_whole_or_not_at_all),
        FILE_TEST(groups_are_those_of_the_world_that_takes_the_file),
        FILE_TEST(damage_falls_off_and_spares_the_invulnerable),
        FILE_TEST(a_graze_repeats_at_its_interval),
        FILE_TEST(ricochets_parries_and_blasts_may_hurt_the_shooter),
        FILE_TEST(homing_leads_its_target_or_returns_to_the_shooter),
        FILE_TEST(the_world_has_room_for_what_changes_prolong_and_fire),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

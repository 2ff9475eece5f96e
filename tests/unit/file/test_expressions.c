// Expressions in attack files: their values, their mistakes, and the gallery's that use them.
#include "reading.h"

#include <string.h>

#define HEAD ORB "parameters: {level: 2, größe: 3}\n"
#define LAYER(layer) HEAD "patterns:\n  p: {bullet: orb, layers: [" layer "]}\n"
#define EMITTER(keys) HEAD "emitters:\n  e: {bullet: orb, " keys "}\n"
#define SCENE(keys) HEAD "scene: {" keys "}\n"

static bw_bullet_state bullets[512];

static size_t list(show playing) {
    return list_bullets(playing.world, bullets, COUNT_OF(bullets));
}

static void set(show playing, const char *name, double value) {
    assert_ok(bw_parameter_set(playing.world, bw_parameter_find(playing.world, name), value));
}

static void arithmetic_is_as_at_school(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"2/60", 2.0 / 60},     {"1 - 2 - 3", -4},   {"2 + 3*4", 14},      {"12/2/3", 2},
        {"-2^2", -4},           {"2^3^2", 512},      {"2^-1", 0.5},        {"(-2)^3", -8},
        {" ( 1+2 )*.5e1 ", 15}, {"sin(30)", 0.5},    {"cos(90)", 0},       {"sqrt(9) + 8^(1/3)", 5},
        {"abs(-pi)", PI},       {"min(3, 1, 2)", 1}, {"max(1, 2)", 2},     {"floor(-0.5)", -1},
        {"floor(0.3/0.1)", 3},  {"mod(-1, 3)", 2},   {"mod(0.3, 0.1)", 0}, {"1 - -1", 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const bw_file *file = parse(text_of(VERSION "parameters: {a: \"%s\"}", cases[i].text));
        assert_near(bw_file_parameter(file, "a"), cases[i].value, 2e-15);
    }
}

static void whole_numbers_and_vectors_take_expressions(void **state) {
    (void)state;
    const show playing = start_text(
        LAYER("grid: {cells: [0.1*30, größe], spacing: 1/2}") "scene: {fire: [{pattern: p, "
                                                              "position: [2*3, -level]}]}");
    assert_int_equal(list(playing), 9);
    assert_vec3(bullets[0].position, 5.5, -2.5, 0, 0);
}

static void a_mistake_is_reported_at_its_own_column(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {LAYER("ring: {count: \"12 + 6*^levle\"}"), "did you mean 'level'?"},
        {LAYER("ring: {count: größe + ^x}"), "unknown name 'x'"},
        {LAYER("ring: {count: &n '2 * (3^'}"), "expected ')'"},
        {LAYER("ring: {count: \"2 * ^* 3\"}"), "expected a number"},
        {LAYER("ring: {count: \"2 ^level\"}"), "expected an operator"},
        {LAYER("ring: {count: \"^tan(3)\"}"), "unknown function 'tan'"},
        {LAYER("ring: {count: \"mod(3^)\"}"), "takes two numbers"},
        {LAYER("ring: {count: min(1, ^2)}"), "put quotes round"},
        {LAYER("ring: {count: \"level ^/ (1 - 1)\"}"), "division by zero"},
        {LAYER("ring: {count: \"1 + ^sqrt(-1)\"}"), "no root"},
        {LAYER("ring: {count: \"1e200 ^* 1e200\"}"), "too large"},
        {LAYER("ring: {count: ^\"7/2\"}"), "a whole number"},
        {LAYER("ring: {count: \"1 + ^t\"}"), "'t' has no meaning here"},
        {LAYER("ring: {count: 1, speed: \"level * ^t\"}"), "'t' has no meaning here"},
        {LAYER("jitter: {offset: [2 * ^u, 0]}"), "only in the x, y and z of a curve"},
        {LAYER("curve: {count: 2, x: u * ^t}"), "'t' has no meaning here"},
        {LAYER("rotate: {keys: [{time: 1, value: 2 * ^level}]}"), "this number is fixed"},
        {LAYER("rotate: {angle: {base: 1, random: 2 * ^level}}"), "this number is fixed"},
        {EMITTER("move: {x: t + ^volley}"), "'volley' has no meaning here"},
        {EMITTER("every: 1 + ^t"), "'t' has no meaning here"},
        {VERSION "bullets: {orb: {radius: 1 + ^random}}", "'random' has no meaning here"},
        {SCENE("seed: 2 * ^level"), "this number is fixed"},
        {SCENE("targets: [{name: a, sphere: 1 + ^t}]"), "'t' has no meaning here"},
        {VERSION "parameters: {a: 1, b: 2 * ^a}", "this number is fixed"},
        {ORB "parameters: {t: 1}\nemitters: {e: {bullet: orb, move: {x: ^t}}}", "rename"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        unsigned line;
        unsigned column;
        const bw_file_error error = mistake_in(unmarked(cases[i][0], &line, &column));
        assert_says(error.message, cases[i][1]);
        assert_int_equal(error.line, line);
        assert_int_equal(error.column, column);
    }
}

static void length_and_nesting_have_limits(void **state) {
    (void)state;
    const char *head = HEAD "patterns:\n  p: {bullet: orb, layers: [rotate: {angle: \"";
    parse(repeated(head, "t+", 499, "10\"}]}"));
    assert_says(mistake_in(repeated(head, "t+", 500, "1\"}]}")).message, "limit is 1000 bytes");
    // Three values wait outside each of these brackets.
    const show playing =
        start_text(repeated(repeated(head, "t+t*max(t,", 32, "t+t*t"), ")", 32, "\"}]}"));
    run(playing, 0.1);
    assert_says(mistake_in(repeated(repeated(head, "(", 33, "t"), ")", 33, "\"}]}")).message,
                "more than 32 brackets");
}

static void a_parameter_that_breaks_a_range_gets_the_nearest_value_and_a_warning(void **state) {
    (void)state;
    const show playing = start_text(LAYER("ring: {count: 1 - level}"));
    assert_int_equal(list(playing), 1);
    assert_says(bw_file_name(playing.file, BW_FILE_WARNINGS, 0), "5:43: warning: 'count' must be");
}

static void later_bullets_follow_a_parameter(void **state) {
    (void)state;
    const show playing = start_text(
        VERSION "parameters: {area: 1}\n"
                "bullets: {orb: {radius: area/2, size: area, lifetime: 2*area, pierce: area}}\n"
                "emitters: {e: {bullet: orb, every: 1}}\nscene: {fire: [{emitter: e}]}");
    run(playing, 0.5);
    set(playing, "area", 0.25);
    run(playing, 0.75);
    assert_int_equal(list(playing), 2);
    assert_near(bullets[0].radius, 0.5, 0);
    assert_near(bullets[1].radius, 0.125, 0);
    run(playing, 0.5);
    assert_int_equal(list(playing), 1);
    assert_near(bullets[0].radius, 0.5, 0);
}

static void later_volleys_follow_a_parameter_and_fit_the_world(void **state) {
    (void)state;
    const show playing = start_text(
        LAYER("rotate: {angle: 45*level}, ring: {count: {base: 3*level, per_volley: 1}, radius: "
              "level + t}") "emitters: {e: {pattern: p, count: level + 1}}\n"
                            "scene: {fire: [{emitter: e}, {time: 0.5, set: {level: 2*level}}]}");
    run(playing, 3);
    assert_int_equal(list(playing), 6 + 13 + 14);
    assert_vec3(bullets[0].position, 0, 5, 0, 1e-5);
    assert_vec3(bullets[6].position, -6, 0, 0, 1e-5);
}

static void a_scene_takes_the_parameters_that_the_world_has(void **state) {
    (void)state;
    const bw_file *file = parse(
        HEAD "beams: {ray: {length: 2*level}}\nemitters: {e: {beam: ray, angle: 45*level}}\n"
             "scene:\n  targets: [{name: a, sphere: level/10, health: 10*level, position: [0, 0, "
             "9*level]}]\n"
             "  fire: [{bullet: orb, time: 1/level, velocity: [level, 0]}, {beam: ray, time: 0.4},"
             " {emitter: e, time: 0.4}]");
    show playing = {file, make_world(16), NULL};
    assert_ok(bw_file_install(playing.file, playing.world, NULL));
    set(playing, "level", 4);
    playing.scene = bw_scene_start(playing.file, playing.world, NULL, NULL);
    run(playing, 0.3);
    const bw_target_state target =
        get_target(playing.world, bw_scene_find_target(playing.scene, "a"));
    assert_near(target.health, 40, 0);
    assert_vec3(target.transform.position, 0, 0, 36, 0);
    assert_int_equal(list(playing), 1);
    assert_vec3(bullets[0].position, 0.2, 0, 0, 1e-6);
    set(playing, "level", 6);
    run(playing, 0.2);
    bw_beam_id beams[2];
    bw_beam_state beam[2];
    assert_int_equal(bw_beams_list(playing.world, beams, 2), 2);
    assert_ok(bw_beam_get(playing.world, beams[0], &beam[0]) |
              bw_beam_get(playing.world, beams[1], &beam[1]));
    assert_dvec3(d3_add(widen(beam[0].to), widen(beam[1].to)), d3(12, -12, 0), 1e-5);
    bw_scene_stop(playing.scene);
}

static void a_target_whose_move_jumps_is_teleported(void **state) {
    (void)state;
    const show playing = start_text(SCENE(
        "targets: [{name: a, sphere: 1, position: [0, 1], move: {x: 10*floor(t), y: abs(t - 1)}}],"
        "fire: [{bullet: orb, position: [5, 1]}]"));
    run(playing, 2.5);
    assert_int_equal(list(playing), 1);
    assert_vec3(
        get_target(playing.world, bw_scene_find_target(playing.scene, "a")).transform.position, 20,
        2.5, 0, 1e-6);
}

static show start_example(const char *name) {
    return start_file(read_file(text_of(BW_SOURCE_DIR "/examples/attacks/%s.yaml", name)), 10);
}

static void the_rose_has_as_many_petals_as_its_parameter_says(void **state) {
    (void)state;
    const show playing = start_example("rose");
    set(playing, "petals", 3);
    run(playing, 2.5);
    assert_int_equal(list(playing), 360);
    for (size_t i = 0; i < 360; i++) {
        // In polar coordinates, an odd rose is r = size * cos(petals * angle).
        const dvec3 p = widen(bullets[i].position);
        const double age = i < 180 ? 2.5 : 1;
        const double angle = atan2(p.y, p.x) - (10 * age + (i < 180 ? 0 : 36)) * PI / 180;
        if (d3_length(p) > 0.01) {
            assert_near(d3_length(p), 2 * age * cos((i < 180 ? 5 : 3) * angle), 1e-4);
        }
    }
    assert_near(d3_length(widen(bullets[0].position)), 5, 1e-5);
}

static void the_heart_has_its_dip_its_tip_and_its_area(void **state) {
    (void)state;
    const show playing = start_example("heart");
    run(playing, 0.5);
    assert_int_equal(list(playing), 96);
    const double size = 0.5 * 1.125 / 8;
    assert_vec3(bullets[0].position, 0, 5 * size, 0, 1e-6);
    assert_vec3(bullets[24].position, 16 * size, 4 * size, 0, 1e-6);
    assert_vec3(bullets[48].position, 0, -17 * size, 0, 1e-6);
    double area = 0;
    for (size_t i = 0; i < 96; i++) {
        area += d3_cross(widen(bullets[(i + 1) % 96].position), widen(bullets[i].position)).z / 2;
    }
    assert_near(area / (size * size), 180 * PI, 1);
}

static void the_boss_drops_its_wake_on_a_lemniscate(void **state) {
    (void)state;
    const show playing = start_example("eight");
    run(playing, 5.5);
    size_t embers = 0;
    for (size_t i = 0, count = list(playing); i < count; i++) {
        if (SAME_ID(bullets[i].type, bw_bullet_type_find(playing.world, "ember"))) {
            // Gerono's: y^2 = x^2 (1 - x^2), in units of its half width.
            const dvec3 p = d3_scale(widen(bullets[i].position), 1.0 / 7);
            assert_near(p.y * p.y, p.x * p.x * (1 - p.x * p.x), 1e-4);
            assert_near(p.x, sin(PI / 3 * (double)embers++ / 16), 1e-4);
        }
    }
    assert_int_equal(embers, 89);
}

static void plain_lengths_hold_for_the_files_radius_or_else_for_a_parameter_of_1(void **state) {
    (void)state;
    static const struct {
        const char *radius;
        double first, later, radius_then, growth;
    } cases[] = {
        {"0.5*a", 2, 4, 2, 2},     {"0.5*a", 0, 1, 0.5, 1},      {"0.5*a", 0, 2, 1, 2},
        {"0.02*a", 0, 1, 0.02, 1}, {"(a - 1)/4", 1, 2, 0.25, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const show playing = start_text(
            text_of(VERSION "parameters: {a: %g}\n"
                            "bullets: {knife: {radius: %s, hitbox: {length: 2}, size: 0.3}}\n"
                            "scene: {targets: [{name: t, sphere: 1, position: [10, 0]}],"
                            " fire: [{set: {a: %g}}, {bullet: knife, velocity: [1, 0]}]}",
                    cases[i].first, cases[i].radius, cases[i].later));
        float sphere[4];
        bw_view view = bw_view_default();
        view.layout = BW_LAYOUT_SPHERE;
        assert_int_equal(bw_world_write_instances(playing.world, &view, sphere, 1), 1);
        assert_near(sphere[3], 0.3 * cases[i].growth, 1e-6);
        set(playing, "a", 9); // It finishes as it was.
        const event_log *log = play(playing.world, 10, 4);
        assert_int_equal(log->hit_count, 1);
        assert_near(log->hits[0].time, 9 - cases[i].radius_then - cases[i].growth, 1e-4);
    }
}

#define OF_BULLET(keys)                                                                            \
    "bullets: {b: {" keys "}, c: {}}\npatterns: {p: {bullet: c}}\nscene: {fire: [bullet: b]}"
#define OF_PATTERN(keys) "bullets: {b: {}}\npatterns: {p: {bullet: b, " keys "}}"
#define OF_LAYER(layer) OF_PATTERN("layers: [" layer "]")
#define OF_RING(keys) OF_LAYER("ring: {count: 2, " keys "}")
#define OF_EMITTER(keys)                                                                           \
    "bullets: {b: {}}\nemitters: {e: {" keys "}, f: {bullet: b}}\n"                                \
    "scene: {targets: [{name: a, sphere: 1, position: [9, 0]}], fire: [{emitter: e, target: a}]}"
#define OF_SCENE(keys) "bullets: {b: {}}\npatterns: {p: {bullet: b}}\nscene: {" keys "}"

static void every_key_loads_and_plays_whatever_the_files_parameters_make_it(void **state) {
    (void)state;
    static const char *const files[] = {
        OF_BULLET("radius: k, hitbox: {length: k}, size: k, lifetime: k, damage: k"),
        OF_BULLET("size: [k, 1, k], stretch: k, spin: k, fade_in: k, fade_out: k, draw_order: k"),
        OF_BULLET("pierce: {count: k, keep: k, delay: k}"),
        OF_BULLET("bounce: {count: k, keep: k, scatter: k, friction: k}"),
        OF_BULLET("explosion: {radius: k, damage: k, edge: k}"),
        OF_BULLET("acceleration: [k, k, k], drag: k, thrust: k, turn: k"),
        OF_BULLET("homing: {turn: k, range: k, lead: k}"),
        OF_BULLET("min_speed: k, max_speed: 2"),
        OF_BULLET("min_speed: 2, max_speed: k"),
        OF_BULLET("falloff: {by: age, from: k, to: 2, keep: k}"),
        OF_BULLET("falloff: {by: age, from: 2, to: k}"),
        OF_BULLET("edges: {wrap: x, count: k}, shootable: {group: g, health: k}"),
        OF_BULLET("children: [{pattern: p, delay: k, every: k, count: k, inherit: k}]"),
        OF_BULLET("changes: [{at: k, every: k, count: k, turn: k, speed: k, over: k}]"),
        OF_BULLET("changes: [{near: {within: k}, fire: p, inherit: k}]"),
        OF_PATTERN("release: k"),
        OF_RING("radius: k, speed: k, accel: k, wait: k, ramp: [k, k], scatter: k"),
        OF_RING("loop: k"),
        OF_RING("ease: {speed: k, time: k}"),
        OF_RING("wave: {amplitude: 1, period: k, phase: k}"),
        OF_RING("active: [k, 2]"),
        OF_RING("active: [2, k]"),
        OF_LAYER("ring: {count: 'min(k, 9)'}, grid: {cells: ['min(k, 9)', 1], spacing: k}"),
        OF_LAYER("arc: {count: 2, spread: k}, spiral: {count: 2, spread: k}"),
        OF_LAYER("cone: {count: 2, spread: k}, jitter: {offset: [k, k], spread: k, strength: k}"),
        OF_LAYER("polygon: {sides: k, count: 2}"),
        OF_LAYER("rotate: {axis: [k, 0, 0], angle: k}, line: {count: 2, axis: [0, k], length: k}"),
        OF_LAYER("scale: {factor: [k, k], speed: [k, k], accel: k}, curve: {count: 2, x: k}"),
        OF_EMITTER("bullet: b, every: k, count: k, delay: k, angle: k, turn: k, inherit: k"),
        OF_EMITTER("bullet: b, every: k, burst: k, rest: k, count: 9"),
        OF_EMITTER("bullet: b, every: 0, count: k, delay: 1"),
        OF_EMITTER("bullet: b, every: 0, count: 3, burst: k"),
        OF_EMITTER("bullet: b, aim: lead, speed: k"),
        OF_EMITTER("bullet: b, offset: [k, k], move: {z: k}"),
        OF_EMITTER("loops: k, phases: [{emitter: f, duration: k, count: k}, {duration: 1}]"),
        OF_EMITTER(
            "phases: [{change: {turn: k, speed: k, over: k}, until: {parameter: k, above: k}}]"),
        OF_EMITTER("beam: ray") "\nbeams: {ray: {warning: k, duration: k, length: k, radius: k,"
                                " turn: k, tail: k, damage: k}}",
        OF_SCENE("targets: [{name: a, sphere: k, scale: k, health: k, team: k, recovery: k,"
                 " invulnerable: k, graze: {radius: k, when: enter, every: k}}]"),
        OF_SCENE("targets: [{name: a, box: [k, k], rotation: {axis: [k, 0], angle: k}},"
                 " {name: b, box: [k, 1, 1], hollow: true, spin: {axis: [0, k], speed: k}}]"),
        OF_SCENE("targets: [{name: a, position: [k, k], parts: [{capsule: {radius: k, to: [k, 0]},"
                 " scale: k, health: k, damage_share: k}]}]"),
        OF_SCENE("fields: [{box: [k, k], acceleration: [k, k], pull: k, drag: k, time_scale: k},"
                 " {sphere: k, team: k, except_team: k, change: {turn: k, speed: k, over: k}}]"),
        OF_SCENE("fire: [{pattern: p, time: k, age: k, volley: k, time_scale: k, team: k,"
                 " user_data: k, position: [k, k], velocity: [k, k]}]"),
        OF_SCENE("fire: [{cancel: {box: [k, k], team: k}}, {change: {sphere: k, speed: k}},"
                 " {set: {k: k}}]"),
    };
    const char *const values[] = {"-1e9", "-1", "0", "1e-20", "1e-7", "2", "70000", "1e9"};
    size_t failures = 0;
    for (size_t i = 0; i < COUNT_OF(files) * COUNT_OF(values); i++) {
        const char *text = text_of(VERSION "parameters: {k: %s}\n%s", values[i % COUNT_OF(values)],
                                   files[i / COUNT_OF(values)]);
        bw_file_error error;
        bw_file *file = bw_file_parse("test.yaml", text, strlen(text), NULL, &error);
        bw_world *world = make_world(4096);
        bw_scene *scene = file && bw_file_install(file, world, &error) == BW_OK
                              ? bw_scene_start(file, world, NULL, &error)
                              : NULL;
        (void)bw_scene_step(scene, 1e-5);
        if (!scene || bw_world_last_error(world)->code != BW_OK) {
            print_error("%s\n%s\n", text, scene ? bw_world_last_error(world)->message : error.text);
            failures++;
        }
        bw_scene_stop(scene);
        bw_file_free(file);
        free_readings(NULL);
    }
    assert_int_equal(failures, 0);
}

static void a_value_beyond_the_cores_limits_or_at_odds_with_another_has_one_warning(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {OF_BULLET("pierce: {count: 1, delay: k - 2}"),
         "'delay' must be a number of seconds above 0"},
        {OF_BULLET("pierce: {count: 1, delay: k/1e6}"), "'delay' must be at least 0.0001"},
        {OF_BULLET("stopped_by: a, bounce: {count: 1, keep: 1000*k}"),
         "'keep' must be at most 1000"},
        {OF_BULLET("children: [{pattern: p, every: k/1e6}]"), "'every' must be at least 0.0001"},
        {OF_BULLET("size: [1, -k]"), "'size' must be at least 0"},
        {OF_BULLET("thrust: k, min_speed: k, max_speed: 1"),
         "'min_speed' must be at most 'max_speed'"},
        {OF_RING("wave: {amplitude: 1, period: k - 2}"), "'period' must be a number above 0"},
        {OF_RING("active: [3, k]"), "'active' must be no earlier than its start"},
        {OF_LAYER("polygon: {sides: k, count: 4}"), "'sides' must be at least 3"},
        {OF_LAYER("rotate: {axis: [k - 2, 0], speed: 1}"), "'axis' must be a direction"},
        {OF_EMITTER("bullet: b, aim: lead, speed: k - 2"), "'speed' must be above 0"},
        // These are in range.
        {OF_BULLET("pierce: 1e5*k, stopped_by: a, bounce: {count: 1, scatter: 90*k}"), NULL},
        {OF_SCENE("targets: [{name: a, box: [1, k - 2]}], fire: [pattern: p]"), NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const bw_file *file = parse(text_of(VERSION "parameters: {k: 2}\n%s", cases[i][0]));
        if (cases[i][1]) {
            assert_says(bw_file_name(file, BW_FILE_WARNINGS, 0), cases[i][1]);
        }
        assert_int_equal(bw_file_count(file, BW_FILE_WARNINGS), cases[i][1] != NULL);
    }
}

static void a_value_keeps_to_its_keys_range_and_leaves_plain_numbers_alone(void **state) {
    (void)state;
    const show playing = start_text(
        VERSION "parameters: {k: 2}\n"
                "bullets: {orb: {pierce: {count: 1, keep: k, delay: k - 2},"
                " falloff: {by: age, from: 2*k, to: 3}}}\n"
                "patterns: {p: {bullet: orb, layers: [polygon: {sides: k, count: 6, radius: 2}]}}");
    // The second of six lies midway along a triangle's side.
    assert_int_equal(list(playing), 6);
    assert_vec3(bullets[1].position, 0.5, sqrt(0.75), 0, 1e-5);
    bw_bullet_def def;
    assert_ok(bw_bullet_type_get(playing.world, bullets[0].type, &def));
    assert_near(def.pierce.keep, 1, 0);
    assert_near(def.pierce.delay, 1e-4, 0);
    assert_near(def.traits->falloff.to, 3, 0);
}

static void numbers_that_are_at_odds_play_as_the_manual_says(void **state) {
    (void)state;
    static const struct {
        const char *text;
        size_t count;
        double x, y;
    } cases[] = {
        {OF_RING("active: [0.5, k]"), 0, 0, 0},
        {OF_LAYER("rotate: {axis: [k, 0], speed: 120}, ring: {count: 1, radius: 1}"), 1, 0, 1},
        {OF_LAYER("ring: {count: 1, speed: 4, loop: k}"), 1, 3, 0},
        {OF_EMITTER("bullet: b, aim: lead, speed: k, offset: [0, 1]"), 1, 0, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const show playing = start_text(text_of(VERSION "parameters: {k: 0}\n%s", cases[i].text));
        run(playing, 0.75);
        assert_int_equal(list(playing), cases[i].count);
        if (cases[i].count > 0) {
            assert_vec3(bullets[0].position, cases[i].x, cases[i].y, 0, 1e-5);
        }
    }
}

static void a_flat_box_has_an_inside_at_whatever_size_its_formulas_give(void **state) {
    (void)state;
    // The box is 10 wide once `k` is 1, so the orb touches its side at x = 4.9.
    const char *const targets[] = {"hollow: true, box: [10*k, 10*k]",
                                   "parts: [{hollow: true, box: [10*k, 10*k]}]"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        show playing = {parse(text_of(ORB "parameters: {k: 0}\nscene: {targets: [{name: room, "
                                          "%s}], fire: [{bullet: orb, velocity: [1, 0]}]}",
                                      targets[i])),
                        make_world(16), NULL};
        assert_ok(bw_file_install(playing.file, playing.world, NULL));
        assert_ok(bw_parameter_set(playing.world, bw_parameter_find(playing.world, "k"), 1));
        playing.scene = bw_scene_start(playing.file, playing.world, NULL, NULL);
        assert_ok(bw_scene_step(playing.scene, 6));
        const bw_events events = bw_world_events(playing.world);
        assert_int_equal(events.hit_count, 1);
        assert_near(events.hits[0].time, 4.9, 1e-4);
        bw_scene_stop(playing.scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(arithmetic_is_as_at_school),
        FILE_TEST(whole_numbers_and_vectors_take_expressions),
        FILE_TEST(a_mistake_is_reported_at_its_own_column),
        FILE_TEST(length_and_nesting_have_limits),
        FILE_TEST(a_parameter_that_breaks_a_range_gets_the_nearest_value_and_a_warning),
        FILE_TEST(later_bullets_follow_a_parameter),
        FILE_TEST(later_volleys_follow_a_parameter_and_fit_the_world),
        FILE_TEST(a_scene_takes_the_parameters_that_the_world_has),
        FILE_TEST(a_target_whose_move_jumps_is_teleported),
        FILE_TEST(the_rose_has_as_many_petals_as_its_parameter_says),
        FILE_TEST(the_heart_has_its_dip_its_tip_and_its_area),
        FILE_TEST(the_boss_drops_its_wake_on_a_lemniscate),
        FILE_TEST(plain_lengths_hold_for_the_files_radius_or_else_for_a_parameter_of_1),
        FILE_TEST(every_key_loads_and_plays_whatever_the_files_parameters_make_it),
        FILE_TEST(a_value_beyond_the_cores_limits_or_at_odds_with_another_has_one_warning),
        FILE_TEST(a_value_keeps_to_its_keys_range_and_leaves_plain_numbers_alone),
        FILE_TEST(numbers_that_are_at_odds_play_as_the_manual_says),
        FILE_TEST(a_flat_box_has_an_inside_at_whatever_size_its_formulas_give),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Small scenes whose outcome is plain to see, each played at every frame rate and with hitches.
#include "reading.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const double paces[][3] = {{1 / 4.0},  {1 / 10.0},  {1 / 30.0},
                                  {1 / 60.0}, {1 / 240.0}, {1 / 60.0, 0.23, 0.001}};

/// What happened in a scene.
typedef struct story {
    /// The targets that were hit, in order. A blast has * before its name and a graze has ~.
    char told[256];
    uint32_t hits, deaths, bullets;
    double damage, first_hit;
    bw_vec3 normal;       ///< Of the last hit.
    bw_bullet_state last; ///< The latest bullet that is still alive.
} story;

static void tell(story *tale, show playing, const char *mark, bw_target_id target) {
    const size_t used = strlen(tale->told);
    (void)snprintf(tale->told + used, sizeof tale->told - used, "%s%s%s", used > 0 ? " " : "", mark,
                   bw_scene_target_name(playing.scene, target));
}

static void note_step(story *tale, show playing, double start) {
    const bw_events events = bw_world_events(playing.world);
    for (uint32_t i = 0; i < events.hit_count; i++) {
        const bw_hit_event *const hit = &events.hits[i];
        tale->damage += (double)hit->damage;
        if (hit->outcome != BW_OUTCOME_BEAM) {
            tale->first_hit = tale->hits++ == 0 ? start + (double)hit->time : tale->first_hit;
            tale->normal = hit->normal;
            tell(tale, playing, hit->outcome == BW_OUTCOME_BLAST ? "*" : "", hit->target);
        }
    }
    for (uint32_t i = 0; i < events.graze_count; i++) {
        tell(tale, playing, "~", events.grazes[i].target);
    }
    tale->deaths += events.death_count;
}

static story play_at(const char *text, double seconds, const double *pace) {
    const show playing = start_text(text_of(VERSION "%s", text));
    story tale = {.hits = 0};
    double time = 0;
    for (uint32_t frame = 0; time < seconds - 1e-6; frame++) {
        const double dt = fmin(pace[pace[1] > 0 ? frame % 3 : 0], seconds - time);
        assert_ok(bw_scene_step(playing.scene, dt));
        assert_string_equal(bw_world_last_error(playing.world)->message, "");
        note_step(&tale, playing, time);
        time += dt;
    }
    static bw_bullet_state bullets[1024];
    tale.bullets = (uint32_t)list_bullets(playing.world, bullets, COUNT_OF(bullets));
    if (tale.bullets > 0) {
        tale.last = bullets[(tale.bullets - 1) % COUNT_OF(bullets)];
    }
    free_readings(NULL);
    return tale;
}

/// A scene, and what must come of it. Whatever is zero or null is not checked.
typedef struct example {
    const char *name, *text;
    double seconds;
    const char *told;
    double damage, first_hit;
    dvec3 last, normal;
} example;

static void check(const example *item) {
    char *const text = test_malloc(strlen(item->text) + 1);
    memcpy(text, item->text, strlen(item->text) + 1);
    for (size_t i = 0; i < COUNT_OF(paces); i++) {
        const story tale = play_at(text, item->seconds, paces[i]);
        const dvec3 last = widen(tale.last.position);
        if ((item->told != NULL && strcmp(tale.told, item->told) != 0) ||
            (item->damage > 0 && fabs(tale.damage / item->damage - 1) > 0.002) ||
            (item->first_hit > 0 && fabs(tale.first_hit - item->first_hit) > 5e-4) ||
            (d3_length(item->last) > 0 && !(d3_distance(last, item->last) < 2e-3)) ||
            (d3_length(item->normal) > 0 && d3_distance(widen(tale.normal), item->normal) > 1e-4)) {
            fail_msg("%s, at pace %zu: \"%s\", damage %g, first at %g, last at %g %g %g",
                     item->name, i, tale.told, tale.damage, tale.first_hit, last.x, last.y, last.z);
        }
    }
    test_free(text);
}

static void check_all(const example *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        check(&items[i]);
    }
}

/// `count` enemies on a spiral that ends 2 from the origin, or else in a row along X.
static char *crowd(const char *bullet, const char *shot, uint32_t count, bool is_row) {
    char *text = text_of("bullets: {b: %s}\nscene:\n  fire: [%s]\n  targets:\n", bullet, shot);
    static char whole[1 << 15];
    size_t used = (size_t)snprintf(whole, sizeof whole, "%s", text);
    for (uint32_t i = 0; i < count; i++) {
        const double out = 2.0 * (i + 1) / count;
        used += (size_t)snprintf(whole + used, sizeof whole - used,
                                 "    - {name: e%u, sphere: 0.2, position: [%g, %g]}\n", i,
                                 is_row ? 1 + 0.5 * i : out * cos(i), is_row ? 0 : out * sin(i));
    }
    return whole;
}

static void a_crowd_is_pierced_once_a_passage(void **state) {
    (void)state;
    check(&(example){"an aura hits all of 17 at 0, 0.3 and 0.6 s",
                     crowd("{radius: 4, lifetime: 0.8, pierce: {count: unlimited, delay: 0.3}}",
                           "{bullet: b}", 17, false),
                     1, .damage = 51});
    check(&(example){"a nova", crowd("{radius: 3, pierce: unlimited}", "{bullet: b}", 150, false),
                     1, .damage = 150});
    check(&(example){
        "a nova that drifts out of the crowd",
        crowd("{radius: 3, pierce: unlimited}", "{bullet: b, velocity: [7, 1]}", 90, false), 1,
        .damage = 90});
    check(&(example){
        "a rail",
        crowd("{lifetime: 0.05, pierce: unlimited}", "{bullet: b, velocity: [9000, 0]}", 300, true),
        1, .damage = 300});
}

static void contacts_take_effect_in_order_of_time(void **state) {
    (void)state;
    static const example items[] = {
        {"a wall stops what reaches it before it breaks",
         "bullets: {a: {pierce: 9, hurts: [flesh], stopped_by: [wall]}, ram: {hurts: [wall]}}\n"
         "scene:\n  targets:\n"
         "  - {name: one, group: flesh, sphere: 0.1, position: [1, 0]}\n"
         "  - {name: two, group: flesh, sphere: 0.1, position: [2, 0]}\n"
         "  - {name: door, group: wall, box: [0.2, 9, 9], position: [3, 0], health: 1}\n"
         "  - {name: behind, group: flesh, sphere: 0.1, position: [4, 0]}\n"
         "  fire: [{bullet: a, velocity: [900, 0]}, {bullet: ram, position: [0, 2], velocity: "
         "[800, 0]}]\n",
         1, .told = "one two door door"},
        {"a child gets the kill if it is first",
         "bullets: {a: {hurts: [], lifetime: 0.001, children: [{pattern: p, trigger: death, "
         "heading: world}]},\n"
         "          dart: {damage: 5}, late: {damage: 1}}\n"
         "patterns: {p: {bullet: dart, layers: [ring: {count: 1, speed: 2000}]}}\n"
         "scene:\n  targets: [{name: e, sphere: 0.5, position: [3, 0], health: 1}]\n"
         "  fire: [{bullet: late, position: [3, 2], velocity: [0, -400]}, {bullet: a}]\n",
         1, .told = "e", .damage = 5},
    };
    check_all(items, COUNT_OF(items));
}

static void curves_bounds_and_lifetimes_are_followed(void **state) {
    (void)state;
    static const example items[] = {
        {"a target on an orbit is hit, 0.05 radians before the quarter turn",
         "bullets: {b: {}}\n"
         "patterns: {p: {bullet: b, layers: [rotate: {speed: 720}, ring: {count: 1, radius: 4}]}}\n"
         "scene: {targets: [{name: t, sphere: 0.1, position: [0, 4]}], fire: [{pattern: p}]}\n",
         1, .told = "t", .first_hit = (PI / 2 - 0.05) / (4 * PI)},
        {"one within the orbit is not",
         "bullets: {b: {}}\n"
         "patterns: {p: {bullet: b, layers: [rotate: {speed: 720}, ring: {count: 1, radius: 4}]}}\n"
         "scene: {targets: [{name: t, sphere: 3.85}], fire: [{pattern: p}]}\n",
         1, .told = ""},
        {"a lob clears a fence",
         "bullets: {b: {radius: 0.02, acceleration: [0, 0, -80]}}\n"
         "scene:\n  targets: [{name: fence, box: [0.05, 2, 1.1], position: [1.25, 0, 0]}]\n"
         "  fire: [{bullet: b, velocity: [10, 0, 10]}]\n",
         0.25, .told = "", .last = {2.5, 0, 0}},
        {"a growing bullet hits when it has grown to the target",
         "bullets: {b: {radius: 1}}\n"
         "patterns: {p: {bullet: b, layers: [scale: {factor: 0.1, speed: 30, resize: true}]}}\n"
         "scene: {targets: [{name: t, sphere: 0.9, position: [4, 0]}], fire: [{pattern: p}]}\n",
         0.5, .told = "t", .first_hit = 0.1},
        {"thrust and drag act together: x = 6 t - 2 (1 - exp(-2 t))",
         "bullets: {b: {thrust: 12, drag: 2}}\nscene: {fire: [{bullet: b, velocity: [2, 0]}]}\n",
         1.5, .last = {7.09957, 0, 0}},
        {"a grenade rests in one place",
         "bullets: {b: {acceleration: [0, 0, -10], stopped_by: [default],\n"
         "              bounce: {count: unlimited, keep: 0, friction: 0.5}}}\n"
         "scene:\n  targets: [{name: floor, plane: [0, 0, 1]}]\n"
         "  fire: [{bullet: b, position: [0, 0, 5.1], velocity: [3, 0, 0]}]\n",
         3, .told = "floor", .last = {3, 0, 0.1}},
        {"a shield shades a beam while it crosses: 0.6 of 20 a second",
         "beams: {l: {damage: 100, hurts: [flesh], stopped_by: [wall]}}\nscene:\n  targets:\n"
         "  - {name: s, group: wall, box: [0.1, 0.8, 3], position: [2, -7], velocity: [0, 20]}\n"
         "  - {name: t, group: flesh, sphere: 0.5, position: [6, 0]}\n  fire: [{beam: l}]\n",
         1.5, .damage = 95},
        {"nothing is hit beyond the bounds",
         "bullets: {b: {}}\nscene:\n  bounds: {min: [-3, -3], max: [3, 3]}\n"
         "  targets: [{name: t, sphere: 0.2, position: [0, 3.4]}]\n"
         "  fire: [{bullet: b, velocity: [0, 500]}]\n",
         1, .told = ""},
        {"nor at the very end of a lifetime",
         "bullets: {b: {radius: 0.25, lifetime: 0.5}}\n"
         "scene: {targets: [{name: t, sphere: 0.75, position: [4, 0]}], fire: [{bullet: b, "
         "velocity: [6, 0]}]}\n",
         1, .told = ""},
        {"a steered bullet that slows in a turning target hits it once",
         "bullets: {b: {radius: 0.3, turn: 40, pierce: {count: 5, keep: 0.6}}}\nscene:\n"
         "  targets: [{name: t, box: [1, 2, 1], position: [3, 0.5], spin: {axis: [0, 0, 1], speed: "
         "70}}]\n"
         "  fire: [{bullet: b, velocity: [11, 0]}]\n",
         1, .told = "t"},
        {"so does one that a very fast target runs over",
         "bullets: {b: {drag: 1, pierce: {count: 9, keep: 0.5}}}\n"
         "scene:\n  targets: [{name: t, sphere: 5, position: [-777, 1], velocity: [31000, 0]}]\n"
         "  fire: [{bullet: b, velocity: [0, 1]}]\n",
         0.5, .told = "t"},
        {"and one that grows",
         "bullets: {b: {radius: 1, drag: 1, pierce: {count: 9, keep: 0.5}}}\n"
         "patterns: {p: {bullet: b, layers: [scale: {factor: 1, speed: 2, resize: true},\n"
         "                                   ring: {count: 1, speed: 9}]}}\n"
         "scene: {targets: [{name: t, sphere: 1, position: [7, 0.5]}], fire: [{pattern: p}]}\n",
         1, .told = "t"},
        {"a grenade at rest stays silent",
         "bullets: {b: {acceleration: [0, -10], stopped_by: [default], bounce: {count: unlimited, "
         "keep: 0}}}\n"
         "scene: {targets: [{name: t, plane: [0, 1]}], fire: [{bullet: b, position: [0, 1]}]}\n",
         3, .told = "t"},
    };
    check_all(items, COUNT_OF(items));
}

static void a_jump_sweeps_nothing_and_gives_no_speed(void **state) {
    (void)state;
    static const example items[] = {
        {"a stepped key",
         "bullets: {b: {}}\npatterns: {p: {bullet: b, layers: [ring: {count: 1, keys: [\n"
         "  {time: 0, value: 1}, {time: 0.31, value: 7, ease: step}]}]}}\n"
         "scene: {targets: [{name: t, sphere: 1, position: [4, 0]}], fire: [{pattern: p}]}\n",
         1, .told = "", .last = {7, 0, 0}},
        {"the end of a loop",
         "bullets: {b: {}}\npatterns: {p: {bullet: b, layers: [ring: {count: 1, speed: 20, loop: "
         "0.4}]}}\n"
         "scene:\n  targets: [{name: t, sphere: 0.5, position: [5, -4], velocity: [0, 10]}]\n"
         "  fire: [{pattern: p}]\n",
         0.7, .told = ""},
        {"a release just after one",
         "bullets: {b: {}}\n"
         "patterns: {p: {bullet: b, release: 0.501, layers: [ring: {count: 1, speed: 8, loop: "
         "0.5}]}}\n"
         "scene: {fire: [{pattern: p}]}\n",
         1, .last = {4, 0, 0}},
    };
    check_all(items, COUNT_OF(items));
}

static void walls_that_touch_are_one_surface(void **state) {
    (void)state;
    static const example items[] = {
        {"a ray bounces off a seam as off the floor",
         "bullets: {b: {radius: 0, stopped_by: [default], bounce: 3}}\nscene:\n  targets:\n"
         "  - {name: t, box: [2, 2, 2], position: [1, -1]}\n"
         "  - {name: u, box: [2, 2, 2], position: [3, -1]}\n"
         "  fire: [{bullet: b, position: [-1, 1], velocity: [6, -2]}]\n",
         1, .damage = 1, .last = {5, 1, 0}, .normal = {0, 1, 0}},
        {"but out of a corner as it came",
         "bullets: {b: {radius: 0, stopped_by: [default], bounce: 3}}\nscene:\n  targets:\n"
         "  - {name: t, box: [2, 2, 2], position: [1, -1]}\n"
         "  - {name: u, box: [2, 9, 2], position: [3, 0]}\n"
         "  fire: [{bullet: b, position: [-1, 1], velocity: [6, -2]}]\n",
         1, .damage = 2, .last = {-1, 1, 0}},
        {"a bullet that is born by a seam leaves through the floor, and stays in its plane",
         "bullets: {b: {radius: 1, stopped_by: [default], bounce: 3}}\nscene:\n  targets:\n"
         "  - {name: t, box: [20, 20, 1], position: [-10, -10]}\n"
         "  - {name: u, box: [20, 20, 1], position: [10, -10]}\n"
         "  fire: [{bullet: b, position: [-1, -4], velocity: [0, -2]}]\n",
         1, .told = "t", .last = {-1, 3, 0}, .normal = {0, 1, 0}},
    };
    check_all(items, COUNT_OF(items));
    for (size_t i = 0; i < COUNT_OF(paces); i++) {
        const story wedged = play_at("bullets: {b: {radius: 0.2, stopped_by: [default], bounce: "
                                     "unlimited}}\nscene:\n  targets:\n"
                                     "  - {name: t, plane: [0, -1], position: [0, 0.05]}\n"
                                     "  - {name: u, plane: [0, 1], position: [0, -0.05]}\n"
                                     "  fire: [{bullet: b, velocity: [1, 0]}]\n",
                                     1, paces[i]);
        assert_in_range(wedged.hits, 1, 4);
        assert_int_equal(wedged.deaths, 1);
        const story tumbled = play_at("bullets: {b: {acceleration: [0, -20], stopped_by: "
                                      "[default], bounce: {count: unlimited, keep: 0.3}}}\n"
                                      "scene:\n  fire: [{bullet: b}]\n  targets:\n  - name: drum\n"
                                      "    spin: {axis: [0, 0, 1], speed: 250}\n    parts:\n"
                                      "    - {box: [4.2, 0.05, 4], position: [0, 2]}\n    - {box: "
                                      "[4.2, 0.05, 4], position: [0, -2]}\n"
                                      "    - {box: [0.05, 4.2, 4], position: [2, 0]}\n    - {box: "
                                      "[0.05, 4.2, 4], position: [-2, 0]}\n",
                                      9, paces[i]);
        const story pressed = play_at(
            "bullets: {b: {hurts: [], thrust: 20, homing: {turn: 900}, stopped_by: [wall],\n"
            "              bounce: {count: unlimited, keep: 0}}}\nscene:\n  targets:\n"
            "  - {name: w, group: wall, plane: [0, -1], position: [0, 1]}\n"
            "  - {name: t, sphere: 1, position: [1, 9]}\n  fire: [{bullet: b, velocity: [1, 2], "
            "target: t}]\n",
            2, paces[i]);
        assert_int_equal(pressed.hits, 1); // It lands on the wall that it is driven into.
        assert_int_equal(tumbled.bullets, 1);
        assert_true(d3_length(widen(tumbled.last.position)) < 2 * sqrt(2));
    }
}

static void a_bullet_keeps_its_heading(void **state) {
    (void)state;
    static const example items[] = {
        {"a still leaf thrusts outward",
         "bullets: {b: {thrust: 8}}\n"
         "patterns: {p: {bullet: b, release: 0.5, layers: [ring: {count: 4, radius: 3}]}}\n"
         "scene: {fire: [{pattern: p}]}\n",
         1.5, .last = {0, -7, 0}},
        {"a pickup waits",
         "bullets: {b: {thrust: 50, homing: {turn: 500, groups: [default], range: 3}}}\n"
         "scene: {targets: [{name: t, sphere: 1, position: [9, 9]}], fire: [{bullet: b, position: "
         "[1, 1]}]}\n",
         1, .last = {1, 1, 0}},
        {"a child of a bounce follows the reflection",
         "bullets: {a: {radius: 1, stopped_by: [default], bounce: 1, children: [{pattern: p, "
         "trigger: hit}]},\n"
         "          b: {hurts: []}}\npatterns: {p: {bullet: b, layers: [ring: {count: 1, speed: "
         "10}]}}\n"
         "scene:\n  targets: [{name: w, plane: [0, -1], position: [0, 5]}]\n"
         "  fire: [{bullet: a, velocity: [6, 8]}]\n",
         1.5, .last = {9, -4, 0}},
        {"a shot at rest thrusts the way that it is turned",
         "bullets: {b: {thrust: 4}}\nscene: {fire: [{bullet: b, rotation: {angle: -90}}]}\n", 1,
         .last = {0, -2, 0}},
    };
    check_all(items, COUNT_OF(items));
}

#define THREE_FOES                                                                                 \
    "scene:\n  targets:\n  - {name: x, sphere: 1, position: [4, 0]}\n"                             \
    "  - {name: y, sphere: 1, position: [7, 1]}\n  - {name: z, sphere: 1, position: [8, -4]}\n"

static void choosing_and_leading_find_their_targets(void **state) {
    (void)state;
    static const example items[] = {
        {"a chain of links of other sizes goes through what it has hit",
         "bullets: {a: {radius: 0.3, children: [{pattern: p, trigger: hit, heading: target}]},\n"
         "  b: {radius: 0.05, children: [{pattern: q, trigger: hit, heading: target}]}, c: "
         "{radius: 0.4}}\n"
         "patterns: {p: {bullet: b, layers: [ring: {count: 1, speed: 30}]},\n"
         "           q: {bullet: c, layers: [ring: {count: 1, speed: 30}]}}\n" THREE_FOES
         "  fire: [{bullet: a, velocity: [30, 0]}]\n",
         1, .told = "x y z"},
        {"a piercing seeker goes on to the next",
         "bullets: {b: {pierce: 2, homing: {turn: 900, groups: [default]}}}\n" THREE_FOES
         "  fire: [{bullet: b, velocity: [12, 0]}]\n",
         3, .told = "x y z"},
        {"a missile does not circle its target for ever",
         "bullets: {b: {homing: {turn: 120}}}\nscene:\n"
         "  targets: [{name: t, sphere: 0.3, position: [1, -3]}]\n"
         "  fire: [{bullet: b, velocity: [9, 0], target: t}]\n",
         8, .told = "t"},
        {"every led shot hits, the first too",
         "bullets: {b: {radius: 0, drag: 0.4}, c: {radius: 0, thrust: 30}}\n"
         "emitters: {e: {bullet: b, speed: 25, aim: lead, count: 2, every: 0.3},\n"
         "           f: {bullet: c, speed: 5, aim: lead, count: 2, every: 0.3}}\nscene:\n"
         "  targets: [{name: t, sphere: 0.05, position: [12, 3], velocity: [-2, -6]}]\n"
         "  fire: [{emitter: e, target: t}, {emitter: f, target: t}]\n",
         3, .told = "t t t t"},
        {"a chain hits each of a pack once",
         "bullets: {b: {children: [{pattern: p, trigger: hit, heading: target}], lifetime: 0.5}}\n"
         "patterns: {p: {bullet: b, layers: [ring: {count: 1, speed: 30}]}}\nscene:\n  targets:\n"
         "  - {name: x, sphere: 1, position: [4, 0]}\n  - {name: y, sphere: 1, position: [4.1, "
         "0]}\n"
         "  - {name: z, sphere: 1, position: [4.2, 0]}\n  fire: [{bullet: b, velocity: [30, 0]}]\n",
         1, .told = "x y z"},
        {"a seeker goes on from the target that it was given",
         "bullets: {b: {pierce: 2, homing: {turn: 900, groups: [default]}}}\n" THREE_FOES
         "  fire: [{bullet: b, velocity: [12, 0], target: x}]\n",
         3, .told = "x y z"},
        {"a lead allows for the fall of a pattern's free bullet",
         "bullets: {b: {acceleration: [0, 0, -10]}}\n"
         "patterns: {p: {bullet: b, release: 0, layers: [ring: {count: 1, speed: 30}]}}\n"
         "emitters: {e: {pattern: p, speed: 30, aim: lead, count: 2}}\nscene:\n"
         "  targets: [{name: t, sphere: 0.1, position: [20, 0], velocity: [0, 4]}]\n"
         "  fire: [{emitter: e, target: t}]\n",
         3, .told = "t t"},
    };
    check_all(items, COUNT_OF(items));
}

#define BUNKER                                                                                     \
    "scene:\n  targets:\n  - {name: wall, group: wall, box: [0.4, 6, 6], position: [3, 0]}\n"      \
    "  - {name: near, group: flesh, sphere: 0.3, position: [2, 2]}\n"                              \
    "  - {name: far, group: flesh, sphere: 0.3, position: [4, 0]}\n"                               \
    "  fire: [{bullet: b, velocity: [20, 0]}]\n"

static void blasts_grazes_and_riders_come_out_right(void **state) {
    (void)state;
    static const example items[] = {
        {"a wall gives cover",
         "bullets: {b: {hurts: [flesh], stopped_by: [wall], explosion: {radius: 5}}}\n" BUNKER, 1,
         .told = "wall *near"},
        {"unless the blast says otherwise",
         "bullets: {b: {hurts: [flesh], stopped_by: [wall], explosion: {radius: 5, cover: "
         "false}}}\n" BUNKER,
         1, .told = "wall *near *far"},
        {"a body pays once",
         "bullets: {b: {lifetime: 0.3, explosion: {radius: 9, damage: 6, edge: 1}}}\nscene:\n"
         "  targets: [{name: t, parts: [{sphere: 1, position: [3, 0]}, {sphere: 1, position: [0, "
         "3]}]}]\n"
         "  fire: [{bullet: b}]\n",
         1, .told = "*t *t", .damage = 6},
        {"who is hit is not grazed",
         "bullets: {b: {pierce: 9}}\nscene:\n  targets:\n"
         "  - {name: x, sphere: 0.2, graze: 2, position: [4, 0]}\n"
         "  - {name: y, sphere: 0.2, graze: 2, position: [5, 0]}\n"
         "  - {name: z, sphere: 0.2, graze: 2, position: [9, 1]}\n  fire: [{bullet: b, velocity: "
         "[12, 0]}]\n",
         2, .told = "x y ~z"},
        {"a mine falls for 0.5 s when its post breaks",
         "bullets: {ram: {}, b: {damage: 0, stopped_by: [default], sticks: true, acceleration: [0, "
         "0, -8]}}\n"
         "scene:\n  targets: [{name: t, box: [2, 2, 2], position: [0, 0, -1.1], health: 1}]\n"
         "  fire: [{bullet: b, position: [0, 0, 0.01]},\n"
         "         {bullet: ram, position: [-6.1, 0, -1], velocity: [10, 0, 0]}]\n",
         1, .told = "t t", .last = {0, 0, -1}},
        {"a wall covers from the rocket that breaks it, and a part from another",
         "bullets: {b: {stopped_by: [wall], explosion: {radius: 5}}}\nscene:\n  targets:\n"
         "  - {name: level, group: wall, parts: [{box: [0.4, 6, 6], position: [3, 0], health: 1},\n"
         "                                       {sphere: 0.3, position: [5, 1]}]}\n"
         "  - {name: far, sphere: 0.3, position: [4, 0]}\n  fire: [{bullet: b, velocity: [20, "
         "0]}]\n",
         1, .told = "level"},
    };
    check_all(items, COUNT_OF(items));
}

static void an_old_emitter_starts_with_only_its_living_volleys(void **state) {
    (void)state;
    const story tale = play_at(
        "bullets: {b: {lifetime: 1}}\npatterns: {p: {bullet: b, layers: [ring: {count: 50, speed: "
        "1}]}}\n"
        "emitters: {e: {pattern: p, every: 0.25}}\nscene: {fire: [{emitter: e, age: 300.1}]}\n",
        0.05, paces[3]);
    assert_int_equal(tale.bullets, 200);
    assert_int_equal(tale.deaths, 0);
}

static void an_emitter_that_nests_without_end_says_why_it_stops(void **state) {
    (void)state;
    const show playing = start_text(ORB "emitters: {gun: {bullet: orb}, e: {together: true,\n"
                                        "  phases: [{emitter: e}, {emitter: e}, {emitter: "
                                        "gun}]}}\nscene: {fire: [{emitter: e}]}\n");
    assert_ok(bw_scene_step(playing.scene, 0.1));
    assert_says(bw_world_last_error(playing.world)->message, "emitter");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(a_crowd_is_pierced_once_a_passage),
        FILE_TEST(contacts_take_effect_in_order_of_time),
        FILE_TEST(curves_bounds_and_lifetimes_are_followed),
        FILE_TEST(a_jump_sweeps_nothing_and_gives_no_speed),
        FILE_TEST(walls_that_touch_are_one_surface),
        FILE_TEST(a_bullet_keeps_its_heading),
        FILE_TEST(choosing_and_leading_find_their_targets),
        FILE_TEST(blasts_grazes_and_riders_come_out_right),
        FILE_TEST(an_old_emitter_starts_with_only_its_living_volleys),
        FILE_TEST(an_emitter_that_nests_without_end_says_why_it_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Bullets that change, wrap, reflect and cross fields meet the fates of a slow reference, at any
// frame rate and across hitches.
#include "scenario.h"

enum { SCENARIOS = SIZED(30, 10) };

/// A bullet whose fate changes much with sizes that are off by this has no one right answer.
#define MARGIN 0.003
#define TIME_TOLERANCE 0.005
#define PATH_TOLERANCE 0.03

static const struct {
    double steps[5];
    size_t count;
} paces[] = {{{1.0 / 240}, 1},
             {{1.0 / 60}, 1},
             {{1.0 / 7}, 1},
             {{1.0 / 60, 0.0171, 0.31, 0.0004, 1.0 / 144}, 5}};

/// How two fates differ, or null if they are within `slack` times the tolerances.
static const char *difference(const fate *a, const fate *b, double slack) {
    static const char *const kinds[EVENT_KINDS] = {"hits", "grazes", "death"};
    for (size_t kind = 0; kind < EVENT_KINDS; kind++) {
        bool is_same = a->counts[kind] == b->counts[kind];
        for (uint32_t i = 0; is_same && i < a->counts[kind]; i++) {
            const event *const is = &a->events[kind][i];
            const event *const was = &b->events[kind][i];
            is_same = is->type == was->type && is->what == was->what &&
                      fabs(is->time - was->time) <= slack * TIME_TOLERANCE &&
                      fabs(is->damage - was->damage) <= slack * 0.01;
        }
        if (!is_same) {
            return kinds[kind];
        }
    }
    return a->type != b->type                                               ? "type"
           : d3_distance(a->position, b->position) > slack * PATH_TOLERANCE ? "position"
                                                                            : NULL;
}

static fate played[COUNT_OF(paces)][SHOTS];

static void play_at_every_pace(const scenario *scene) {
    for (size_t pace = 0; pace < COUNT_OF(paces); pace++) {
        scenario_play(scene, paces[pace].steps, paces[pace].count, played[pace]);
    }
}

/// How the paces differ about a shot, or null. They agree far better than with the reference.
static const char *disagreement(uint32_t shot) {
    const char *what = NULL;
    for (size_t pace = 1; pace < COUNT_OF(paces) && what == NULL; pace++) {
        what = difference(&played[pace][shot], &played[0][shot], 0.3);
    }
    return what;
}

static bool is_touchy(const scenario *scene, uint32_t shot, const fate *expected) {
    static fate others[2];
    scenario_reference(scene, shot, MARGIN, &others[0]);
    scenario_reference(scene, shot, -MARGIN, &others[1]);
    return difference(expected, &others[0], 1) != NULL ||
           difference(expected, &others[1], 1) != NULL;
}

static void every_frame_rate_gives_each_bullet_the_fate_of_the_reference(void **state) {
    (void)state;
    static scenario scene;
    static fate expected;
    uint32_t agreed = 0;
    uint32_t triggers = 0;
    for (uint32_t seed = 0; seed < SCENARIOS; seed++) {
        scenario_draw(&scene, seed);
        play_at_every_pace(&scene);
        for (uint32_t shot = 0; shot < SHOTS; shot++) {
            scenario_reference(&scene, shot, 0, &expected);
            triggers |= expected.changes;
            // A field's force is held for the length of an arc.
            const char *what =
                difference(&played[0][shot], &expected, scene.field_count > 0 ? 4 : 1);
            what = what != NULL ? what : disagreement(shot);
            if (what != NULL && !is_touchy(&scene, shot, &expected)) {
                fail_msg("seed %u, shot %u: it differs in its %s", seed, shot, what);
            }
            agreed += what == NULL ? 1 : 0;
        }
    }
    assert_true(agreed >= 0.95 * SCENARIOS * SHOTS);
    assert_int_equal(triggers, ((2u << BW_TRIGGER_NEAR) - 1) & ~(1u << BW_TRIGGER_DEATH));
}

/// Makes the bullets of a scenario depend on each other, and some of them home.
static void entangle(scenario *scene) {
    scene->types[0].traits.shootable = (bw_shootable){SHIPS, 1};
    scene->types[1].traits.shootable = (bw_shootable){SHIPS, 2.2f};
    scene->types[2].def.steering.homing = 1.5f;
    scene->types[2].def.steering.homing_groups = MARKS;
    scene->types[2].def.steering.lead = 1;
    scene->targets[0].def.recovery = 0.11f;
}

static void frame_rates_agree_about_bullets_that_shoot_each_other_down(void **state) {
    (void)state;
    static scenario scene;
    uint32_t victims = 0;
    for (uint32_t seed = 0; seed < SCENARIOS; seed++) {
        scenario_draw(&scene, seed);
        entangle(&scene);
        play_at_every_pace(&scene);
        for (uint32_t shot = 0; shot < SHOTS; shot++) {
            const fate *const of = &played[0][shot];
            for (uint32_t i = 0; i < of->counts[HIT]; i++) {
                victims += of->events[HIT][i].what >= TARGETS ? 1 : 0;
            }
            if (disagreement(shot) != NULL) {
                fail_msg("seed %u, shot %u: it differs in its %s", seed, shot, disagreement(shot));
            }
        }
    }
    assert_true(victims >= 5 * SCENARIOS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_frame_rate_gives_each_bullet_the_fate_of_the_reference),
        WORLD_TEST(frame_rates_agree_about_bullets_that_shoot_each_other_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

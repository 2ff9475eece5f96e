// Random fights have the hits of a slow reference, at any frame rate and across hitches.
#include "melee.h"
#include "support.h"

enum { FIGHTS = SIZED(130, 8) };

/// A fight whose hits change with radii that are off by this has no one right answer.
#define MARGIN 0.005
#define TIME_TOLERANCE 0.003
/// Of the seconds that a beam touches a target: it is sampled 240 times a second.
#define BURN_TOLERANCE 0.009

static const struct {
    double steps[5];
    size_t count;
} paces[] = {{{1.0 / 4}, 1},  {{1.0 / 10}, 1},  {{1.0 / 30}, 1},
             {{1.0 / 60}, 1}, {{1.0 / 240}, 1}, {{1.0 / 60, 0.0171, 0.31, 0.0004, 1.0 / 144}, 5}};

static bool is_same(const melee_event *a, const melee_event *b) {
    return a->type == b->type && a->target == b->target && a->kind == b->kind;
}

/// The first event in which two results differ, or UINT32_MAX.
static uint32_t first_difference(const melee_result *a, const melee_result *b) {
    uint32_t i = 0;
    while (i < a->count && i < b->count && is_same(&a->events[i], &b->events[i])) {
        i++;
    }
    return i == a->count && i == b->count ? UINT32_MAX : i;
}

static bool is_between(double value, double a, double b, double tolerance) {
    return value >= fmin(a, b) - tolerance && value <= fmax(a, b) + tolerance;
}

static void compare(const melee_result *played, const melee_result expected[2], uint32_t seed,
                    size_t pace) {
    const uint32_t wrong = first_difference(played, &expected[0]);
    for (uint32_t i = 0; i < played->count || i == wrong; i++) {
        const melee_event *const is = &played->events[i];
        const melee_event *const was = &expected[0].events[i];
        if (i == wrong ||
            !is_between(is->time, was->time, expected[1].events[i].time, TIME_TOLERANCE)) {
            fail_msg("seed %u, pace %zu: type %u, target %u, kind %u at %g, for %u, %u, %u at %g",
                     seed, pace, is->type, is->target, is->kind, is->time, was->type, was->target,
                     was->kind, was->time);
        }
    }
    for (uint32_t i = 0; i < MELEE_TARGETS; i++) {
        if (!is_between(played->burnt[i], expected[0].burnt[i], expected[1].burnt[i],
                        BURN_TOLERANCE)) {
            fail_msg("seed %u, pace %zu: target %u is burnt for %g s, not %g", seed, pace, i,
                     played->burnt[i], expected[0].burnt[i]);
        }
    }
}

static void every_frame_rate_finds_the_hits_of_the_reference(void **state) {
    (void)state;
    static melee fight;
    static melee_result expected[2];
    static melee_result played;
    uint32_t clear = 0;
    uint32_t kinds = 0;
    for (uint32_t seed = 0; seed < FIGHTS; seed++) {
        melee_draw(&fight, seed);
        melee_reference(&fight, MARGIN, &expected[0]);
        melee_reference(&fight, -MARGIN, &expected[1]);
        if (first_difference(&expected[0], &expected[1]) != UINT32_MAX) {
            continue;
        }
        clear++;
        for (size_t pace = 0; pace < COUNT_OF(paces); pace++) {
            melee_play(&fight, paces[pace].steps, paces[pace].count, &played);
            compare(&played, expected, seed, pace);
        }
        for (uint32_t i = 0; i < played.count; i++) {
            kinds |= 1u << played.events[i].kind;
        }
    }
    assert_true(2 * clear >= FIGHTS);
    const uint32_t common = 1u << BW_OUTCOME_DIED | 1u << BW_OUTCOME_PIERCED |
                            1u << BW_OUTCOME_BOUNCED | 1u << BW_OUTCOME_BLAST | 1u << MELEE_GRAZE;
    assert_int_equal(kinds & common, common);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_frame_rate_finds_the_hits_of_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

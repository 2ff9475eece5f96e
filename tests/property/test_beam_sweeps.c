// One long step of a beam, against a search through time. Everything moves and turns.
#include "support.h"

enum { RUNS = 300, SAMPLES = 4000 };

/// A frame that goes evenly from the first place to the second in a second, turning about an axis.
typedef struct course {
    bw_vec3 from, to, axis;
    double turn;
} course;

typedef struct duel {
    course gun, ship;
    bw_vec3 muzzle, wing; ///< In their frames.
    float wing_radius;
    bw_beam_def beam;
} duel;

static course random_course(rng *random) {
    course made;
    made.from = random_point(random, 4);
    made.to = random_point(random, 4);
    made.axis = random_vector(random, 1);
    made.turn = random_between(random, 0, 3);
    return made;
}

static duel random_duel(rng *random) {
    duel made = {.beam = bw_beam_def_default()};
    made.gun = random_course(random);
    made.ship = random_course(random);
    made.muzzle = random_point(random, 2);
    made.wing = random_point(random, 3);
    made.wing_radius = (float)random_between(random, 0.2, 2);
    made.beam.length = (float)random_between(random, 3, 30);
    made.beam.radius = random_chance(random, 0.5) ? 0.0f : 0.4f;
    made.beam.axis = random_vector(random, 1);
    made.beam.turn = random_between(random, -20, 20);
    return made;
}

static bw_transform pose_at(const course *way, double time) {
    return (bw_transform){narrow(d3_lerp(widen(way->from), widen(way->to), time)),
                          bw_quat_from_axis_angle(way->axis, way->turn * time)};
}

/// How far the wing is from the beam; negative if they overlap.
static double gap_at(const duel *d, double time) {
    const dvec3 wing = to_world(pose_at(&d->ship, time), widen(d->wing));
    const dvec3 local = d3_sub(to_local(pose_at(&d->gun, time), wing), widen(d->muzzle));
    const dvec3 seen =
        d3_unrotate(bw_quat_from_axis_angle(d->beam.axis, d->beam.turn * time), local);
    const dvec3 nearest = d3(fmin(fmax(seen.x, 0), (double)d->beam.length), 0, 0);
    return d3_distance(seen, nearest) - (double)(d->wing_radius + d->beam.radius);
}

static bw_target_id add_on_course(bw_world *world, const course *way) {
    bw_target_def def = bw_target_def_default();
    def.transform = pose_at(way, 0);
    const bw_target_id target = add_target_from(world, &def);
    assert_ok(bw_target_move(world, target, pose_at(way, 1)));
    return target;
}

static bw_events play_duel(bw_world *world, const duel *d) {
    add_part(world, add_on_course(world, &d->ship), bw_shape_sphere(d->wing_radius), d->wing);
    bw_fire_def from = bw_fire_def_default();
    from.attach_to = add_on_course(world, &d->gun);
    from.transform = at(d->muzzle);
    assert_id(bw_beam_fire(world, &d->beam, &from));
    return step(world, 1);
}

static void a_beam_burns_for_as_long_as_it_touches_and_from_the_first_touch(void **state) {
    (void)state;
    rng random = {17};
    int hits = 0;
    for (int run = 0; run < RUNS; run++) {
        const duel d = random_duel(&random);
        double touching = 0;
        double first_sure = 2;
        for (int k = SAMPLES - 1; k >= 0; k--) {
            const double time = (k + 0.5) / SAMPLES;
            const double gap = gap_at(&d, time);
            touching += gap < 0 ? 1.0 / SAMPLES : 0;
            first_sure = gap < -2e-3 ? time : first_sure;
        }
        bw_world *world = make_world(16);
        const bw_events events = play_duel(world, &d);
        if (events.hit_count > 0) {
            assert_int_equal(events.hit_count, 1);
            assert_true(gap_at(&d, (double)events.hits[0].time) < 1e-4);
            assert_true((double)events.hits[0].time <= first_sure);
            assert_near(events.hits[0].damage, touching, 2e-3);
            hits++;
        } else {
            assert_true(first_sure > 1);
        }
        free_world(world);
    }
    assert_in_range(hits, RUNS / 5, RUNS * 4 / 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_beam_burns_for_as_long_as_it_touches_and_from_the_first_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The intercept solver, and emitters that aim.
#include "emitting.h"
#include "support.h"

#include <string.h>

static bw_aim_solution solve(const bw_aim_def *def) {
    bw_aim_solution solution;
    assert_ok(bw_aim_solve(def, &solution, NULL));
    return solution;
}

static dvec3 fly(bw_vec3 position, dvec3 velocity, bw_vec3 acceleration, double time) {
    const dvec3 mean = d3_add(velocity, d3_scale(widen(acceleration), time / 2));
    return d3_add(widen(position), d3_scale(mean, time));
}

/// How far the target is, at `time`, outside the sphere of all the places that the shot can be.
static double gap(const bw_aim_def *def, double time) {
    const dvec3 centre = fly(def->origin, widen(def->shooter_velocity), def->acceleration, time);
    const dvec3 target =
        fly(def->target_position, widen(def->target_velocity), def->target_acceleration, time);
    return d3_distance(centre, target) - (double)def->speed * time;
}

static void a_crossing_target_is_met_on_a_3_4_5_triangle(void **state) {
    (void)state;
    bw_aim_def def = bw_aim_def_default();
    def.speed = 5;
    def.target_position = v3(8, 0, 0);
    def.target_velocity = v3(0, 3, 0);
    bw_aim_solution solution = solve(&def);
    assert_true(solution.intercepts);
    assert_vec3(solution.direction, 0.8, 0.6, 0, 1e-6);
    assert_vec3(solution.point, 8, 6, 0, 1e-5);
    assert_near(solution.time, 2, 1e-6);

    def.shooter_velocity = def.target_velocity;
    assert_vec3(solve(&def).direction, 1, 0, 0, 1e-6);
}

static void a_target_as_fast_as_the_shot_is_met_if_it_approaches(void **state) {
    (void)state;
    bw_aim_def def = bw_aim_def_default();
    def.speed = 5;
    def.target_position = v3(6, 0, 0);
    def.target_velocity = v3(-3, 4, 0);
    assert_vec3(solve(&def).direction, 0.6, 0.8, 0, 1e-6);
    def.target_velocity = v3(3, 4, 0);
    assert_false(solve(&def).intercepts);
}

static void gravity_gives_a_low_and_a_high_arc(void **state) {
    (void)state;
    bw_aim_def def = bw_aim_def_default();
    def.speed = 20;
    def.acceleration = v3(0, 0, -10);
    def.target_position = v3(20, 0, 0); // range = speed^2 sin(2 angle) / g
    assert_vec3(solve(&def).direction, cos(PI / 12), 0, sin(PI / 12), 1e-6);
    def.lob = true;
    assert_vec3(solve(&def).direction, sin(PI / 12), 0, cos(PI / 12), 1e-6);

    def.target_position = v3(40.01, 0, 0);
    const bw_aim_solution beyond = solve(&def);
    assert_false(beyond.intercepts);
    assert_vec3(beyond.direction, 1, 0, 0, 0);
    assert_near(beyond.time, 40.01 / 20, 1e-6);
}

static void random_problems_agree_with_a_search_through_time(void **state) {
    (void)state;
    rng random = {41};
    int met = 0;
    for (int run = 0; run < 2000; run++) {
        bw_aim_def def = bw_aim_def_default();
        def.speed = (float)random_between(&random, 1, 40);
        def.origin = random_point(&random, 30);
        def.target_position = random_point(&random, 30);
        def.shooter_velocity = random_point(&random, 8);
        def.target_velocity = random_point(&random, 15);
        def.acceleration = random_point(&random, run % 2 == 0 ? 10 : 0);
        def.target_acceleration = random_point(&random, run % 3 == 0 ? 3 : 0);
        const bw_aim_solution solution = solve(&def);
        const double time = solution.intercepts ? (double)solution.time : 50;
        for (int k = 0; k < 200; k++) {
            assert_true(gap(&def, time * k / 200) > 0);
        }
        if (solution.intercepts) {
            const dvec3 velocity = d3_add(widen(def.shooter_velocity),
                                          d3_scale(widen(solution.direction), (double)def.speed));
            const dvec3 target =
                fly(def.target_position, widen(def.target_velocity), def.target_acceleration, time);
            assert_dvec3(fly(def.origin, velocity, def.acceleration, time), target, 1e-4 * time);
            met++;
        }
    }
    assert_in_range(met, 500, 1900);
}

static void odd_problems_get_an_answer_or_an_error(void **state) {
    (void)state;
    bw_aim_def def = bw_aim_def_default();
    assert_vec3(solve(&def).direction, 1, 0, 0, 0);
    def.target_position = v3(0, 1e9, 0);
    def.speed = 1e-30f;
    def.acceleration = v3(1e-30, 0, 0);
    assert_true(isfinite(solve(&def).time));

    bw_error error;
    bw_aim_solution solution;
    def.speed = 0;
    assert_int_equal(bw_aim_solve(&def, &solution, &error), BW_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "speed"));
    def.speed = 1;
    def.target_velocity.y = NAN;
    assert_int_equal(bw_aim_solve(&def, &solution, &error), BW_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "target_velocity"));
    assert_int_equal(bw_aim_solve(NULL, &solution, NULL), BW_ERROR_ARGUMENT);
}

/// The hits of five volleys from a drifting gun at a small target that crosses at 9 m/s.
static uint32_t hits_on_a_runner(bw_aim aim, double hz, bool as_pattern) {
    bw_world *world = make_world(64);
    bw_bullet_def shell = bw_bullet_def_default();
    shell.radius = 0.01f;
    shell.acceleration = v3(0, 0, -9.8);
    bw_emitter_def def = gun(world, 30, 0.113);
    def.bullet = add_type(world, &shell);
    if (as_pattern) {
        const bw_layer ahead = bw_layer_arc(1, 0, 0, def.speed);
        def.pattern = add_pattern(world, def.bullet, &ahead, 1);
        def.bullet = (bw_bullet_type_id){0};
    }
    def.delay = 0.01;
    def.count = 5;
    def.aim = aim;
    def.inherit = 1;
    bw_fire_def from = bw_fire_def_default();
    from.velocity = v3(1, -2, 3);
    from.target = add_target(world, bw_shape_sphere(0.02f), v3(20, 0, 0));
    start_from(world, &def, &from);
    uint32_t hits = 0;
    for (int k = 1; k <= 2 * hz; k++) {
        assert_ok(bw_target_move(world, from.target, at(v3(20, 9 * k / hz, 0))));
        hits += step(world, 1 / hz).hit_count;
    }
    return hits;
}

static void led_shots_hit_a_moving_target_at_30_and_at_144_hz(void **state) {
    (void)state;
    assert_int_equal(hits_on_a_runner(BW_AIM_LEAD, 30, false), 5);
    assert_int_equal(hits_on_a_runner(BW_AIM_LEAD, 144, false), 5);
    assert_int_equal(hits_on_a_runner(BW_AIM_LEAD, 30, true), 5);
    assert_int_equal(hits_on_a_runner(BW_AIM_LEAD, 144, true), 5);
    assert_int_equal(hits_on_a_runner(BW_AIM_DIRECT, 144, true), 0);
}

static void an_emitter_aims_at_a_part_then_the_nearest_target_then_ahead(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    bw_fire_def from = bw_fire_def_default();
    from.shooter = add_target_in(world, 2, bw_shape_sphere(1), v3(0.5, 0, 0));
    from.target = add_target(world, bw_shape_sphere(1), v3(-50, 0, 0));
    from.target_part = add_part(world, from.target, bw_shape_sphere(1), v3(0, 50, 0));
    const bw_target_id near = add_target_in(world, 2, bw_shape_sphere(1), v3(0, -20, 0));
    const bw_target_id far = add_target_in(world, 2, bw_shape_sphere(1), v3(0, 30, 0));
    bw_emitter_def def = gun(world, 1, 1);
    def.delay = 1;
    def.aim = BW_AIM_DIRECT;
    def.aim_groups = 2;
    const bw_emitter_id emitter = start_from(world, &def, &from);
    assert_near(heading_of(step(world, 1).volleys), 0.75 * PI, 1e-6);
    assert_ok(bw_target_remove(world, from.target));
    assert_near(heading_of(step(world, 1).volleys), -PI / 2, 1e-6);
    assert_ok(bw_emitter_set_target(world, emitter, far, (bw_part_id){0}));
    assert_near(heading_of(step(world, 1).volleys), PI / 2, 1e-6);
    assert_ok(bw_target_set_enabled(world, far, false));
    assert_ok(bw_target_remove(world, near));
    assert_near(heading_of(step(world, 1).volleys), 0, 1e-6);
}

static void an_aimed_fan_stays_level_and_a_burst_can_hold_its_aim(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    bw_fire_def from = bw_fire_def_default();
    from.target = add_target(world, bw_shape_sphere(1), v3(-50, 0, 0));
    bw_emitter_def def = gun(world, 1, 0.5);
    def.aim = BW_AIM_DIRECT;
    def.burst = 2;
    def.hold_aim = true;
    start_from(world, &def, &from);
    assert_ok(bw_target_teleport(world, from.target, bw_transform_at(0, 50, 0)));
    const bw_events events = step(world, 1);
    assert_dvec3(d3_rotate(events.volleys[0].transform.rotation, d3(0, 0, 1)), d3(0, 0, 1), 1e-6);
    assert_near(fabs(heading_of(&events.volleys[1])), PI, 1e-6);
    assert_near(heading_of(&events.volleys[2]), PI / 2, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_crossing_target_is_met_on_a_3_4_5_triangle),
        WORLD_TEST(a_target_as_fast_as_the_shot_is_met_if_it_approaches),
        WORLD_TEST(gravity_gives_a_low_and_a_high_arc),
        WORLD_TEST(random_problems_agree_with_a_search_through_time),
        WORLD_TEST(odd_problems_get_an_answer_or_an_error),
        WORLD_TEST(led_shots_hit_a_moving_target_at_30_and_at_144_hz),
        WORLD_TEST(an_emitter_aims_at_a_part_then_the_nearest_target_then_ahead),
        WORLD_TEST(an_aimed_fan_stays_level_and_a_burst_can_hold_its_aim),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

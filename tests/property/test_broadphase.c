// The broadphase loses no hit that testing every pair of bullet and target finds.
#include "support.h"

enum { MAX_TARGETS = 10000, MAX_SHOTS = 4000, STEPS = 3 };

typedef struct ball {
    dvec3 from, to;
    double radius;
} ball;

typedef struct layout {
    uint32_t targets;
    double extent;   // Of the cube that holds the ordinary targets.
    double offset;   // Of that cube from the origin.
    double flatness; // 1 puts everything in the plane z = 0.
    bool outliers;   // Some targets are huge, distant or fast; some bullets huge or fast.
} layout;

static struct {
    bw_world *world;
    rng random;
    layout rules;
    bw_target_id ids[MAX_TARGETS];
    ball targets[MAX_TARGETS];
    ball shots[MAX_SHOTS];
    const bw_hit_event *hits[MAX_SHOTS];
} scene;

static dvec3 draw_offset(double extent) {
    dvec3 offset = widen(random_point(&scene.random, extent));
    offset.z *= 1 - scene.rules.flatness;
    return offset;
}

static dvec3 rounded(dvec3 point) {
    return widen(narrow(point));
}

static bool is_outlier(uint32_t index, uint32_t remainder) {
    return scene.rules.outliers && index % 61 == remainder;
}

static void add_targets(void) {
    const double extent = scene.rules.extent;
    for (uint32_t i = 0; i < scene.rules.targets; i++) {
        ball *target = &scene.targets[i];
        target->to = d3_add(d3(scene.rules.offset, 0, 0), draw_offset(extent));
        target->radius = random_between(&scene.random, 0.1, 2);
        if (scene.rules.outliers && i == 1) {
            target->radius = 5000;
            target->to = d3(scene.rules.offset, 5000 + 0.9 * extent, 0);
        } else if (is_outlier(i, 2)) {
            target->to = draw_offset(20000);
        }
        target->to = rounded(target->to);
        bw_target_def def = bw_target_def_default();
        def.shape = bw_shape_sphere((float)target->radius);
        def.transform.position = narrow(target->to);
        def.user_data = i;
        scene.ids[i] = add_target_from(scene.world, &def);
    }
}

static void move_targets(void) {
    for (uint32_t i = 0; i < scene.rules.targets; i++) {
        ball *target = &scene.targets[i];
        target->from = target->to;
        if (random_chance(&scene.random, 0.5)) {
            const double travel = is_outlier(i, 3) ? scene.rules.extent : 1.0;
            target->to = rounded(d3_add(target->from, draw_offset(travel)));
            assert_ok(bw_target_move(scene.world, scene.ids[i], at(narrow(target->to))));
        }
    }
}

// Starts each bullet near some target, so that hits and near misses are common. Every third is the
// only bullet of an attack.
static void shoot_all(uint32_t count, const bw_bullet_type_id types[3],
                      const bw_pattern_id patterns[3]) {
    const double radii[] = {0, 0.25, 12};
    for (uint32_t i = 0; i < count; i++) {
        const size_t type = is_outlier(i, 4) ? 2 : i % 2;
        const ball *near = &scene.targets[random_below(&scene.random, scene.rules.targets)];
        const dvec3 middle = d3_add(near->from, draw_offset(4 + radii[type]));
        const dvec3 travel = rounded(draw_offset(is_outlier(i, 5) ? 3000 : 2));
        const dvec3 from = rounded(d3_sub(middle, d3_scale(travel, 0.5)));
        scene.shots[i] = (ball){from, d3_add(from, travel), radii[type]};
        scene.hits[i] = NULL;
        if (i % 3 == 0) {
            bw_fire_def def = bw_fire_def_default();
            def.transform.position = narrow(from);
            def.velocity = narrow(travel);
            def.user_data = i;
            fire_from(scene.world, patterns[type], &def);
        } else {
            const bw_shot shot = {
                .position = narrow(from), .velocity = narrow(travel), .user_data = i};
            assert_id(bw_bullet_shoot(scene.world, types[type], &shot));
        }
    }
}

// The least gap between two balls, from the start of the step until `limit`.
static double least_gap(const ball *a, const ball *b, double limit) {
    const dvec3 start = d3_sub(a->from, b->from);
    const dvec3 motion = d3_sub(d3_sub(a->to, b->to), start);
    double share = -d3_dot(start, motion) / (d3_dot(motion, motion) + 1e-30);
    share = share < 0 ? 0 : share;
    share = share > limit ? limit : share;
    return d3_length(d3_add(start, d3_scale(motion, share))) - a->radius - b->radius;
}

static void check_shot(const ball *shot, const bw_hit_event *hit) {
    const double tolerance = 1e-4 + 4e-7 * (d3_length(shot->from) + d3_length(shot->to));
    const double limit = hit != NULL ? (double)hit->time : 1.0;
    if (hit != NULL) {
        const ball *target = &scene.targets[hit->target_user_data];
        assert_true(least_gap(shot, target, limit) < tolerance + 4e-7 * target->radius);
    }
    for (uint32_t i = 0; i < scene.rules.targets && limit > 0; i++) {
        const ball *target = &scene.targets[i];
        if (least_gap(shot, target, limit) < -tolerance - 4e-7 * target->radius) {
            fail_msg("a bullet passed through target %u of %u", i, scene.rules.targets);
        }
    }
}

static void check_layout(layout rules, uint32_t shots) {
    bw_world_def def = world_def(MAX_SHOTS);
    def.max_targets = MAX_TARGETS;
    def.max_attacks = MAX_SHOTS;
    def.max_hit_events = MAX_SHOTS;
    scene.world = make_world_from(&def);
    scene.random = (rng){rules.targets};
    scene.rules = rules;
    const bw_bullet_type_id types[] = {add_plain_type(scene.world, 0),
                                       add_plain_type(scene.world, 0.25f),
                                       add_plain_type(scene.world, 12)};
    bw_pattern_id patterns[3];
    for (size_t i = 0; i < 3; i++) {
        patterns[i] = add_pattern(scene.world, types[i], NULL, 0);
    }
    add_targets();

    const bw_filter everything = bw_filter_default();
    for (uint32_t round = 0; round < STEPS; round++) {
        move_targets();
        shoot_all(shots, types, patterns);
        const bw_events events = step(scene.world, 1.0);
        assert_in_range(events.hit_count, 1, shots - 1);
        for (uint32_t i = 0; i < events.hit_count; i++) {
            scene.hits[events.hits[i].user_data] = &events.hits[i];
        }
        for (uint32_t i = 0; i < shots; i++) {
            check_shot(&scene.shots[i], scene.hits[i]);
        }
        bw_bullets_cancel(scene.world, &everything);
    }
    free_world(scene.world);
}

static void check_target_counts(layout rules) {
    const uint32_t counts[] = {1, 2, 9, 64, 700, SIZED(MAX_TARGETS, 2000)};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        rules.targets = counts[i];
        rules.extent = 10 + 4 * sqrt(counts[i]);
        check_layout(rules, counts[i] > 1000 ? SIZED(1000, 200) : SIZED(MAX_SHOTS, 600));
    }
}

static void no_hit_is_lost_in_a_cloud_of_targets(void **state) {
    (void)state;
    check_target_counts((layout){0});
}

static void no_hit_is_lost_in_a_plane_far_from_the_origin(void **state) {
    (void)state;
    check_target_counts((layout){.offset = 10000, .flatness = 1});
}

static void no_hit_is_lost_to_huge_distant_or_fast_things(void **state) {
    (void)state;
    check_target_counts((layout){.outliers = true});
}

static void outliers_do_not_make_candidates_of_the_other_bullets(void **state) {
    bw_world *world = *state;
    rng random = {2};
    for (uint32_t i = 0; i < 64; i++) {
        add_target(world, bw_shape_sphere(2), random_point(&random, 100));
    }
    add_target(world, bw_shape_box(1e5f, 1e5f, 1), v3(0, 0, -120));
    add_target(world, bw_shape_plane(v3(1, 1, 0)), v3(-150, -150, 0));
    add_target(world, bw_shape_sphere(30), v3(1e6, 0, 0));
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    for (uint32_t i = 0; i < 4000; i++) {
        const bw_vec3 position = random_point(&random, 100);
        shoot(world, type, position, random_point(&random, 10));
    }
    for (uint32_t i = 0; i < 10; i++) {
        shoot(world, type, v3(0, 0, 0), v3(0, 0, 1e5));
        step(world, 1.0 / 60);
    }
    assert_in_range(bw_world_stats(world).candidates, 1, 400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(no_hit_is_lost_in_a_cloud_of_targets),
        WORLD_TEST(no_hit_is_lost_in_a_plane_far_from_the_origin),
        WORLD_TEST(no_hit_is_lost_to_huge_distant_or_fast_things),
        TEST_IN_WORLD(outliers_do_not_make_candidates_of_the_other_bullets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

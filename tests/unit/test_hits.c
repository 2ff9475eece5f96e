// What a hit reports, what is hit at all, and in which order.
#include "support.h"

enum { ENEMIES = 2, WALLS = 4 };

static bw_target_id add_fragile(bw_world *world, float health, bw_vec3 position) {
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(1);
    def.transform.position = position;
    def.health = health;
    def.user_data = 5;
    return add_target_from(world, &def);
}

static void a_hit_says_who_where_when_and_how_hard(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 4.0f;
    def.damage = 2.5f;
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_target_id target = add_fragile(world, 10, v3(10, 0, 0));
    bw_shot shot = bw_shot_default();
    shot.position = v3(0, 3, 0);
    shot.velocity = v3(8, 0, 0);
    shot.user_data = 9;
    const bw_bullet_id bullet = bw_bullet_shoot(world, type, &shot);

    const bw_events events = step(world, 2.0);
    assert_int_equal(events.hit_count, 1);
    const bw_hit_event hit = events.hits[0];
    assert_same_id(hit.bullet, bullet);
    assert_same_id(hit.type, type);
    assert_same_id(hit.target, target);
    assert_null_id(hit.part);
    assert_null_id(hit.beam);
    assert_int_equal(hit.user_data, 9);
    assert_int_equal(hit.target_user_data, 5);
    assert_near(hit.time, 0.75, 1e-6);
    assert_vec3(hit.point, 9.2, 0.6, 0, 1e-5);
    assert_vec3(hit.normal, -0.8, 0.6, 0, 1e-5);
    assert_vec3(hit.velocity, 8, 0, 0, 1e-5);
    assert_near(hit.damage, 2.5, 0);
    assert_int_equal(hit.outcome, BW_OUTCOME_DIED);

    assert_int_equal(events.death_count, 1);
    assert_int_equal(events.deaths[0].cause, BW_DEATH_HIT);
    assert_int_equal(events.deaths[0].user_data, 9);
    assert_near(events.deaths[0].time, 0.75, 1e-6);
    assert_vec3(events.deaths[0].position, 6, 3, 0, 1e-5);
    assert_near(get_target(world, target).damage, 2.5, 0);
    assert_near(get_target(world, target).health, 7.5, 0);
}

static void a_very_fast_bullet_hits_a_very_thin_wall(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0);
    const bw_shape walls[] = {bw_shape_box(0.01f, 5, 5),
                              bw_shape_mesh(add_box_mesh(world, v3(0.01, 5, 5)))};
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        const bw_target_id wall = add_target(world, walls[i], v3(250.005, 0, 0));
        shoot(world, type, v3(0, 1, 1), v3(10000, 0, 0));
        const event_log *log = play(world, 0.1, 60);
        assert_int_equal(log->hit_count, 1);
        assert_near(log->hits[0].time, 0.025, 1e-7);
        assert_vec3(log->hits[0].point, 250, 1, 1, 1e-4);
        assert_vec3(log->hits[0].normal, -1, 0, 0, 1e-5);
        assert_ok(bw_target_remove(world, wall));
    }
}

static void a_very_fast_target_hits_a_still_bullet(void **state) {
    bw_world *world = *state;
    shoot(world, add_plain_type(world, 0.25f), v3(6, 0, 0), v3(0, 0, 0));
    const bw_target_id target = add_target(world, bw_shape_sphere(0.75f), v3(0, 0, 0));
    assert_ok(bw_target_move(world, target, at(v3(10, 0, 0))));
    const bw_events events = step(world, 0.02);
    assert_int_equal(events.hit_count, 1);
    assert_near(events.hits[0].time, 0.01, 1e-7);
    assert_vec3(events.hits[0].point, 5.75, 0, 0, 1e-5);
    assert_vec3(events.hits[0].normal, 1, 0, 0, 1e-5);
    assert_vec3(get_target(world, target).velocity, 500, 0, 0, 1e-2);
}

static void a_blade_that_turns_far_in_one_step_hits_a_still_bullet(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0);
    shoot(world, type, v3(9 * cos(0.5), 9 * sin(0.5), 0), v3(0, 0, 0));
    shoot(world, type, v3(10.5 * cos(0.7), 10.5 * sin(0.7), 0), v3(0, 0, 0));
    const bw_target_id blade = add_target(world, bw_shape_box(20, 0.02f, 1), v3(0, 0, 0));
    assert_ok(bw_target_move(world, blade, turned(v3(0, 0, 0), 2.0)));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 1);
    assert_near(events.hits[0].time, 0.25, 0.01);
    assert_vec3(events.hits[0].normal, -sin(0.5), cos(0.5), 0, 0.02);
}

static void a_bullet_that_starts_inside_hits_at_once(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_shape shapes[] = {bw_shape_sphere(1), bw_shape_box(2, 2, 2),
                               bw_shape_capsule(v3(0, 0, -1), v3(0, 0, 1), 1),
                               bw_shape_plane(v3(1, 0, 0))};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const bw_target_id target = add_target(world, shapes[i], v3(0, 0, 0));
        shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
        shoot(world, type, v3(0, 0, 0), v3(100, 0, 0));
        const bw_events events = step(world, 0.1);
        assert_int_equal(events.hit_count, 2);
        for (uint32_t k = 0; k < 2; k++) {
            assert_near(events.hits[k].time, 0, 0);
            assert_near(d3_length(widen(events.hits[k].normal)), 1, 1e-5);
        }
        assert_ok(bw_target_remove(world, target));
    }
}

static void the_nearest_target_along_the_path_takes_the_hit(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_sphere(1), v3(9, 0, 0));
    const bw_target_id nearest = add_target(world, bw_shape_box(1, 1, 1), v3(3, 0, 0));
    add_target(world, bw_shape_plane(v3(-1, 0, 0)), v3(6, 0, 0));
    shoot(world, add_plain_type(world, 0), v3(0, 0, 0), v3(20, 0, 0));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 1);
    assert_same_id(events.hits[0].target, nearest);
}

static void the_two_masks_decide_damage_and_stopping(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = ENEMIES;
    def.stopped_by = WALLS;
    def.pierce.count = 1;
    const bw_bullet_type_id type = add_type(world, &def);
    const struct {
        uint32_t groups, hits, outcome;
        float damage;
    } cases[] = {{BW_GROUP_DEFAULT, 0, 0, 0},
                 {ENEMIES, 1, BW_OUTCOME_PIERCED, 1},
                 {WALLS, 1, BW_OUTCOME_DIED, 0},
                 {ENEMIES | WALLS, 1, BW_OUTCOME_DIED, 1}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const bw_target_id target =
            add_target_in(world, cases[i].groups, bw_shape_sphere(1), v3(5, 10 * i, 0));
        shoot(world, type, v3(0, 10 * i, 0), v3(10, 0, 0));
        const bw_events events = step(world, 1.0);
        assert_int_equal(events.hit_count, cases[i].hits);
        assert_near(get_target(world, target).damage, cases[i].damage, 0);
        if (cases[i].hits > 0) {
            assert_int_equal(events.hits[0].outcome, cases[i].outcome);
            assert_near(events.hits[0].damage, cases[i].damage, 0);
        }
    }
}

static void bullets_pass_through_their_shooter_and_their_team(void **state) {
    bw_world *world = *state;
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(1);
    const bw_target_id shooter = add_target_from(world, &def);
    def.team = 7;
    def.transform = at(v3(3, 0, 0));
    add_target_from(world, &def);
    def.team = 8;
    def.transform = at(v3(6, 0, 0));
    const bw_target_id enemy = add_target_from(world, &def);

    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_shot shot = {.velocity = {10, 0, 0}, .shooter = shooter, .team = 7};
    assert_id(bw_bullet_shoot(world, type, &shot));
    const bw_layer ring = bw_layer_ring(1, 0.0, 10.0);
    bw_fire_def fired = bw_fire_def_default();
    fired.shooter = shooter;
    fired.team = 7;
    fire_from(world, add_pattern(world, type, &ring, 1), &fired);

    assert_int_equal(play(world, 1.0, 30)->hit_count, 2);
    assert_near(get_target(world, enemy).damage, 2, 0);
}

static void a_shooters_slot_protects_nobody_once_it_is_reused(void **state) {
    (void)state;
    bw_world_def def = world_def(8);
    def.max_targets = 1;
    bw_world *world = make_world_from(&def);
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_shot shot = {.velocity = {10, 0, 0},
                          .shooter = add_target(world, bw_shape_sphere(1), v3(0, 0, 0))};
    assert_id(bw_bullet_shoot(world, type, &shot));
    assert_ok(bw_target_remove(world, shot.shooter));
    add_target(world, bw_shape_sphere(1), v3(5, 0, 0));
    assert_id(bw_bullet_shoot(world, type, &shot));
    assert_int_equal(step(world, 1.0).hit_count, 2);
}

static void a_target_that_breaks_lets_later_bullets_through_in_that_step(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0);
    const bw_target_id front = add_fragile(world, 2, v3(0, 0, 0));
    const bw_target_id back = add_target(world, bw_shape_sphere(1), v3(5, 0, 0));
    const bw_bullet_id last = shoot(world, type, v3(-7, 0, 0), v3(20, 0, 0));
    shoot(world, type, v3(-5, 0, 0), v3(20, 0, 0));
    shoot(world, type, v3(-3, 0, 0), v3(20, 0, 0));

    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 3);
    assert_same_id(events.hits[2].bullet, last);
    assert_same_id(events.hits[2].target, back);
    assert_int_equal(events.break_count, 1);
    assert_same_id(events.breaks[0].target, front);
    assert_null_id(events.breaks[0].part);
    assert_int_equal(events.breaks[0].target_user_data, 5);
    assert_near(events.breaks[0].time, 0.2, 1e-6);
    assert_true(bw_target_is_alive(world, front));
    assert_near(get_target(world, front).damage, 2, 0);

    assert_ok(bw_target_set_health(world, front, 1));
    shoot(world, type, v3(-3, 0, 0), v3(20, 0, 0));
    assert_int_equal(step(world, 1.0).break_count, 1);
}

static void a_bullet_in_a_tree_reports_the_velocity_it_arrived_with(void **state) {
    bw_world *world = *state;
    const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 1.0), bw_layer_ring(1, 5.0, 0.0)};
    fire(world, add_pattern(world, add_plain_type(world, 0), layers, 2));
    add_target(world, bw_shape_plane(v3(1, 0, 0)), v3(0, 0, 0));
    const event_log *log = play(world, 2.0, 240);
    assert_int_equal(log->hit_count, 1);
    assert_near(log->hits[0].time, PI / 2, 1e-4);
    assert_vec3(log->hits[0].velocity, -5, 0, 0, 0.02);
    assert_int_equal(log->attack_end_count, 1);
    assert_near(log->attack_ends[0].time, PI / 2, 1e-4);
}

static void a_bullet_hits_what_it_reaches_before_its_lifetime_or_the_bounds(void **state) {
    (void)state;
    bw_world_def bounded = world_def(8);
    bounded.has_bounds = 1;
    bounded.bounds_min = v3(-6, -6, -6);
    bounded.bounds_max = v3(6, 6, 6);
    bw_world *world = make_world_from(&bounded);
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 0.5;
    add_target(world, bw_shape_sphere(1), v3(5, 0, 0));
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(10, 0, 0));
    shoot(world, add_plain_type(world, 0), v3(0, 0, 0), v3(10, 0, 0));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.death_count, 2);
    assert_int_equal(events.deaths[0].cause, BW_DEATH_HIT);
    assert_int_equal(events.deaths[1].cause, BW_DEATH_HIT);
}

static void a_bullet_that_is_inactive_dead_or_unborn_is_not_drawn_and_hits_nothing(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_shot shot = bw_shot_default();
    const bw_fire_def from = bw_fire_def_default();
    bw_layer ring = bw_layer_ring(3, 0.5, 0.0);
    const bw_pattern_id plain = add_pattern(world, type, &ring, 1);
    ring.active_to = 0.125;
    fire(world, add_pattern(world, type, &ring, 1));
    ring.active_from = 1.25;
    ring.active_to = BW_FOREVER;
    fire(world, add_pattern(world, type, &ring, 1));
    assert_id(bw_bullet_shoot_after(world, type, &shot, 1.25));
    assert_id(bw_attack_fire_after(world, plain, &from, 1.25));
    step(world, 0.25);
    assert_ok(bw_bullet_kill(world, shoot(world, type, v3(0, 0, 0), v3(0, 0, 0))));
    assert_ok(bw_attack_implode(world, fire(world, plain)));
    add_target(world, bw_shape_sphere(2), v3(0, 0, 0));

    bw_view view = bw_view_default();
    float matrices[16][16];
    for (uint32_t i = 0; i < 7; i++) {
        view.interpolation = i % 2 == 0 ? 1.0f : 0.5f;
        assert_int_equal(bw_world_write_instances(world, &view, matrices, 16), 0);
        assert_int_equal(step(world, 0.125).hit_count, 0);
    }
    assert_int_equal(step(world, 0.25).hit_count, 3 + 1 + 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(a_hit_says_who_where_when_and_how_hard),
        TEST_IN_WORLD(a_very_fast_bullet_hits_a_very_thin_wall),
        TEST_IN_WORLD(a_very_fast_target_hits_a_still_bullet),
        TEST_IN_WORLD(a_blade_that_turns_far_in_one_step_hits_a_still_bullet),
        TEST_IN_WORLD(a_bullet_that_starts_inside_hits_at_once),
        TEST_IN_WORLD(the_nearest_target_along_the_path_takes_the_hit),
        TEST_IN_WORLD(the_two_masks_decide_damage_and_stopping),
        TEST_IN_WORLD(bullets_pass_through_their_shooter_and_their_team),
        WORLD_TEST(a_shooters_slot_protects_nobody_once_it_is_reused),
        TEST_IN_WORLD(a_target_that_breaks_lets_later_bullets_through_in_that_step),
        TEST_IN_WORLD(a_bullet_in_a_tree_reports_the_velocity_it_arrived_with),
        WORLD_TEST(a_bullet_hits_what_it_reaches_before_its_lifetime_or_the_bounds),
        TEST_IN_WORLD(a_bullet_that_is_inactive_dead_or_unborn_is_not_drawn_and_hits_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

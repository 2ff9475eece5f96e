// Fields that slow, stop or speed up the time of bullets.
#include "zones.h"

static void slow_time_is_drawn_where_it_is(void **state) {
    bw_field_def slow = bw_field_def_default();
    slow.time_scale = 0.25f;
    slow.acceleration.y = 64;
    add_field(*state, &slow);
    launch_plain(*state, 8);
    fly(*state, 0.75);
    float matrix[16];
    bw_world_write_instances(*state, NULL, matrix, 1);
    assert_near(matrix[12], 8 * 0.1875, 1e-4);
    assert_near(matrix[13], 32 * 0.1875 * 0.1875, 1e-4);
}

static void slow_time_slows_motion_age_timers_and_lifetime(void **state) {
    bw_field_def slow = band(1, 2);
    slow.time_scale = 0.5f;
    add_field(*state, &slow);
    add_field(*state, &slow);
    bw_change change = change_at(0.3);
    change.effects.fire = add_spark(*state, 0);
    bw_bullet_def def = plain_def();
    def.lifetime = 0.7;
    def.changes = &change;
    def.change_count = 1;
    const flock *const f = launch_free(*state, add_type(*state, &def), 5);
    const event_log *log = fly(*state, 0.75);
    assert_int_equal(log->volley_count, f->count);
    assert_near(log->volleys[0].time, 0.6, 1e-4);
    assert_flock(f, 1 + 1.25 * 0.55, 0, 5, 0, 1e-3);
    assert_near(first_of(f).age, 0.2 + 0.55 / 4, 1e-4);
    log = fly(*state, 0.75);
    assert_int_equal(log->death_count, f->count);
    assert_near(log->deaths[0].time, 1.3 - 0.75, 1e-4);
    assert_vec3(log->deaths[0].position, 3.5, 0, 0, 1e-3);
}

static void fast_time_tunnels_through_nothing(void **state) {
    bw_field_def fast = band(1, 101);
    fast.time_scale = 1000;
    add_field(*state, &fast);
    add_ball(*state, SHIPS, 0.1, 51.2, 0);
    const flock *const f = launch_plain(*state, 5);
    const event_log *const log = fly(*state, 0.25);
    assert_int_equal(log->hit_count, f->count);
    assert_near(log->hits[0].time, 0.21, 1e-4);
    assert_vec3(log->hits[0].velocity, 5, 0, 0, 1e-4);
}

static void stopped_time_holds_a_bullet_until_the_field_goes(void **state) {
    bw_change changes[] = {change_at(0), change_at(0.6)};
    changes[0].effects.turn = changes[1].effects.turn = (float)(PI / 2);
    const flock *const f = launch_free(*state, add_changing(*state, changes, 2), 2);
    bw_field_def stop = bw_field_def_default();
    stop.time_scale = 0;
    for (int i = 0; i < 2; i++) {
        const bw_field_id field = add_field(*state, &stop);
        fly(*state, 1);
        assert_vec3(first_of(f).position, 0, i, 0, 1e-3);
        assert_near(first_of(f).age, 0.5 * i, 1e-6);
        assert_ok(bw_field_remove(*state, field));
        fly(*state, 0.5);
    }
    assert_flock(f, -0.8, 1.2, -2, 0, 1e-3);
}

static void a_spinning_bar_stops_time_for_as_long_as_it_takes_to_pass(void **state) {
    bw_field_def frost = bw_field_def_default();
    frost.time_scale = 0;
    const bw_bullet_id bullet =
        shoot(*state, add_changing(*state, NULL, 0), v3(4, 0, 0), v3(0, 0, 0));
    count_volleys_under_bar(*state, frost, 2);
    assert_near(get_bullet(*state, bullet).age, 2 - 2 * 2 * asin(0.05 / 4) / PI, 2.5e-3);
}

static void a_change_at_birth_does_not_wait_for_stopped_time(void **state) {
    bw_field_def frost = bw_field_def_default();
    frost.time_scale = 0;
    add_field(*state, &frost);
    bw_change change = change_at(0);
    change.effects.become = add_changing(*state, NULL, 0);
    const flock *const f = launch_free(*state, add_changing(*state, &change, 1), 1);
    fly(*state, 0.25);
    assert_same_id(first_of(f).type, change.effects.become);
    assert_flock(f, 0, 0, 1, 0, 1e-6);
}

/// The wall's face comes from x = 1.5 at 1 a second.
static const flock *launch_at_coming_wall(bw_world *world, float pace, uint32_t *hits) {
    bw_field_def slow = bw_field_def_default();
    slow.time_scale = pace;
    add_field(world, &slow);
    const bw_target_id wall = add_target_in(world, WALLS, bw_shape_box(1, 9, 9), v3(2, 0, 0));
    bw_bullet_def def = plain_def();
    def.bounce.count = 5;
    const flock *const f = launch_free(world, add_type(world, &def), 1);
    for (int frame = 1; frame * flock_step() < 2 + 1e-6; frame++) {
        assert_ok(bw_target_move(world, wall, at(v3(2 - frame * flock_step(), 0, 0))));
        *hits += step(world, flock_step()).hit_count;
    }
    return f;
}

/// They meet at 1.12 s, at 1.25 a second, so it leaves at 2.25 a second of the world's time.
static void in_slow_time_a_bullet_outruns_the_wall_that_it_bounces_off(void **state) {
    uint32_t hits = 0;
    const flock *const f = launch_at_coming_wall(*state, 0.25f, &hits);
    assert_int_equal(hits, f->count);
    assert_flock(f, 0.28 - 2.25 * 0.88, 0, -9, 0, 1e-3);
}

static void in_stopped_time_a_wall_pushes_a_bullet_along(void **state) {
    uint32_t hits = 0;
    const flock *const f = launch_at_coming_wall(*state, 0, &hits);
    assert_int_equal(hits, 0);
    assert_flock(f, -0.6, 0, 1, 0, 5e-3);
    assert_near(first_of(f).age, 0, 1e-3);
}

static void a_frozen_bullet_keeps_its_age_as_a_wall_pushes_it(void **state) {
    const bw_target_id wall = add_target_in(*state, WALLS, bw_shape_box(1, 9, 9), v3(-1, 0, 0));
    bw_bullet_def def = plain_def();
    def.bounce.count = BW_UNLIMITED;
    const bw_bullet_id bullet = shoot(*state, add_type(*state, &def), v3(0, 0, 0), v3(0, 1, 0));
    fly(*state, 0.5);
    bw_field_def frost = bw_field_def_default();
    frost.time_scale = 0;
    add_field(*state, &frost);
    for (int frame = 1; frame * flock_step() < 2 + 1e-6; frame++) {
        assert_ok(bw_target_move(*state, wall, at(v3(frame * flock_step() - 1, 0, 0))));
        step(*state, flock_step());
        assert_near(get_bullet(*state, bullet).age, 0.5, 1e-4);
    }
    assert_vec3(get_bullet(*state, bullet).position, 1.6, 0.5, 0, 5e-3);
}

static void a_bullet_flies_on_at_once_when_stopped_time_moves_off_it(void **state) {
    (void)state;
    for (int i = 0; i < 40; i++) {
        bw_world *const world = make_world(16);
        const double radius = 1 + 0.0031 * i;
        bw_field_def frost = bw_field_def_default();
        frost.shape = bw_shape_sphere((float)radius);
        frost.time_scale = 0;
        const bw_field_id field = add_field(world, &frost);
        const bw_bullet_id bullet =
            shoot(world, add_changing(world, NULL, 0), v3(0, 0, 0), v3(0, 20, 0));
        for (int frame = 1; frame * flock_step() < 1 + 1e-6; frame++) {
            assert_ok(bw_field_move(world, field, at(v3(2 * frame * flock_step(), 0, 0))));
            step(world, flock_step());
        }
        assert_near(get_bullet(world, bullet).position.y, 20 * (1 - radius / 2), 1e-3);
        free_world(world);
    }
}

/// The wall carries it into the band at 1.5 s, and its fuse has 0.5 s left then.
static void the_fuse_of_a_stuck_bullet_burns_by_slow_time(void **state) {
    const bw_target_id wall = add_ball(*state, WALLS, 0.9, 2, 0);
    bw_field_def slow = band(2, 9);
    slow.time_scale = 0.25f;
    add_field(*state, &slow);
    bw_bullet_def def = plain_def();
    def.sticks = true;
    def.lifetime = 2;
    const flock *const f = launch(*state, add_type(*state, &def), 5);
    fly(*state, 0.5);
    for (int frame = 1; frame * flock_step() < 2 + 1e-6; frame++) {
        assert_ok(bw_target_move(*state, wall, at(v3(2 + frame * flock_step(), 0, 0))));
        step(*state, flock_step());
    }
    assert_near(first_of(f).age, 1.75, 1.0 / 240);
    bw_field_def frost = bw_field_def_default();
    frost.time_scale = 0;
    const bw_field_id field = add_field(*state, &frost);
    const double age = first_of(f).age;
    fly(*state, 2);
    assert_near(first_of(f).age, age, 1e-6);
    assert_ok(bw_field_remove(*state, field));
    const event_log *const log = fly(*state, 1.25);
    assert_int_equal(log->death_count, f->count);
    assert_near(log->deaths[0].time, 4 * (2 - age), 1e-4);
}

static void a_stuck_bullet_takes_the_pace_of_its_new_type_or_team_at_once(void **state) {
    add_ball(*state, WALLS, 0.9, 2, 0);
    const bw_bullet_type_id mine = add_changing(*state, NULL, 0);
    bw_change arming = change_at(0.401);
    arming.effects.become = mine;
    bw_bullet_def def = plain_def();
    def.sticks = true;
    def.changes = &arming;
    def.change_count = 1;
    bw_field_def slow = bw_field_def_default();
    slow.time_scale = 0.25f;
    slow.types = &mine;
    slow.type_count = 1;
    slow.except_team = 2;
    add_field(*state, &slow);
    const flock *const f = launch(*state, add_type(*state, &def), 5);
    fly(*state, 0.5);
    assert_near(first_of(f).age, 0.099 / 4, 1e-6);
    const bw_filter all = bw_filter_default();
    assert_int_equal(bw_bullets_parry(*state, &all, (bw_target_id){0}, 2, NULL), f->count);
    fly(*state, 0.5);
    assert_near(first_of(f).age, 0.099 / 4 + 0.5, 1e-6);
    assert_near(first_of(f).velocity.x, 0, 1e-6);
}

static void a_leaf_that_is_freed_at_birth_in_stopped_time_fires_its_child_once(void **state) {
    bw_field_def frost = bw_field_def_default();
    frost.time_scale = 0;
    add_field(*state, &frost);
    const bw_child child = bw_child_default(add_spark(*state, 1), BW_TRIGGER_TIME);
    bw_bullet_def def = plain_def();
    def.children = &child;
    def.child_count = 1;
    const bw_layer ring = bw_layer_ring(3, 0, 5);
    bw_pattern_def pattern = bw_pattern_def_default();
    pattern.bullet = add_type(*state, &def);
    pattern.layers = &ring;
    pattern.layer_count = 1;
    pattern.release = 0;
    fire(*state, bw_pattern_define(*state, &pattern));
    assert_int_equal(fly(*state, 1)->volley_count, 3);
}

static void a_call_on_a_shot_with_an_age_keeps_its_flight_through_slow_time(void **state) {
    bw_field_def slow = bw_field_def_default();
    slow.time_scale = 0.1f;
    add_field(*state, &slow);
    fly(*state, 1);
    const bw_bullet_id bullet = bw_bullet_shoot(*state, add_changing(*state, NULL, 0),
                                                &(bw_shot){.velocity = v3(10, 0, 0), .age = 0.5f});
    assert_ok(bw_bullet_set_velocity(*state, bullet, v3(0, 10, 0)));
    fly(*state, 0.5);
    assert_vec3(get_bullet(*state, bullet).position, 0.5, 0.5, 0, 1e-4);
    assert_near(get_bullet(*state, bullet).age, 0.1, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FLOCK_TEST(slow_time_is_drawn_where_it_is),
        FLOCK_TEST(slow_time_slows_motion_age_timers_and_lifetime),
        FLOCK_TEST(fast_time_tunnels_through_nothing),
        FLOCK_TEST(stopped_time_holds_a_bullet_until_the_field_goes),
        FLOCK_TEST(a_spinning_bar_stops_time_for_as_long_as_it_takes_to_pass),
        FLOCK_TEST(a_change_at_birth_does_not_wait_for_stopped_time),
        FLOCK_TEST(in_slow_time_a_bullet_outruns_the_wall_that_it_bounces_off),
        FLOCK_TEST(in_stopped_time_a_wall_pushes_a_bullet_along),
        FLOCK_TEST(a_frozen_bullet_keeps_its_age_as_a_wall_pushes_it),
        FLOCK_TEST(a_bullet_flies_on_at_once_when_stopped_time_moves_off_it),
        FLOCK_TEST(the_fuse_of_a_stuck_bullet_burns_by_slow_time),
        FLOCK_TEST(a_stuck_bullet_takes_the_pace_of_its_new_type_or_team_at_once),
        FLOCK_TEST(a_leaf_that_is_freed_at_birth_in_stopped_time_fires_its_child_once),
        FLOCK_TEST(a_call_on_a_shot_with_an_age_keeps_its_flight_through_slow_time),
    };
    return run_for_flocks(tests, COUNT_OF(tests));
}

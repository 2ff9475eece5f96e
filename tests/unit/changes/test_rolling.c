// Bullets that have landed feel fields, thrust and changes that take time, as in the air.
#include "flock.h"

static bw_bullet_def marble(float friction) {
    bw_bullet_def def = plain_def();
    def.acceleration.y = -10;
    def.bounce = (bw_bounce){.count = BW_UNLIMITED, .keep = 1, .friction = friction};
    return def;
}

/// Sets a bullet down on level ground at the origin, moving along +X.
static bw_bullet_id bowl(bw_world *world, const bw_bullet_def *def, double speed) {
    add_target_in(world, WALLS, bw_shape_plane(v3(0, 1, 0)), v3(0, -RADIUS - 1e-6, 0));
    return shoot(world, add_type(world, def), v3(0, 0, 0), v3(speed, 0, 0));
}

static void assert_rolls(bw_world *world, bw_bullet_id bullet, double x, double speed) {
    const bw_bullet_state state = get_bullet(world, bullet);
    assert_true(state.landed);
    assert_vec3(state.position, x, 0, 0, 5e-3);
    assert_near(state.velocity.x, speed, 5e-3);
}

static void wind_blows_it_along_within_its_box(void **state) {
    bw_field_def wind = bw_field_def_default();
    wind.shape = bw_shape_box(4, 4, 4);
    wind.acceleration.x = 4;
    assert_id(bw_field_create(*state, &wind));
    const bw_bullet_def def = marble(0);
    const bw_bullet_id bullet = bowl(*state, &def, 0);
    fly(*state, 2);
    assert_rolls(*state, bullet, 2 + 4, 4);
}

static void the_gravity_of_a_field_lands_it_and_brakes_it(void **state) {
    bw_field_def gravity = bw_field_def_default();
    gravity.acceleration.y = -10;
    assert_id(bw_field_create(*state, &gravity));
    bw_bullet_def def = marble(0.2f);
    def.acceleration.y = 0;
    const bw_bullet_id bullet = bowl(*state, &def, 2);
    fly(*state, 1.5);
    assert_rolls(*state, bullet, 2 * 2 / (2 * 0.2 * 10), 0);
}

static void slow_time_slows_its_rolling_and_its_age(void **state) {
    bw_field_def slow = bw_field_def_default();
    slow.time_scale = 0.25f;
    assert_id(bw_field_create(*state, &slow));
    const bw_bullet_def def = marble(0.2f);
    const bw_bullet_id bullet = bowl(*state, &def, 4);
    fly(*state, 2);
    assert_rolls(*state, bullet, 4 * 0.5 - 0.5 * 0.5, 3);
    assert_near(get_bullet(*state, bullet).age, 0.5, 1e-4);
}

static void its_speed_is_eased_evenly(void **state) {
    bw_change brake = change_at(0.5);
    brake.effects.speed = 0;
    brake.effects.over = 1;
    bw_bullet_def def = marble(0);
    def.changes = &brake;
    def.change_count = 1;
    const bw_bullet_id bullet = bowl(*state, &def, 2);
    fly(*state, 2);
    assert_rolls(*state, bullet, 1 + 1, 0);
}

static void its_thrust_drives_it(void **state) {
    bw_bullet_def def = marble(0);
    def.steering.thrust = 2;
    const bw_bullet_id bullet = bowl(*state, &def, 1);
    fly(*state, 1);
    assert_rolls(*state, bullet, 2, 3);
}

static void a_wall_pushes_it_up_a_ramp_without_a_flood_of_hits(void **state) {
    add_target_in(*state, WALLS, bw_shape_plane(v3(sin(0.3), cos(0.3), 0)), v3(0, 0, 0));
    const bw_target_id wall =
        add_target_in(*state, WALLS, bw_shape_plane(v3(-1, 0, 0)), v3(2, 0, 0));
    bw_bullet_def def = marble(0.4f);
    def.bounce.keep = 0.3f;
    const bw_bullet_id bullet = shoot(*state, add_type(*state, &def), v3(0, 0.2, 0), v3(0, 0, 0));
    uint32_t hits = 0;
    for (int frame = 1; frame * flock_step() < 2 + 1e-6; frame++) {
        assert_ok(bw_target_move(*state, wall, at(v3(2 - 3 * frame * flock_step(), 0, 0))));
        hits += step(*state, flock_step()).hit_count;
        assert_int_equal(bw_world_stats(*state).waiting, 0);
    }
    assert_in_range(hits, 2, 20);
    assert_vec3(get_bullet(*state, bullet).position, -4.1, 4.1 * tan(0.3) + RADIUS / cos(0.3), 0,
                1e-3);
    assert_vec3(get_bullet(*state, bullet).velocity, -3, 3 * tan(0.3), 0, 1e-2);
}

static void a_lift_does_not_take_it_past_the_speed_that_it_eases_to(void **state) {
    const bw_target_id lift =
        add_target_in(*state, WALLS, bw_shape_plane(v3(0, 1, 0)), v3(0, -0.11, 0));
    bw_change change = change_at(1);
    change.effects.speed = 3;
    change.effects.over = 1;
    bw_bullet_def def = marble(0);
    def.bounce.keep = 0.3f;
    def.changes = &change;
    def.change_count = 1;
    const bw_bullet_id bullet = shoot(*state, add_type(*state, &def), v3(0, 0, 0), v3(3, 0, 0));
    for (int frame = 1; frame * flock_step() < 2.5 + 1e-6; frame++) {
        assert_ok(bw_target_move(*state, lift, at(v3(0, frame * flock_step() - 0.11, 0))));
        step(*state, flock_step());
    }
    assert_vec3(get_bullet(*state, bullet).velocity, sqrt(8), 1, 0, 1e-2);
}

/// The floor's top is at 0.25 times its scale.
static void a_capsule_slides_on_a_floor_that_grows(void **state) {
    const bw_target_id ground =
        add_target_in(*state, WALLS, bw_shape_box(20, 0.5f, 20), v3(0, 0, 0));
    bw_bullet_def def = marble(0);
    def.bounce.keep = 0.1f;
    def.hitbox_length = 0.8f;
    const bw_bullet_id bullet = shoot(*state, add_type(*state, &def), v3(0, 1, 0), v3(3, 0, 0));
    for (int frame = 1; frame * flock_step() < 2 + 1e-6; frame++) {
        assert_ok(bw_target_set_scale(*state, ground, (float)(1 + 0.2 * frame * flock_step())));
        step(*state, flock_step());
        assert_int_equal(bw_world_stats(*state).waiting, 0);
    }
    assert_near(get_bullet(*state, bullet).position.y, 0.25 * 1.4 + RADIUS, 1e-3);
}

static void at_rest_it_keeps_its_heading_however_the_steps_fall(void **state) {
    const bw_bullet_def def = marble(0.5f);
    const bw_bullet_id bullet = bowl(*state, &def, 1);
    fly(*state, 1);
    for (int frame = 0; frame < 100; frame++) {
        step(*state, frame % 10 == 0 ? 1e-4 : flock_step() + 0.002 * sin(frame));
        assert_vec3(get_bullet(*state, bullet).heading, 1, 0, 0, 1e-4);
    }
}

static void it_lands_anew_after_a_jump_but_not_after_a_change_along_the_ground(void **state) {
    bw_change change = change_at(0.6);
    change.effects.speed = 3;
    bw_bullet_def def = marble(0);
    def.bounce.keep = 0.1f;
    const bw_bullet_type_id other = add_type(*state, &def);
    def.changes = &change;
    def.change_count = 1;
    const bw_bullet_id bullet = bowl(*state, &def, 1);
    assert_int_equal(fly(*state, 1)->hit_count, 1);
    assert_ok(bw_bullet_set_type(*state, bullet, other));
    assert_int_equal(fly(*state, 0.25)->hit_count, 0);
    assert_ok(bw_bullet_set_velocity(*state, bullet, v3(-2, 0, 0)));
    assert_int_equal(fly(*state, 0.25)->hit_count, 0);
    assert_rolls(*state, bullet, 0.1 * 0.6 + 3 * 0.65 - 0.5, -2);
    assert_ok(bw_bullet_set_velocity(*state, bullet, v3(0, 2, 0)));
    assert_false(get_bullet(*state, bullet).landed);
    const event_log *const log = fly(*state, 0.5);
    assert_int_equal(log->hit_count, 1);
    assert_near(log->hits[0].time, 0.4, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FLOCK_TEST(wind_blows_it_along_within_its_box),
        FLOCK_TEST(the_gravity_of_a_field_lands_it_and_brakes_it),
        FLOCK_TEST(slow_time_slows_its_rolling_and_its_age),
        FLOCK_TEST(its_speed_is_eased_evenly),
        FLOCK_TEST(its_thrust_drives_it),
        FLOCK_TEST(a_wall_pushes_it_up_a_ramp_without_a_flood_of_hits),
        FLOCK_TEST(a_lift_does_not_take_it_past_the_speed_that_it_eases_to),
        FLOCK_TEST(a_capsule_slides_on_a_floor_that_grows),
        FLOCK_TEST(at_rest_it_keeps_its_heading_however_the_steps_fall),
        FLOCK_TEST(it_lands_anew_after_a_jump_but_not_after_a_change_along_the_ground),
    };
    return run_for_flocks(tests, COUNT_OF(tests));
}

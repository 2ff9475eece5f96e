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

int main(void) {
    const struct CMUnitTest tests[] = {
        FLOCK_TEST(wind_blows_it_along_within_its_box),
        FLOCK_TEST(the_gravity_of_a_field_lands_it_and_brakes_it),
        FLOCK_TEST(slow_time_slows_its_rolling_and_its_age),
        FLOCK_TEST(its_speed_is_eased_evenly),
        FLOCK_TEST(its_thrust_drives_it),
    };
    return run_for_flocks(tests, COUNT_OF(tests));
}

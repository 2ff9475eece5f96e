// Fields that change the bullets that enter them.
#include "zones.h"

static void a_gate_changes_even_a_fast_bullet_where_it_enters(void **state) {
    bw_effects effects = bw_effects_default();
    effects.speed = 0;
    bw_field_def gate = bw_field_def_default();
    gate.shape = bw_shape_sphere(0.5f);
    gate.transform = at(v3(40, 0.3, 0));
    gate.change = &effects;
    add_field(*state, &gate);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 700);
    fly(*state, 0.5);
    assert_flock(f, 39.6, 0, 0, 0, 1e-3);
}

static void a_change_comes_once_for_each_entry(void **state) {
    add_ball(*state, WALLS, 0.9, 5, 0);
    bw_effects effects = bw_effects_default();
    bw_bullet_def def = plain_def();
    def.bounce.count = 1;
    effects.become = add_type(*state, &def);
    bw_field_def gate = band(1, 3);
    gate.change = &effects;
    const bw_field_id field = add_field(*state, &gate);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 5);
    fly(*state, 0.25);
    assert_same_id(first_of(f).attack, f->attack);
    gate.shape.size.y = 50;
    assert_ok(bw_field_set(*state, field, &gate));
    fly(*state, 0.5);
    assert_near(first_of(f).age, 0.75 - 0.2, 1e-4);
    fly(*state, 1);
    assert_near(first_of(f).age, 1.75 - 1, 1e-3);
}

static void a_bullet_enters_by_birth_and_by_the_arrival_of_a_field(void **state) {
    bw_effects effects = bw_effects_default();
    effects.turn = (float)(PI / 2);
    bw_field_def gate = bw_field_def_default();
    gate.change = &effects;
    const bw_field_id first = add_field(*state, &gate);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 2);
    fly(*state, 0.5);
    assert_ok(bw_field_remove(*state, first));
    add_field(*state, &gate);
    fly(*state, 0.5);
    assert_flock(f, -1, 1, -2, 0, 1e-3);
}

static void a_moving_gate_changes_what_it_sweeps_over(void **state) {
    bw_effects effects = bw_effects_default();
    effects.end = true;
    bw_field_def gate = band(-11, -9);
    gate.change = &effects;
    const bw_field_id field = add_field(*state, &gate);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 0);
    assert_int_equal(fly(*state, 0.25)->death_count, 0);
    assert_ok(bw_field_move(*state, field, at(v3(10, 0, 0))));
    const event_log *const log = fly(*state, 0.25);
    assert_int_equal(log->death_count, f->count);
    assert_near(log->deaths[0].time, 0.45 * flock_step(), 1e-5);
}

static void a_gate_catches_a_bullet_that_is_stuck(void **state) {
    add_ball(*state, WALLS, 0.9, 2, 0);
    bw_bullet_def def = plain_def();
    def.sticks = true;
    const flock *const f = launch(*state, add_type(*state, &def), 5);
    fly(*state, 0.5);
    bw_effects effects = bw_effects_default();
    effects.end = true;
    bw_field_def gate = band(0, 2);
    gate.change = &effects;
    add_field(*state, &gate);
    assert_int_equal(fly(*state, 0.25)->death_count, f->count);
}

static void a_gate_that_fires_into_itself_does_not_hold_up_the_step(void **state) {
    bw_effects effects = bw_effects_default();
    effects.fire = add_spark(*state, 1);
    effects.end = true;
    bw_field_def gate = bw_field_def_default();
    gate.change = &effects;
    add_field(*state, &gate);
    shoot(*state, add_changing(*state, NULL, 0), v3(0, 0, 0), v3(1, 0, 0));
    fly(*state, 0.25);
    assert_int_equal(bw_world_last_error(*state)->code, BW_ERROR_CAPACITY);
    assert_int_equal(bw_world_stats(*state).bullets, 0);
}

static void a_spinning_gate_changes_a_bullet_near_its_axis_in_each_pass(void **state) {
    const bw_bullet_type_id type = add_changing(*state, NULL, 0);
    bw_bullet_def spark = plain_def();
    spark.lifetime = 0.01;
    bw_field_def gate = bw_field_def_default();
    gate.types = &type;
    gate.type_count = 1;
    bw_effects flash = bw_effects_default();
    flash.fire = add_pattern(*state, add_type(*state, &spark), NULL, 0);
    gate.change = &flash;
    const flock *const f = launch_shot(*state, type, &(bw_shot){.position = v3(0.7, 0, 0)});
    assert_int_equal(count_volleys_under_bar(*state, gate, 3), 3 * f->count);
}

static void a_gate_that_stops_time_changes_every_bullet_that_it_stops(void **state) {
    bw_effects effects = bw_effects_default();
    effects.become = add_changing(*state, NULL, 0);
    bw_field_def frost = bw_field_def_default();
    frost.shape = bw_shape_sphere(2);
    frost.time_scale = 0;
    frost.change = &effects;
    add_field(*state, &frost);
    const bw_bullet_type_id type = add_changing(*state, NULL, 0);
    bw_bullet_id bullets[32];
    for (size_t i = 0; i < COUNT_OF(bullets); i++) {
        const double angle = 0.19 * (double)i;
        bullets[i] = shoot(*state, type, v3(5 * cos(angle), 5 * sin(angle), 0),
                           v3(-7 * cos(angle), -7 * sin(angle), 0));
    }
    fly(*state, 1);
    for (size_t i = 0; i < COUNT_OF(bullets); i++) {
        const bw_bullet_state held = get_bullet(*state, bullets[i]);
        assert_near(d3_length(widen(held.position)), 2, 1e-4);
        assert_same_id(held.type, effects.become);
    }
}

/// It catches the bubble up at 0.4 s, and is too slow inside to get any farther.
static void a_bullet_that_rides_on_the_edge_of_slow_time_enters_once(void **state) {
    const bw_bullet_type_id type = add_changing(*state, NULL, 0);
    bw_effects flash = bw_effects_default();
    flash.fire = add_spark(*state, 0);
    bw_field_def bubble = band(2, 6);
    bubble.time_scale = 0.25f;
    bubble.change = &flash;
    bubble.types = &type;
    bubble.type_count = 1;
    const bw_field_id field = add_field(*state, &bubble);
    const flock *const f = launch_free(*state, type, 10);
    uint32_t entries = 0;
    for (int frame = 1; frame * flock_step() < 1 + 1e-6; frame++) {
        assert_ok(bw_field_move(*state, field, at(v3(4 + 5 * frame * flock_step(), 0, 0))));
        entries += step(*state, flock_step()).volley_count;
    }
    assert_int_equal(entries, f->count);
    assert_flock(f, 7, 0, 10, 0, 1e-2);
}

/// It is out of the ball at 0.1025 s, and turns at 0.111 s.
static void a_bullet_that_is_turned_back_pierces_what_it_has_just_left_again(void **state) {
    add_ball(*state, SHIPS, 1, 3, 0);
    bw_change change = change_at(0.111);
    change.effects.turn = (float)PI;
    bw_bullet_def def = plain_def();
    def.pierce.count = 9;
    const bw_bullet_type_id gated = add_type(*state, &def);
    bw_field_def gate = band(4.44, 9);
    gate.change = &change.effects;
    gate.types = &gated;
    gate.type_count = 1;
    add_field(*state, &gate);
    def.changes = &change;
    def.change_count = 1;
    const bw_bullet_type_id types[] = {gated, add_type(*state, &def)};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const flock *const f = launch(*state, types[i], 40);
        assert_int_equal(fly(*state, 0.5)->hit_count, 2 * f->count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FLOCK_TEST(a_gate_changes_even_a_fast_bullet_where_it_enters),
        FLOCK_TEST(a_change_comes_once_for_each_entry),
        FLOCK_TEST(a_bullet_enters_by_birth_and_by_the_arrival_of_a_field),
        FLOCK_TEST(a_moving_gate_changes_what_it_sweeps_over),
        FLOCK_TEST(a_gate_catches_a_bullet_that_is_stuck),
        FLOCK_TEST(a_gate_that_fires_into_itself_does_not_hold_up_the_step),
        FLOCK_TEST(a_spinning_gate_changes_a_bullet_near_its_axis_in_each_pass),
        FLOCK_TEST(a_gate_that_stops_time_changes_every_bullet_that_it_stops),
        FLOCK_TEST(a_bullet_that_rides_on_the_edge_of_slow_time_enters_once),
        FLOCK_TEST(a_bullet_that_is_turned_back_pierces_what_it_has_just_left_again),
    };
    return run_for_flocks(tests, COUNT_OF(tests));
}

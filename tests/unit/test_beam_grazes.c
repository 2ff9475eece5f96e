// Beams graze, spare what is invulnerable, and burn compounds part by part, at any frame rate.
#include "support.h"

enum { FLESH = 1, WALL = 2 };

static const double rates[] = {4, 60, 240};

static bw_beam_def laser(void) {
    bw_beam_def def = bw_beam_def_default();
    def.radius = 0;
    def.hurts = FLESH;
    def.stopped_by = WALL;
    def.grazes = true;
    return def;
}

static bw_beam_id fire_beam(bw_world *world, bw_beam_def def) {
    const bw_fire_def from = bw_fire_def_default();
    return bw_beam_fire(world, &def, &from);
}

/// Its ring, of radius 1, is 10 away at an angle of 0.5.
static bw_target_def player(double height) {
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(0.2f);
    def.transform = at(v3(10 * cos(0.5), 10 * sin(0.5), height));
    def.graze_radius = 1;
    return def;
}

/// The events of a beam that turns past a target at a radian a second.
static const event_log *turn_past(bw_target_def target, bw_beam_def def, double rate) {
    bw_world *const world = make_world(16);
    add_target_from(world, &target);
    def.turn = 1;
    assert_id(fire_beam(world, def));
    return play(world, def.duration + 1, rate);
}

static void a_beam_grazes_as_it_leaves_a_ring_unless_it_has_hit(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        const event_log *log = turn_past(player(0.6), laser(), rates[i]);
        assert_true(log->graze_count == 1 && log->hit_count == 0);
        assert_near(log->grazes[0].time, 0.5 + asin(0.08), 1e-4);
        assert_near(
            d3_distance(widen(log->grazes[0].position), widen(player(0.6).transform.position)), 1,
            1e-3);
        assert_id(log->grazes[0].beam);
        assert_null_id(log->grazes[0].bullet);
        assert_int_equal(turn_past(player(0), laser(), rates[i])->graze_count, 0);

        bw_beam_def def = laser();
        def.duration = 0.5;
        assert_near(turn_past(player(0.6), def, rates[i])->grazes[0].time, 0.5, 1e-6);
        def.duration = 7;
        assert_int_equal(turn_past(player(0.6), def, rates[i])->graze_count, 2);
        def.grazes = false;
        assert_int_equal(turn_past(player(0.6), def, rates[i])->graze_count, 0);
    }
}

static void it_grazes_on_entry_and_at_an_interval_until_it_hits(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_target_def def = player(0);
        def.graze_on_entry = true;
        assert_int_equal(turn_past(def, laser(), rates[i])->graze_count, 1);
        def.graze_every = 0.03f;
        const event_log *log = turn_past(def, laser(), rates[i]);
        assert_int_equal(log->graze_count, 3); // It is in the ring for 0.08 s before it hits.
        for (uint32_t k = 0; k < 3; k++) {
            assert_near(log->grazes[k].time, 0.5 - asin(0.1) + 0.03 * k, 1e-4);
        }
    }
}

static void a_wall_shields_a_ring(void **state) {
    bw_world *const world = *state;
    bw_target_def def = player(0.6);
    def.transform = at(v3(10, 0, 0.6));
    add_target_from(world, &def);
    add_target_in(world, WALL, bw_shape_sphere(1), v3(5, 0, 0));
    fire_beam(world, laser());
    assert_int_equal(play(world, 2, 60)->graze_count, 0);
}

static void it_passes_through_what_is_invulnerable_until_that_ends(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_world *const world = make_world(16);
        const bw_target_id near =
            add_target_in(world, FLESH | WALL, bw_shape_sphere(1), v3(5, 0, 0));
        const bw_target_id far = add_target(world, bw_shape_sphere(1), v3(9, 0, 0));
        assert_ok(bw_target_set_invulnerable(world, near, 0.301));
        fire_beam(world, laser());
        play(world, 2, rates[i]);
        assert_near(get_target(world, near).damage, 0.699, 1e-4);
        assert_near(get_target(world, far).damage, 0.301, 1e-4);
    }
}

/// Parts lie in a row along the beam: one that it ignores, two that it hurts, a wall and another.
static void by_part_it_burns_every_part_up_to_a_wall(void **state) {
    (void)state;
    static const uint32_t groups[] = {4, 0, 0, WALL, 0};
    for (uint32_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        bw_world *const world = make_world(16);
        const bw_target_id ship = add_target(world, (bw_shape){0}, v3(5, 0, 0));
        bw_part_id parts[COUNT_OF(groups)];
        for (uint32_t k = 0; k < COUNT_OF(groups); k++) {
            parts[k] = add_part(world, ship, bw_shape_sphere(1), v3(3 * k, 0, 0));
            assert_ok(bw_part_set_groups(world, parts[k], groups[k]));
        }
        bw_beam_def def = laser();
        def.by_part = i % 2;
        fire_beam(world, def);
        play(world, 2, rates[i / 2]);
        for (uint32_t k = 0; k < COUNT_OF(groups); k++) {
            assert_near(get_part(world, parts[k]).damage, k == 1 || (k == 2 && def.by_part), 1e-5);
        }
        assert_near(get_target(world, ship).damage, 1 + def.by_part, 1e-5);
    }
}

static void a_beam_that_passes_two_parts_burns_each_for_its_own_time(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_world *const world = make_world(8);
        const bw_target_id ship =
            add_target(world, (bw_shape){.kind = BW_SHAPE_NONE}, v3(40, 0, 0));
        const bw_part_id parts[] = {add_part(world, ship, bw_shape_sphere(0.3f), v3(0, 1, 0)),
                                    add_part(world, ship, bw_shape_sphere(0.3f), v3(0, 2, 0))};
        bw_beam_def def = laser();
        def.turn = 30;
        def.duration = 0.1;
        def.damage = 1000;
        fire_beam(world, def);
        play(world, 0.25, rates[i]);
        for (size_t k = 0; k < 2; k++) {
            assert_near(get_part(world, parts[k]).damage,
                        1000 * 2 * asin(0.3 / hypot(40, 1.0 + (double)k)) / 30, 5e-3);
        }
    }
}

/// The beam that lies along X is in its ring from 4 to 6.
static bw_target_def bystander(void) {
    bw_target_def def = player(0);
    def.transform = at(v3(5, 1, 0));
    def.graze_radius = (float)sqrt(2);
    return def;
}

static void a_beam_has_not_left_a_ring_that_is_taken_away_or_becomes_its_own(void **state) {
    (void)state;
    for (int is_parried = 0; is_parried < 2; is_parried++) {
        bw_world *const world = make_world(8);
        const bw_target_def target = bystander();
        const bw_target_id ship = add_target_from(world, &target);
        const bw_bullet_id head = shoot(world, add_plain_type(world, 0), v3(0, 0, 0), v3(5, 0, 0));
        bw_beam_def def = laser();
        def.duration = 5;
        assert_id(bw_beam_follow(world, &def, head));
        play(world, 1, 60);
        assert_ok(is_parried ? bw_bullet_parry(world, head, ship, 0)
                             : bw_target_set_graze_radius(world, ship, 0));
        assert_int_equal(play(world, 2, 60)->graze_count, 0);
    }
}

static void a_beam_does_not_graze_a_ship_for_a_part_that_has_broken(void **state) {
    bw_target_def target = bystander();
    target.groups = 4;
    target.graze_on_entry = true;
    bw_part_def part = bw_part_def_default();
    part.shape = bw_shape_sphere(0.2f);
    part.groups = FLESH;
    assert_ok(bw_part_set_health(
        *state, bw_part_create(*state, add_target_from(*state, &target), &part), 0));
    assert_id(fire_beam(*state, laser()));
    assert_int_equal(play(*state, 1, 60)->graze_count, 0);
}

static void a_graze_lies_no_farther_than_the_wall_that_stops_the_beam(void **state) {
    bw_target_def target = bystander();
    target.graze_on_entry = true;
    add_target_from(*state, &target);
    add_target_in(*state, WALL, bw_shape_sphere(0.25f), v3(4.75, 0, 0));
    assert_id(fire_beam(*state, laser()));
    const event_log *const log = play(*state, 0.25, 60);
    assert_int_equal(log->graze_count, 1);
    assert_vec3(log->grazes[0].position, 4.5, 0, 0, 1e-4);
}

static void a_beam_whose_carrier_breaks_leaves_its_rings(void **state) {
    bw_target_def def = player(0);
    def.transform = bw_transform_at(5, 0.5f, 0);
    add_target_from(*state, &def);
    bw_fire_def from = bw_fire_def_default();
    from.attach_to = add_target_in(*state, 4, bw_shape_sphere(0.3f), v3(0, 0, 0));
    const bw_beam_def beam = laser();
    assert_id(bw_beam_fire(*state, &beam, &from));
    assert_int_equal(step(*state, 0.25).graze_count, 0);
    assert_ok(bw_target_set_health(*state, from.attach_to, 0));
    assert_int_equal(step(*state, 0.25).graze_count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_beam_grazes_as_it_leaves_a_ring_unless_it_has_hit),
        WORLD_TEST(it_grazes_on_entry_and_at_an_interval_until_it_hits),
        TEST_IN_WORLD(a_wall_shields_a_ring),
        WORLD_TEST(it_passes_through_what_is_invulnerable_until_that_ends),
        WORLD_TEST(by_part_it_burns_every_part_up_to_a_wall),
        WORLD_TEST(a_beam_that_passes_two_parts_burns_each_for_its_own_time),
        WORLD_TEST(a_beam_has_not_left_a_ring_that_is_taken_away_or_becomes_its_own),
        TEST_IN_WORLD(a_beam_does_not_graze_a_ship_for_a_part_that_has_broken),
        TEST_IN_WORLD(a_graze_lies_no_farther_than_the_wall_that_stops_the_beam),
        TEST_IN_WORLD(a_beam_whose_carrier_breaks_leaves_its_rings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

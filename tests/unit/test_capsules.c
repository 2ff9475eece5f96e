// Bullets that are capsules hit, graze, bounce, land and are found by their whole length.
#include "support.h"

enum { FLESH = 1, WALL = 2 };

static const double rates[] = {4, 30, 240};

/// Its axis reaches 1 from its centre, and it is 0.1 thick about that.
static bw_bullet_def knife(void) {
    bw_bullet_def def = bw_bullet_def_default();
    def.hitbox_length = 2;
    def.hurts = FLESH;
    def.stopped_by = WALL;
    return def;
}

static bw_bullet_id throw_it(bw_world *world, bw_bullet_def def, bw_vec3 from, bw_vec3 velocity) {
    return shoot(world, add_type(world, &def), from, velocity);
}

static void the_tip_hits_and_the_sides_are_thin(void **state) {
    bw_world *const world = *state;
    add_target(world, bw_shape_sphere(0.5f), v3(10, 0, 0));
    throw_it(world, knife(), v3(0, 0, 0), v3(10, 0, 0));
    throw_it(world, knife(), v3(0, 0.61, 0), v3(10, 0, 0));
    const event_log *log = play(world, 2, 60);
    assert_int_equal(log->hit_count, 1);
    assert_near(log->hits[0].time, 0.84, 1e-5);
    assert_vec3(log->hits[0].point, 9.5, 0, 0, 1e-5);
    assert_vec3(log->deaths[0].position, 8.4, 0, 0, 1e-4);
}

static void a_target_that_crosses_its_tail_is_hit(void **state) {
    bw_world *const world = *state;
    const bw_target_id target = add_target(world, bw_shape_sphere(0.1f), v3(0, -5, -0.9));
    throw_it(world, knife(), v3(0, 0, 0), v3(0, 0, (double)BW_HEADING_SPEED));
    assert_ok(bw_target_move(world, target, bw_transform_at(0, 5, -0.9f)));
    const bw_events events = step(world, 1);
    assert_int_equal(events.hit_count, 1);
    assert_near(events.hits[0].time, 0.48, 1e-5);
}

static void it_pierces_and_grazes_once_from_tip_to_tail(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_world *const world = make_world(16);
        bw_bullet_def def = knife();
        def.pierce.count = BW_UNLIMITED;
        add_target(world, bw_shape_box(0.01f, 1, 1), v3(3, 0, 0));
        bw_target_def player = bw_target_def_default();
        player.transform = bw_transform_at(7, 0.3f, 0);
        player.shape = bw_shape_sphere(0.1f);
        player.graze_radius = 0.4f;
        add_target_from(world, &player);
        throw_it(world, def, v3(0, 0, 0), v3(2, 0, 0));
        const event_log *log = play(world, 5, rates[i]);
        assert_true(log->hit_count == 1 && log->graze_count == 1);
        assert_near(log->grazes[0].time, (7 + 0.4 + 1) / 2, 1e-4);
    }
}

static void one_that_steers_and_is_slowed_by_a_hit_pierces_once(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_world *const world = make_world(16);
        bw_bullet_def def = knife();
        def.pierce.count = 5;
        def.pierce.keep = 0.5f;
        def.steering.thrust = 1;
        add_target(world, bw_shape_sphere(0.5f), v3(5, 0, 0));
        throw_it(world, def, v3(0, 0, 0), v3(4, 0, 0));
        assert_int_equal(play(world, 4, rates[i])->hit_count, 1);
    }
}

/// It circles at a radius of 1, so its tip does at the root of 2, an eighth of a turn ahead.
static void its_tip_swings_wide_of_a_curved_path(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        bw_world *const world = make_world(16);
        bw_bullet_def def = knife();
        add_target(world, bw_shape_sphere(0.1f), v3(-sqrt(2), 0, 0));
        if (i % 2 == 0) {
            def.steering.turn = 2;
            throw_it(world, def, v3(1, 0, 0), v3(0, 2, 0));
        } else {
            const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 2), bw_layer_ring(1, 1, 0)};
            fire(world, add_pattern(world, add_type(world, &def), layers, 2));
        }
        const event_log *log = play(world, 2, rates[i / 2]);
        assert_int_equal(log->hit_count, 1);
        assert_near(log->hits[0].time, (0.75 * PI - 2 * asin(0.1 / sqrt(2))) / 2, 2e-3);
    }
}

static void a_throw_straight_up_does_not_spin_at_the_top(void **state) {
    bw_world *const world = *state;
    bw_bullet_def def = knife();
    def.acceleration = v3(0, 0, -8);
    add_target(world, bw_shape_box(1, 9, 9), v3(0.7, 0, 4));
    add_target(world, bw_shape_box(1, 9, 9), v3(-0.7, 0, 4));
    const bw_bullet_id bullet = throw_it(world, def, v3(0, 0, 0), v3(0, 0, 8));
    assert_int_equal(play(world, 1, 4)->hit_count, 0);
    assert_vec3(get_bullet(world, bullet).heading, 0, 0, 1, 0);
    assert_int_equal(play(world, 1, 4)->hit_count, 0);
}

static void it_bounces_as_its_mirror_image(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_world *const world = make_world(16);
        bw_bullet_def def = knife();
        def.bounce.count = 5;
        add_target_in(world, WALL, bw_shape_box(2, 50, 2), v3(6, 0, 0));
        const bw_bullet_id bullet = throw_it(world, def, v3(0, 0, 0), v3(3, 4, 0));
        assert_int_equal(play(world, 2, rates[i])->hit_count, 1);
        assert_vec3(get_bullet(world, bullet).position, 2 * 4.3 - 6, 8, 0, 1e-4);
    }
}

static void scattered_knives_never_leave_a_room(void **state) {
    (void)state;
    for (int is_mesh = 0; is_mesh < 2; is_mesh++) {
        bw_world *const world = make_world(64);
        bw_shape room = bw_shape_sphere(4);
        room.hollow = true;
        add_target_in(world, WALL, is_mesh ? bw_shape_mesh(add_box_mesh(world, v3(8, 8, 8))) : room,
                      v3(0, 0, 0));
        bw_bullet_def def = knife();
        def.bounce = (bw_bounce){.count = BW_UNLIMITED, .keep = 1, .scatter = 0.6f};
        rng random = {3};
        for (int i = 0; i < 40; i++) {
            def.radius = i % 2 == 0 ? 0 : 0.1f;
            throw_it(world, def, v3(0, 0, 0), random_vector(&random, 30));
        }
        assert_true(play(world, 5, 30)->hit_count > 40 * 15);
        bw_filter inside = bw_filter_default();
        inside.region = bw_shape_box(8, 8, 8);
        assert_int_equal(bw_bullets_find(world, &inside, NULL, NULL, 0), 40);
    }
}

static void one_that_lands_lies_down_and_rests(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_world *const world = make_world(16);
        bw_bullet_def def = knife();
        def.acceleration = v3(0, 0, -10);
        def.bounce = (bw_bounce){.count = BW_UNLIMITED, .keep = 0.5f, .friction = 0.5f};
        add_target_in(world, WALL, bw_shape_plane(v3(0, 0, 1)), v3(0, 0, 0));
        const bw_bullet_id bullet = throw_it(world, def, v3(0, 0, 3), v3(5, 0, 0));
        play(world, 6, rates[i]);
        const bw_bullet_state rested = get_bullet(world, bullet);
        assert_true(rested.landed);
        assert_near(rested.position.z, 0.1, 1e-4);
        assert_vec3(rested.heading, 1, 0, 0, 1e-5);
        assert_int_equal(play(world, 1, rates[i])->hit_count, 0);
        assert_dvec3(widen(get_bullet(world, bullet).position), widen(rested.position), 0);
    }
}

static void it_sticks_by_its_tip(void **state) {
    bw_world *const world = *state;
    bw_bullet_def def = knife();
    def.sticks = true;
    add_target_in(world, WALL, bw_shape_box(2, 2, 2), v3(6, 0, 0));
    const bw_bullet_id bullet = throw_it(world, def, v3(0, 0, 0), v3(9, 0, 0));
    play(world, 1, 60);
    assert_vec3(get_bullet(world, bullet).position, 3.9, 0, 0, 1e-4);
    assert_vec3(get_bullet(world, bullet).heading, 1, 0, 0, 1e-6);
}

/// The host has a wall at x = 5.
static void cast_at_wall(void *context, bw_host_cast *casts, uint32_t count) {
    (void)context;
    for (bw_host_cast *cast = casts; cast < casts + count; cast++) {
        cast->fraction = (5 - cast->radius - cast->from.x) / (cast->to.x - cast->from.x);
        cast->hit = cast->fraction <= 1;
        cast->point = v3(5, 0, 0);
        cast->normal = v3(-1, 0, 0);
    }
}

static void the_host_is_asked_about_its_tip(void **state) {
    bw_world *const world = *state;
    assert_ok(bw_world_set_hooks(world, &(bw_hooks){.cast = cast_at_wall}));
    add_target(world, bw_shape_host(50), v3(0, 0, 0));
    throw_it(world, knife(), v3(0, 0, 0), v3(2, 0, 0));
    assert_near(play(world, 3, 30)->hits[0].time, 3.9 / 2, 1e-4);
}

static size_t count_near(bw_world *world, bw_vec3 point) {
    bw_filter filter = bw_filter_default();
    filter.region = bw_shape_box(0.2f, 0.2f, 0.2f);
    filter.transform = turned(point, PI / 2);
    return bw_bullets_find(world, &filter, NULL, NULL, 0);
}

static void filters_and_debug_lines_see_its_length(void **state) {
    bw_world *const world = *state;
    const bw_bullet_id bullet = throw_it(world, knife(), v3(0, 0, 0), v3(0, 3, 0));
    assert_near(get_bullet(world, bullet).hitbox_length, 2, 0);
    assert_int_equal(count_near(world, v3(0, -1.19, 0)) + count_near(world, v3(0.19, 0.5, 0)), 2);
    assert_int_equal(count_near(world, v3(0, 1.21, 0)) + count_near(world, v3(0.21, 0.5, 0)), 0);

    bw_debug_line lines[256];
    const size_t count = bw_world_write_debug_lines(world, BW_DEBUG_HITBOXES, lines, 256);
    assert_in_range(count, 1, 256);
    for (size_t i = 0; i < count; i++) {
        const dvec3 point = widen(lines[i].to);
        assert_near(d3_distance(point, d3(0, fmax(fmin(point.y, 1), -1), 0)), 0.1, 1e-5);
    }
}

static void a_bad_length_is_refused(void **state) {
    bw_bullet_def def = knife();
    def.hitbox_length = -1;
    assert_null_id(bw_bullet_type_create(*state, &def));
    assert_refused(*state, BW_ERROR_ARGUMENT, "hitbox_length");
}

static void knives_come_to_rest_at_the_bottom_of_a_valley_or_a_bowl(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        bw_world *const world = make_world(32);
        bw_shape bowl = bw_shape_sphere(3);
        bowl.hollow = true;
        add_target_in(world, WALL, i % 2 == 0 ? bw_shape_mesh(add_valley_mesh(world)) : bowl,
                      v3(0, 0, i % 2 == 0 ? 0 : 3));
        bw_bullet_def def = knife();
        def.hitbox_length = 1;
        def.acceleration = v3(0, 0, -10);
        def.bounce = (bw_bounce){.count = BW_UNLIMITED, .keep = 0.5f, .friction = 0.2f};
        bw_bullet_id knives[12];
        for (size_t k = 0; k < COUNT_OF(knives); k++) {
            def.radius = k % 2 == 0 ? 0 : 0.1f;
            knives[k] = throw_it(world, def, v3(0.1 * (double)k, 0, 3), v3((double)k - 6, 0, 0));
        }
        play(world, 8, rates[i / 2]);
        for (size_t k = 0; k < COUNT_OF(knives); k++) {
            // Friction holds it in the bowl up to a slope of 0.2, which is 0.06 high.
            assert_near(get_bullet(world, knives[k]).position.z, k % 2 == 0 ? 0.03 : 0.13, 0.031);
        }
        free_world(world);
    }
}

static void one_that_is_dropped_on_its_tip_falls_over(void **state) {
    bw_bullet_def def = knife();
    def.acceleration = v3(0, 0, -10);
    def.bounce = (bw_bounce){.count = BW_UNLIMITED, .keep = 0.3f};
    add_target_in(*state, WALL, bw_shape_plane(v3(0, 0, 1)), v3(0, 0, 0));
    const bw_bullet_id bullet = throw_it(*state, def, v3(0, 0, 3), v3(0, 0, -1));
    play(*state, 3, 60);
    assert_vec3(get_bullet(*state, bullet).position, 0, 0, 0.1, 1e-4);
    assert_near(get_bullet(*state, bullet).heading.z, 0, 1e-6);
}

/// The diagonal of each wall crosses the plane of the game.
static void a_trailing_tail_catches_on_no_edge_of_a_mesh(void **state) {
    (void)state;
    bw_world *const world = make_world(256);
    add_target_in(world, WALL, bw_shape_mesh(add_box_mesh(world, v3(7, 7, 6))), v3(0, 0, 0));
    bw_bullet_def def = knife();
    def.bounce = (bw_bounce){.count = BW_UNLIMITED, .keep = 1, .scatter = 0.5f};
    const bw_bullet_type_id type = add_type(world, &def);
    bw_bullet_id knives[200];
    for (size_t i = 0; i < COUNT_OF(knives); i++) {
        knives[i] =
            shoot(world, type, v3(0, 0, 0), v3(10 * cos((double)i), 10 * sin((double)i), 0));
    }
    play(world, 5, 60);
    for (size_t i = 0; i < COUNT_OF(knives); i++) {
        const bw_vec3 place = get_bullet(world, knives[i]).position;
        assert_true(fabsf(place.x) < 3.5f && fabsf(place.y) < 3.5f && fabsf(place.z) < 1e-3f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(the_tip_hits_and_the_sides_are_thin),
        TEST_IN_WORLD(a_target_that_crosses_its_tail_is_hit),
        WORLD_TEST(it_pierces_and_grazes_once_from_tip_to_tail),
        WORLD_TEST(one_that_steers_and_is_slowed_by_a_hit_pierces_once),
        WORLD_TEST(its_tip_swings_wide_of_a_curved_path),
        TEST_IN_WORLD(a_throw_straight_up_does_not_spin_at_the_top),
        WORLD_TEST(it_bounces_as_its_mirror_image),
        WORLD_TEST(scattered_knives_never_leave_a_room),
        WORLD_TEST(one_that_lands_lies_down_and_rests),
        TEST_IN_WORLD(it_sticks_by_its_tip),
        TEST_IN_WORLD(the_host_is_asked_about_its_tip),
        TEST_IN_WORLD(filters_and_debug_lines_see_its_length),
        TEST_IN_WORLD(a_bad_length_is_refused),
        WORLD_TEST(knives_come_to_rest_at_the_bottom_of_a_valley_or_a_bowl),
        TEST_IN_WORLD(one_that_is_dropped_on_its_tip_falls_over),
        WORLD_TEST(a_trailing_tail_catches_on_no_edge_of_a_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

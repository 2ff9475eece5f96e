// Moving, disabling and removing targets, and building them of parts and meshes.
#include "support.h"

static bw_target_id add_ship(bw_world *world) {
    const bw_target_def def = bw_target_def_default();
    return add_target_from(world, &def);
}

static void assert_bounds_hold(bw_world *world, bw_target_id target, dvec3 local) {
    const bw_target_state state = get_target(world, target);
    const double distance =
        d3_distance(to_world(state.transform, local), widen(state.bounds_center));
    assert_true(distance <= (double)state.bounds_radius + 1e-4);
}

static void a_teleport_meets_nothing_and_a_move_happens_once(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_target_id target = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    shoot(world, type, v3(5, 0, 0), v3(0, 0, 0));
    assert_ok(bw_target_teleport(world, target, at(v3(10, 0, 0))));
    assert_int_equal(step(world, 0.1).hit_count, 0);
    assert_vec3(get_target(world, target).velocity, 0, 0, 0, 0);

    assert_ok(bw_target_move(world, target, at(v3(0, 0, 0))));
    assert_int_equal(step(world, 0.1).hit_count, 1);
    shoot(world, type, v3(5, 0, 0), v3(0, 0, 0));
    assert_int_equal(step(world, 0.1).hit_count, 0);
    assert_vec3(get_target(world, target).velocity, 0, 0, 0, 0);
}

static void a_target_turns_the_short_way_whatever_the_quaternions_sign(void **state) {
    bw_world *world = *state;
    const bw_target_id arm =
        add_target(world, bw_shape_capsule(v3(0, 0, 0), v3(9, 0, 0), 0.1f), v3(0, 0, 0));
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_bullet_id near = shoot(world, type, v3(5, 1, 0), v3(0, 0, 0));
    shoot(world, type, v3(5, -1, 0), v3(0, 0, 0));
    assert_ok(bw_target_move(world, arm, turned(v3(0, 0, 0), 0.4 - 2 * PI)));
    const bw_events events = step(world, 0.1);
    assert_int_equal(events.hit_count, 1);
    assert_same_id(events.hits[0].bullet, near);
}

static void disabled_and_removed_targets_are_not_hit(void **state) {
    bw_world *world = *state;
    const bw_target_id target = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    const bw_target_id removed = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    step(world, 0.1);
    shoot(world, add_plain_type(world, 0.1f), v3(0, 0, 0), v3(0, 0, 0));
    assert_ok(bw_target_set_enabled(world, target, 0));
    assert_ok(bw_target_remove(world, removed));
    assert_int_equal(step(world, 0.1).hit_count, 0);
    assert_false(get_target(world, target).enabled);
    assert_false(bw_target_is_alive(world, removed));

    bw_target_id listed[2];
    assert_int_equal(bw_targets_list(world, listed, 2), 1);
    assert_same_id(listed[0], target);
    assert_ok(bw_target_set_enabled(world, target, 1));
    assert_int_equal(step(world, 0.1).hit_count, 1);
}

static void a_batch_moves_from_strided_arrays_whole_or_not_at_all(void **state) {
    bw_world *world = *state;
    struct {
        bw_quat rotation;
        char tag[4];
        bw_vec3 position;
    } bodies[3];
    bw_target_id targets[3];
    for (uint32_t i = 0; i < 3; i++) {
        targets[i] = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
        bodies[i].position = v3(i, 7, 0);
        bodies[i].rotation = (bw_quat){0, 0, 3, 0};
    }
    assert_ok(bw_targets_move(world, targets, 3, &bodies[0].position, sizeof bodies[0],
                              &bodies[0].rotation, sizeof bodies[0]));
    assert_vec3(get_target(world, targets[2]).transform.position, 2, 7, 0, 0);

    bw_vec3 packed[] = {{1, 1, 1}, {2, 2, 2}, {3, 3, 3}};
    assert_ok(bw_targets_move(world, targets, 3, packed, 0, NULL, 0));
    assert_vec3(get_target(world, targets[1]).transform.position, 2, 2, 2, 0);
    assert_near(get_target(world, targets[1]).transform.rotation.z, 1, 1e-6);

    packed[0].x = 9.0f;
    packed[2].x = NAN;
    assert_int_equal(bw_targets_move(world, targets, 3, packed, 0, NULL, 0), BW_ERROR_ARGUMENT);
    packed[2].x = 0.0f;
    assert_ok(bw_target_remove(world, targets[2]));
    assert_int_equal(bw_targets_move(world, targets, 3, packed, 0, NULL, 0), BW_ERROR_STALE_ID);
    assert_vec3(get_target(world, targets[0]).transform.position, 1, 1, 1, 0);
}

static void each_part_takes_its_own_damage_and_breaks_alone(void **state) {
    bw_world *world = *state;
    const bw_target_id ship = add_ship(world);
    const bw_part_id hull = add_part(world, ship, bw_shape_box(2, 2, 2), v3(0, 0, 0));
    bw_part_def def = bw_part_def_default();
    def.shape = bw_shape_box(1, 2, 2);
    def.transform = at(v3(-3, 0, 0));
    def.health = 2.0f;
    def.user_data = 42;
    const bw_part_id armour = bw_part_create(world, ship, &def);
    const bw_bullet_type_id type = add_plain_type(world, 0);
    for (int i = 0; i < 3; i++) {
        shoot(world, type, v3(-5 - i, 0, 0), v3(10, 0, 0));
    }

    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 3);
    assert_same_id(events.hits[0].part, armour);
    assert_int_equal(events.hits[0].part_user_data, 42);
    assert_same_id(events.hits[2].part, hull);
    assert_int_equal(events.break_count, 1);
    assert_same_id(events.breaks[0].part, armour);
    assert_int_equal(events.breaks[0].part_user_data, 42);
    assert_near(get_part(world, armour).damage, 2, 0);
    assert_near(get_part(world, hull).damage, 1, 0);
    assert_near(get_target(world, ship).damage, 3, 0);

    assert_ok(bw_part_set_health(world, armour, 5));
    shoot(world, type, v3(-5, 0, 0), v3(10, 0, 0));
    step(world, 1.0);
    assert_near(get_part(world, armour).health, 4, 0);
}

static void hits_on_parts_wear_down_the_whole_target(void **state) {
    bw_world *world = *state;
    const bw_target_id ship = add_ship(world);
    assert_ok(bw_target_set_health(world, ship, 1));
    add_part(world, ship, bw_shape_sphere(1), v3(0, 0, 0));
    const bw_bullet_type_id type = add_plain_type(world, 0);
    shoot(world, type, v3(-5, 0, 0), v3(10, 0, 0));
    shoot(world, type, v3(-6, 0, 0), v3(10, 0, 0));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 1);
    assert_int_equal(events.break_count, 1);
    assert_null_id(events.breaks[0].part);
}

static void parts_are_listed_oldest_first_and_end_with_their_target(void **state) {
    bw_world *world = *state;
    const bw_target_id ship = add_ship(world);
    bw_part_id parts[4];
    for (uint32_t i = 0; i < 3; i++) {
        parts[i] = add_part(world, ship, bw_shape_sphere(1), v3(0, 5 * i, 0));
    }
    assert_ok(bw_part_remove(world, parts[1]));
    parts[3] = add_part(world, ship, bw_shape_sphere(1), v3(0, 15, 0));
    shoot(world, add_plain_type(world, 0), v3(-5, 5, 0), v3(10, 0, 0));
    assert_int_equal(step(world, 1.0).hit_count, 0);

    bw_part_id listed[3];
    assert_int_equal(bw_target_parts(world, ship, listed, 3), 3);
    assert_same_id(listed[0], parts[0]);
    assert_same_id(listed[1], parts[2]);
    assert_same_id(listed[2], parts[3]);
    assert_int_equal(get_target(world, ship).part_count, 3);
    assert_same_id(get_part(world, parts[3]).target, ship);

    assert_true(bw_part_is_alive(world, parts[0]));
    assert_false(bw_part_is_alive(world, parts[1]));
    assert_false(bw_part_is_alive(NULL, parts[0]));
    assert_ok(bw_target_remove(world, ship));
    assert_int_equal(bw_world_stats(world).parts, 0);
    assert_false(bw_part_is_alive(world, parts[0]));
    assert_int_equal(bw_part_remove(world, parts[0]), BW_ERROR_STALE_ID);
}

static void a_moving_part_meets_the_bullets_on_its_way(void **state) {
    bw_world *world = *state;
    const bw_part_id part = add_part(world, add_ship(world), bw_shape_sphere(1), v3(40, 0, 0));
    step(world, 1.0);
    shoot(world, add_plain_type(world, 0), v3(29, 0, 0), v3(0, 0, 0));
    assert_ok(bw_part_move(world, part, at(v3(0, 0, 0))));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 1);
    assert_near(events.hits[0].time, 0.25, 1e-5);
}

static void the_bounds_hold_every_part_however_the_ship_grows_and_turns(void **state) {
    bw_world *world = *state;
    rng random = {3};
    const bw_target_id ship = add_ship(world);
    bw_part_id parts[12];
    for (uint32_t count = 1; count <= COUNT_OF(parts); count++) {
        parts[count - 1] =
            add_part(world, ship, bw_shape_box(2, 4, 6), random_point(&random, 10.0 * count));
        const bw_part_id moved = parts[random_below(&random, count)];
        assert_ok(bw_part_move(world, moved, random_transform(&random, 10.0 * count)));
        assert_ok(bw_target_move(world, ship, random_transform(&random, 20)));
        for (uint32_t i = 0; i < count * 8; i++) {
            const dvec3 corner = d3(i & 1u ? 1 : -1, i & 2u ? 2 : -2, i & 4u ? 3 : -3);
            assert_bounds_hold(world, ship,
                               to_world(get_part(world, parts[i / 8]).transform, corner));
        }
        step(world, 0.1);
    }
}

static void a_far_module_of_a_spinning_ship_hits_along_its_arc(void **state) {
    bw_world *world = *state;
    const bw_target_id ship = add_ship(world);
    step(world, 0.1);
    add_part(world, ship, bw_shape_sphere(2), v3(100, 0, 0));
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_bullet_id on_arc = shoot(world, type, v3(70.71, 70.71, 0), v3(0, 0, 0));
    shoot(world, type, v3(50, 50, 0), v3(0, 0, 0));
    assert_ok(bw_target_move(world, ship, turned(v3(0, 0, 0), PI / 2)));
    const bw_events events = step(world, 0.1);
    assert_int_equal(events.hit_count, 1);
    assert_same_id(events.hits[0].bullet, on_arc);
}

static void a_mesh_is_shared_two_sided_and_skips_empty_triangles(void **state) {
    bw_world *world = *state;
    const float vertices[6][4] = {{0, -1, -1, NAN}, {0, 1, -1, NAN}, {0, 0, 2, NAN},
                                  {-1, 0, 0, NAN},  {-2, 0, 0, NAN}, {-3, 0, 0, NAN}};
    bw_mesh_def def = bw_mesh_def_default();
    def.positions = vertices[0];
    def.stride = sizeof vertices[0];
    def.vertex_count = 6;
    def.triangle_count = 2;
    const uint32_t before = bw_world_stats(world).definition_bytes;
    const bw_mesh_id mesh = bw_mesh_create(world, &def);
    add_target(world, bw_shape_mesh(mesh), v3(0, 0, 0));
    add_target(world, bw_shape_mesh(mesh), v3(0, 10, 0));
    assert_in_range(bw_world_stats(world).definition_bytes - before, 1, bw_mesh_memory_size(2));

    const bw_bullet_type_id type = add_plain_type(world, 0.5f);
    shoot(world, type, v3(-5, 0, 0), v3(10, 0, 0));
    shoot(world, type, v3(6, 10, 0), v3(-10, 0, 0));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 2);
    assert_near(events.hits[0].time, 0.45, 1e-5);
    assert_vec3(events.hits[0].normal, -1, 0, 0, 1e-5);
    assert_vec3(events.hits[1].point, 0, 10, 0, 1e-5);
    assert_vec3(events.hits[1].normal, 1, 0, 0, 1e-5);
}

static void no_ray_slips_between_the_triangles_of_a_mesh(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_mesh(add_box_mesh(world, v3(2, 2, 2))), v3(0, 0, 0));
    const bw_bullet_type_id type = add_plain_type(world, 0);
    rng random = {5};
    for (uint32_t i = 0; i < 900; i++) {
        const double along = i % 10 == 0 ? 1.0 : random_between(&random, -1, 1);
        const dvec3 seams[] = {d3(1, along, along), d3(along, -1, along), d3(1, 1, along)};
        const bw_vec3 from = random_point(&random, 0.9);
        shoot(world, type, from, narrow(d3_scale(d3_sub(seams[i % 3], widen(from)), 2)));
    }
    step(world, 1.0);
    assert_int_equal(bw_world_stats(world).bullets, 0);
}

// Returns how many of `count` bullets that start inside a target of this health hit it.
static uint32_t wear_down(bw_world *world, float health, float damage, uint32_t count,
                          float *left) {
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(1);
    def.health = health;
    const bw_target_id target = add_target_from(world, &def);
    bw_bullet_def bullet = bw_bullet_def_default();
    bullet.damage = damage;
    bullet.lifetime = 0.5;
    const bw_layer ring = bw_layer_ring(count, 0.0, 0.0);
    fire(world, add_pattern(world, add_type(world, &bullet), &ring, 1));
    const uint32_t hits = step(world, 1.0).hit_count;
    *left = get_target(world, target).health;
    assert_ok(bw_target_remove(world, target));
    return hits;
}

static void rounding_neither_loses_small_hits_nor_asks_for_one_more(void **state) {
    bw_world *world = *state;
    float left = 0;
    assert_int_equal(wear_down(world, 1e6f, 0.01f, 1000, &left), 1000);
    assert_near(left, 1e6 - 10, 0);
    for (uint32_t tenths = 1; tenths < 10; tenths++) {
        assert_int_equal(wear_down(world, (float)(10 * tenths), (float)tenths / 10, 200, &left),
                         100);
        assert_near(left, 0, 0);
    }
}

static void many_huge_targets_among_small_ones_lose_no_hit(void **state) {
    (void)state;
    enum { SMALL = 200, HUGE_ONES = 20 };
    bw_world *world = make_world(512);
    const bw_bullet_type_id type = add_plain_type(world, 0);
    for (uint32_t i = 0; i < SMALL + HUGE_ONES; i++) {
        const double radius = i < SMALL ? 0.125 : 64;
        const double y = i < SMALL ? -(double)i : 256.0 * (i - SMALL + 1);
        add_target(world, bw_shape_sphere((float)radius), v3(0, y, 0));
        shoot(world, type, v3(radius + 0.25, y, 0), v3(-1, 0, 0));
        shoot(world, type, v3(radius + 0.25, y, 0), v3(1, 0, 0));
    }
    assert_int_equal(play(world, 0.5, 30)->hit_count, SMALL + HUGE_ONES);
}

static void a_plane_and_a_host_shape_take_no_parts(void **state) {
    (void)state;
    bw_world *world = make_world(8);
    const bw_shape shapes[] = {bw_shape_plane(v3(0, 0, 1)), bw_shape_host(1)};
    bw_part_def def = bw_part_def_default();
    def.shape = bw_shape_sphere(1);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        assert_null_id(bw_part_create(world, add_target(world, shapes[i], v3(0, 0, 0)), &def));
        assert_refused(world, BW_ERROR_ARGUMENT, "no parts");
    }
    assert_int_equal(bw_world_stats(world).parts, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(a_teleport_meets_nothing_and_a_move_happens_once),
        TEST_IN_WORLD(a_target_turns_the_short_way_whatever_the_quaternions_sign),
        TEST_IN_WORLD(disabled_and_removed_targets_are_not_hit),
        TEST_IN_WORLD(a_batch_moves_from_strided_arrays_whole_or_not_at_all),
        TEST_IN_WORLD(each_part_takes_its_own_damage_and_breaks_alone),
        TEST_IN_WORLD(hits_on_parts_wear_down_the_whole_target),
        TEST_IN_WORLD(parts_are_listed_oldest_first_and_end_with_their_target),
        TEST_IN_WORLD(a_moving_part_meets_the_bullets_on_its_way),
        TEST_IN_WORLD(the_bounds_hold_every_part_however_the_ship_grows_and_turns),
        TEST_IN_WORLD(a_far_module_of_a_spinning_ship_hits_along_its_arc),
        TEST_IN_WORLD(a_mesh_is_shared_two_sided_and_skips_empty_triangles),
        TEST_IN_WORLD(no_ray_slips_between_the_triangles_of_a_mesh),
        TEST_IN_WORLD(rounding_neither_loses_small_hits_nor_asks_for_one_more),
        WORLD_TEST(many_huge_targets_among_small_ones_lose_no_hit),
        WORLD_TEST(a_plane_and_a_host_shape_take_no_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

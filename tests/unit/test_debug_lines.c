// Debug lines lie on what they show.
#include "emitting.h"
#include "support.h"

#include <string.h>

static bw_debug_line lines[1024];

static size_t draw(bw_world *world, uint32_t kinds) {
    const size_t count = bw_world_write_debug_lines(world, kinds, lines, COUNT_OF(lines));
    assert_in_range(count, 0, COUNT_OF(lines));
    for (size_t k = 0; k < count; k++) {
        assert_true((lines[k].kind & kinds) != 0);
    }
    return count;
}

static void a_box_is_its_twelve_edges_inside_its_bounding_sphere(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_target_id box = add_target(world, bw_shape_box(4, 6, 12), v3(0, 0, 0));
    const bw_transform pose = turned(v3(5, 6, 7), 0.7);
    assert_ok(bw_target_teleport(world, box, pose));
    assert_int_equal(draw(world, BW_DEBUG_SHAPES), 12);
    double length = 0;
    for (size_t k = 0; k < 12; k++) {
        const dvec3 corner = to_local(pose, widen(lines[k].from));
        assert_dvec3(d3(fabs(corner.x), fabs(corner.y), fabs(corner.z)), d3(2, 3, 6), 1e-5);
        length += d3_distance(widen(lines[k].from), widen(lines[k].to));
    }
    assert_near(length, 4 * (4 + 6 + 12), 1e-4);

    const size_t count = draw(world, BW_DEBUG_BOUNDS);
    assert_true(count > 0);
    for (size_t k = 0; k < count; k++) {
        assert_near(d3_distance(widen(lines[k].to), d3(5, 6, 7)), 7, 1e-2);
    }
}

static void a_capsule_part_a_plane_and_a_mesh_are_drawn_on_their_surfaces(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_target_def hull = bw_target_def_default();
    const bw_target_id ship = add_target_from(world, &hull);
    add_part(world, ship, bw_shape_capsule(v3(0, 0, 0), v3(0, 3, 0), 0.5f), v3(2, 0, 0));
    size_t count = draw(world, BW_DEBUG_SHAPES);
    assert_true(count > 0);
    for (size_t k = 0; k < count; k++) {
        const dvec3 point = widen(lines[k].from);
        assert_near(d3_distance(point, d3(2, fmin(fmax(point.y, 0), 3), 0)), 0.5, 1e-5);
    }
    assert_ok(bw_target_remove(world, ship));

    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    bw_mesh_def mesh = bw_mesh_def_default();
    mesh.positions = corners;
    mesh.vertex_count = 3;
    mesh.triangle_count = 1;
    add_target(world, bw_shape_mesh(bw_mesh_create(world, &mesh)), v3(0, 0, 4));
    assert_int_equal(draw(world, BW_DEBUG_SHAPES), 3);
    add_target(world, bw_shape_plane(v3(0, 0, 1)), v3(0, 0, 4));
    count = draw(world, BW_DEBUG_SHAPES);
    assert_true(count > 3);
    for (size_t k = 0; k < count; k++) {
        assert_near(lines[k].from.z, 4, 1e-5);
    }
}

static void only_bullets_near_a_target_show_their_paths(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    const bw_bullet_type_id type = add_plain_type(world, 0.01f);
    shoot(world, type, v3(-5, 0.9, 0.9), v3(10, 0, 0));
    shoot(world, type, v3(-5, 30, 0), v3(10, 0, 0));
    step(world, 1);
    assert_int_equal(draw(world, BW_DEBUG_CANDIDATES), 1);
    assert_vec3(lines[0].from, -5, 0.9, 0.9, 1e-5);
    assert_vec3(lines[0].to, 5, 0.9, 0.9, 1e-5);

    shoot(world, type, v3(0, 0, 5), v3(0, 0, -10));
    step(world, 1);
    assert_int_equal(draw(world, BW_DEBUG_NORMALS), 1);
    assert_vec3(lines[0].from, 0, 0, 1, 1e-5);
    assert_dvec3(d3_unit(d3_sub(widen(lines[0].to), d3(0, 0, 1))), d3(0, 0, 1), 1e-5);
}

static void beams_and_emitters_are_drawn_and_a_small_buffer_is_respected(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_emitter_def def = gun(world, 1, 1);
    const bw_beam_def laser = bw_beam_def_default();
    bw_fire_def from = bw_fire_def_default();
    from.transform = bw_transform_at(0, 2, 0);
    start_from(world, &def, &from);
    assert_id(bw_beam_fire(world, &laser, &from));
    const uint64_t hash = bw_world_hash(world);
    assert_int_equal(draw(world, BW_DEBUG_BEAMS), 1);
    assert_vec3(lines[0].to, 100, 2, 0, 1e-4);
    assert_int_equal(draw(world, BW_DEBUG_EMITTERS), 2);
    assert_vec3(lines[0].from, 0, 2, 0, 0);

    memset(lines, 0, sizeof lines);
    assert_int_equal(bw_world_write_debug_lines(world, BW_DEBUG_ALL, lines, 2), 3);
    assert_int_equal(lines[2].kind, 0);
    assert_int_equal(bw_world_write_debug_lines(world, BW_DEBUG_ALL, NULL, 0), 3);
    assert_int_equal(bw_world_write_debug_lines(world, BW_DEBUG_ALL, NULL, 1), 0);
    assert_refused(world, BW_ERROR_ARGUMENT, "lines");
    assert_int_equal(bw_world_hash(world), hash);
}

static void a_graze_ring_a_host_sphere_and_the_worlds_bounds_are_drawn(void **state) {
    (void)state;
    bw_world_def def = world_def(64);
    def.has_bounds = 1;
    def.bounds_min = v3(-10, -20, -30);
    def.bounds_max = v3(10, 20, 30);
    bw_world *world = make_world_from(&def);
    assert_int_equal(draw(world, BW_DEBUG_BOUNDS), 12);
    for (size_t k = 0; k < 12; k++) {
        const dvec3 corner = widen(lines[k].to);
        assert_dvec3(d3(fabs(corner.x), fabs(corner.y), fabs(corner.z)), d3(10, 20, 30), 0);
    }

    bw_target_def player = bw_target_def_default();
    player.shape = bw_shape_sphere(1);
    player.graze_radius = 3.0f;
    add_target_from(world, &player);
    size_t on_ring = 0;
    const size_t count = draw(world, BW_DEBUG_BOUNDS);
    for (size_t k = 0; k < count; k++) {
        on_ring += fabs(d3_distance(widen(lines[k].to), d3(0, 0, 0)) - 3) < 1e-4;
    }
    assert_true(on_ring > 0);
    assert_int_equal(2 * on_ring + 12, count);

    world = make_world(64);
    add_target(world, bw_shape_host(2), v3(1, 1, 1));
    assert_int_equal(draw(world, BW_DEBUG_SHAPES), on_ring);
    for (size_t k = 0; k < on_ring; k++) {
        assert_near(d3_distance(widen(lines[k].to), d3(1, 1, 1)), 2, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_box_is_its_twelve_edges_inside_its_bounding_sphere),
        WORLD_TEST(a_capsule_part_a_plane_and_a_mesh_are_drawn_on_their_surfaces),
        WORLD_TEST(only_bullets_near_a_target_show_their_paths),
        WORLD_TEST(beams_and_emitters_are_drawn_and_a_small_buffer_is_respected),
        WORLD_TEST(a_graze_ring_a_host_sphere_and_the_worlds_bounds_are_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

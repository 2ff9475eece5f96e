// Bullets that bounce for ever in a closed room of triangles never get out.
#include "support.h"

// The room is a cube whose faces are cut into CELLS by CELLS squares and blown up into a lumpy
// ball, so that it has both ridges and valleys.
enum { CELLS = 6, TRIANGLES = 6 * CELLS * CELLS * 2 };

static const double nearest_corner = 17;
static const double farthest_corner = 23;

// The same point, bit for bit, from whichever face it is reached.
static bw_vec3 corner(uint32_t face, uint32_t u, uint32_t v) {
    uint32_t cell[3];
    cell[face % 3] = face < 3 ? 0 : CELLS;
    cell[(face + 1) % 3] = u;
    cell[(face + 2) % 3] = v;
    rng random = {cell[0] + 16 * cell[1] + 256 * cell[2]};
    const dvec3 way = d3(cell[0] - CELLS / 2.0, cell[1] - CELLS / 2.0, cell[2] - CELLS / 2.0);
    return narrow(d3_scale(d3_unit(way), random_between(&random, nearest_corner, farthest_corner)));
}

static bw_mesh_id add_room(bw_world *world) {
    static bw_vec3 corners[3 * TRIANGLES];
    static const uint32_t square[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (uint32_t i = 0; i < COUNT_OF(corners); i++) {
        const uint32_t cell = i / 6;
        corners[i] = corner(cell / (CELLS * CELLS), cell % CELLS + square[i % 6][0],
                            cell / CELLS % CELLS + square[i % 6][1]);
    }
    const bw_mesh_def def = {
        .positions = &corners[0].x, .vertex_count = 3 * TRIANGLES, .triangle_count = TRIANGLES};
    return bw_mesh_create(world, &def);
}

static bw_bullet_def ball(float radius) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = radius;
    def.lifetime = BW_FOREVER;
    def.hurts = 0;
    def.stopped_by = BW_GROUP_ALL;
    def.bounce.count = BW_UNLIMITED;
    return def;
}

// One in eight is aimed exactly at a corner of the room.
static void fill_room(bw_world *world, const bw_bullet_def defs[2], uint32_t count, dvec3 centre,
                      double speed) {
    const bw_bullet_type_id types[] = {add_type(world, &defs[0]), add_type(world, &defs[1])};
    rng random = {count};
    for (uint32_t i = 0; i < count; i++) {
        const dvec3 from = widen(random_point(&random, 8));
        dvec3 way = widen(random_vector(&random, 1));
        if (i % 16 < 2) {
            const bw_vec3 aim = corner(i / 16 % 6, i / 96 % CELLS, i / 576 % CELLS);
            way = d3_unit(d3_sub(widen(aim), from));
        }
        shoot(world, types[i % 2], narrow(d3_add(centre, from)), narrow(d3_scale(way, speed)));
    }
}

// A bullet that got out would fly or fall far from the room.
static void assert_all_inside(bw_world *world, uint32_t count, bw_vec3 centre) {
    bw_filter room = bw_filter_default();
    room.region = bw_shape_sphere((float)farthest_corner);
    room.transform.position = centre;
    assert_int_equal(bw_bullets_find(world, &room, NULL, NULL, 0), count);
}

static void a_hundred_thousand_stay_inside_for_a_thousand_steps(void **state) {
    (void)state;
    const uint32_t count = SIZED(100000, 1500);
    bw_world_def def = world_def(count);
    def.max_hit_events = count;
    bw_world *world = make_world_from(&def);
    add_target(world, bw_shape_mesh(add_room(world)), v3(0, 0, 0));
    const bw_bullet_def defs[] = {ball(0), ball(0.2f)};
    fill_room(world, defs, count, d3(0, 0, 0), 8);
    assert_true(play(world, 1000.0 / 60, 60)->hit_count > 3 * count);
    assert_all_inside(world, count, v3(0, 0, 0));
}

static void fast_scattered_bullets_stay_inside_far_from_the_origin(void **state) {
    bw_world *world = *state;
    const bw_vec3 centre = v3(10000, -10000, 10000);
    add_target(world, bw_shape_mesh(add_room(world)), centre);
    bw_bullet_def defs[] = {ball(0), ball(0.2f)};
    defs[0].bounce.scatter = 1.0f;
    defs[1].bounce.scatter = 1.0f;
    fill_room(world, defs, SIZED(400, 40), widen(centre), 3000);
    play(world, 2.0, 60);
    assert_all_inside(world, SIZED(400, 40), centre);
}

static void grenades_stay_inside_and_fall_silent(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_mesh(add_room(world)), v3(0, 0, 0));
    bw_bullet_def defs[] = {ball(0), ball(0.3f)};
    for (size_t i = 0; i < 2; i++) {
        defs[i].acceleration = v3(0, 0, -20);
        defs[i].bounce.keep = 0.5f;
        defs[i].bounce.friction = 0.3f;
    }
    fill_room(world, defs, SIZED(200, 20), d3(0, 0, 0), 15);
    play(world, 20.0, 60);
    assert_int_equal(play(world, 2.0, 60)->hit_count, 0);
    assert_all_inside(world, SIZED(200, 20), v3(0, 0, 0));
}

static void bullets_stay_inside_a_room_that_moves_and_turns(void **state) {
    bw_world *world = *state;
    const bw_target_id room = add_target(world, bw_shape_mesh(add_room(world)), v3(0, 0, 0));
    const bw_bullet_def defs[] = {ball(0), ball(0.2f)};
    fill_room(world, defs, SIZED(1000, 100), d3(0, 0, 0), 30);
    bw_transform pose = at(v3(0, 0, 0));
    for (uint32_t i = 1; i <= 400; i++) {
        pose = turned(v3(0.1 * i, 5 * sin(0.03 * i), 0), 0.02 * i);
        assert_ok(bw_target_move(world, room, pose));
        step(world, 1.0 / 60);
    }
    assert_all_inside(world, SIZED(1000, 100), pose.position);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_hundred_thousand_stay_inside_for_a_thousand_steps),
        TEST_IN_WORLD(fast_scattered_bullets_stay_inside_far_from_the_origin),
        TEST_IN_WORLD(grenades_stay_inside_and_fall_silent),
        TEST_IN_WORLD(bullets_stay_inside_a_room_that_moves_and_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

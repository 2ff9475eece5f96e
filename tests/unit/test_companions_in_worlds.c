// Where trails and crowds meet a world: trails behind bullets, and agents as targets.
#include "companions.h"
#include "support.h"

#include <string.h>

#define TOLERANCE 1e-4

static bw_bullet_type_id add_trailed_type(bw_world *world, uint32_t style, double lifetime) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.0f;
    def.trail = style;
    def.lifetime = lifetime;
    return add_type(world, &def);
}

/// One frame of a host. Returns the number of points in the mesh.
static uint32_t frame(bw_world *world, bw_trails *trails, double dt, const bw_trail_mesh *mesh) {
    step(world, dt);
    assert_ok(bw_trails_follow(trails, world));
    return update_trails(trails, dt, mesh);
}

static void a_trail_follows_its_bullet_to_the_wall_and_fades(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    bw_trails *trails = make_trails(4, 1.0f, 3.0f);
    const bw_trail_mesh mesh = make_mesh(64);
    add_target(world, bw_shape_plane(v3(-1, 0, 0)), v3(3.5, 0, 0));
    shoot(world, add_trailed_type(world, 1, 9), v3(0, 0, 0), v3(2, 0, 0));
    shoot(world, add_plain_type(world, 0.1f), v3(0, 5, 0), v3(0, 1, 0));
    assert_ok(bw_trails_follow(trails, world));
    assert_int_equal(bw_trails_stats(trails).trails, 1);

    assert_int_equal(frame(world, trails, 1.0, &mesh), 3);
    assert_vec3(mesh_point(&mesh, 0), 0, 0, 0, TOLERANCE);
    assert_vec3(mesh_point(&mesh, 2), 2, 0, 0, TOLERANCE);
    assert_int_equal(frame(world, trails, 1.0, &mesh), 5);
    assert_vec3(mesh_point(&mesh, 4), 3.5, 0, 0, 1e-3);

    assert_int_equal(frame(world, trails, 2.9, &mesh), 2);
    assert_int_equal(frame(world, trails, 0.2, &mesh), 0);
    assert_int_equal(bw_trails_stats(trails).trails, 0);
}

static void a_trail_reaches_back_to_the_muzzle(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    bw_trails *trails = make_trails(4, 1.0f, 3.0f);
    const bw_trail_mesh mesh = make_mesh(64);
    shoot(world, add_trailed_type(world, 1, 9), v3(1, 2, 0), v3(0, 30, 0));
    assert_int_equal(frame(world, trails, 0.1, &mesh), 4);
    assert_vec3(mesh_point(&mesh, 0), 1, 2, 0, TOLERANCE);
    assert_vec3(mesh_point(&mesh, 3), 1, 5, 0, TOLERANCE);
}

static void a_trail_breaks_where_its_bullet_wraps(void **state) {
    (void)state;
    bw_world_def box = bw_world_def_default();
    box.max_bullets = 16;
    box.has_bounds = true;
    box.bounds_min = v3(-5, -5, -5);
    box.bounds_max = v3(5, 5, 5);
    bw_world *world = make_world_from(&box);
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.edges.wrap = BW_SIDES_X;
    bw_bullet_def def = bw_bullet_def_default();
    def.trail = 1;
    def.lifetime = 6.75;
    def.traits = &traits;
    shoot(world, add_type(world, &def), v3(2, 0, 0), v3(2, 0, 0));
    bw_trails *trails = make_trails(4, 100.0f, 100.0f);
    const bw_trail_mesh mesh = make_mesh(64);
    frame(world, trails, 1.0, &mesh);

    // One ribbon runs out over the side, and another comes in.
    assert_int_equal(frame(world, trails, 1.0, &mesh), 4);
    assert_int_equal(bw_trails_stats(trails).trails, 2);
    const double ends[] = {2, 6, -6, -4};
    for (uint32_t i = 0; i < 4; i++) {
        assert_vec3(mesh_point(&mesh, i), ends[i], 0, 0, TOLERANCE);
    }
    // It dies just after its second wrap.
    frame(world, trails, 4.0, &mesh);
    assert_int_equal(frame(world, trails, 1.0, &mesh), 4);
    assert_vec3(mesh_point(&mesh, 3), 5.5, 0, 0, TOLERANCE);
}

static void a_reused_slot_starts_a_trail_of_its_own(void **state) {
    (void)state;
    bw_world *world = make_world(1);
    bw_trails *trails = make_trails(4, 9.0f, 9.0f);
    const bw_trail_mesh mesh = make_mesh(64);
    const bw_bullet_type_id type = add_trailed_type(world, 1, 9);
    const bw_bullet_id first = shoot(world, type, v3(0, 0, 0), v3(1, 0, 0));
    frame(world, trails, 1.0, &mesh);
    assert_ok(bw_bullet_kill(world, first));
    assert_int_equal(shoot(world, type, v3(0, 50, 0), v3(1, 0, 0)).index, first.index);

    assert_int_equal(frame(world, trails, 1.0, &mesh), 4);
    assert_vec3(mesh_point(&mesh, 1), 1, 0, 0, TOLERANCE);
    assert_vec3(mesh_point(&mesh, 2), 0, 50, 0, TOLERANCE);
    assert_vec3(mesh_point(&mesh, 3), 1, 50, 0, TOLERANCE);
}

static void bullets_without_room_or_style_are_counted_and_the_hash_stays(void **state) {
    (void)state;
    bw_world *worlds[2] = {make_world(64), make_world(64)};
    const bw_layer ring = bw_layer_ring(5, 0.0, 1.0);
    for (int i = 0; i < 2; i++) {
        fire(worlds[i], add_pattern(worlds[i], add_trailed_type(worlds[i], 1, 9), &ring, 1));
        shoot(worlds[i], add_trailed_type(worlds[i], 65, 9), v3(0, 0, 0), v3(0, 0, 1));
    }
    bw_trails *trails = make_trails(3, 1.0f, 1.0f);
    for (int i = 0; i < 5; i++) {
        frame(worlds[0], trails, 0.1, NULL);
        step(worlds[1], 0.1);
    }
    assert_int_equal(bw_trails_stats(trails).trails, 3);
    assert_int_equal(bw_trails_stats(trails).refused, 3);
    assert_int_equal(bw_world_hash(worlds[0]), bw_world_hash(worlds[1]));

    assert_ok(bw_world_step_begin(worlds[0], 0.1));
    assert_int_equal(bw_trails_follow(trails, worlds[0]), BW_ERROR_STATE);
    assert_ok(bw_world_step_end(worlds[0]));
    assert_int_equal(bw_trails_follow(trails, NULL), BW_ERROR_ARGUMENT);
}

static bw_target_def ball(void) {
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(0.1f);
    return def;
}

static void an_agent_is_hit_on_its_way_but_not_in_a_jump(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    const bw_crowd_def def = bw_crowd_def_default();
    bw_crowd *crowd = make_crowd_from(&def);
    const bw_target_def body = ball();
    bw_agent_def walker_def = bw_agent_def_default();
    walker_def.user_data = 77;
    const bw_agent_id walker = bw_agent_create(crowd, &walker_def);
    assert_ok(bw_agent_set_goal(crowd, walker, v3(0, 1, 0)));
    const bw_agent_id jumper = add_agent(crowd, v3(5, 0, 0), v3(5, 3, 0));
    assert_ok(bw_crowd_sync_targets(crowd, world, &body));

    const bw_bullet_type_id mine = add_plain_type(world, 0.1f);
    shoot(world, mine, v3(0, 0.5, 0), v3(0, 0, 0));
    shoot(world, mine, v3(5, 0.5, 0), v3(0, 0, 0));
    assert_ok(bw_crowd_update(crowd, 0.5));
    assert_ok(bw_crowd_sync_targets(crowd, world, &body));
    const bw_events events = step(world, 0.5);
    assert_int_equal(events.hit_count, 1);
    assert_int_equal(events.hits[0].target_user_data, 77);
    assert_vec3(events.hits[0].point, 0, 0.4, 0, 1e-3);
    assert_vec3(get_target(world, get_agent(crowd, jumper).target).transform.position, 5, 3, 0, 0);

    // A turn about Z by the angle a is the quaternion (0, 0, sin(a / 2), cos(a / 2)).
    const bw_agent_state agent = get_agent(crowd, walker);
    const bw_quat turn = get_target(world, agent.target).transform.rotation;
    assert_near(2 * turn.z * turn.w, agent.heading.y, TOLERANCE);

    assert_ok(bw_agent_remove(crowd, walker));
    assert_ok(bw_crowd_sync_targets(crowd, world, &body));
    assert_false(bw_target_is_alive(world, agent.target));
    assert_int_equal(bw_world_stats(world).targets, 1);
}

static void agents_that_find_no_target_get_one_when_there_is_room(void **state) {
    (void)state;
    bw_world_def small = world_def(16);
    small.max_targets = 2;
    bw_world *world = make_world_from(&small);
    const bw_crowd_def def = bw_crowd_def_default();
    bw_crowd *crowd = make_crowd_from(&def);
    const bw_target_def body = ball();
    bw_agent_id agents[3];
    for (int i = 0; i < 3; i++) {
        agents[i] = add_agent(crowd, v3(i, 0, 0), v3(i, 0, 0));
    }
    assert_int_equal(bw_crowd_sync_targets(crowd, world, &body), BW_ERROR_CAPACITY);
    assert_error(bw_crowd_last_error(crowd), BW_ERROR_CAPACITY, "max_targets");
    assert_null_id(get_agent(crowd, agents[2]).target);

    assert_ok(bw_agent_remove(crowd, agents[0]));
    assert_ok(bw_crowd_sync_targets(crowd, world, &body));
    const bw_target_id target = get_agent(crowd, agents[2]).target;
    assert_vec3(get_target(world, target).transform.position, 2, 0, 0, 0);
}

static int free_everything(void **state) {
    return free_worlds(state) + free_companions(state);
}

#define BOTH_TEST(test) cmocka_unit_test_teardown(test, free_everything)

static void every_target_of_a_large_crowd_follows_its_agent(void **state) {
    (void)state;
    enum { AGENTS = 150 };
    bw_world *world = make_world(16);
    const bw_crowd_def def = bw_crowd_def_default();
    bw_crowd *crowd = make_crowd_from(&def);
    const bw_target_def body = ball();
    bw_agent_id agents[AGENTS];
    for (uint32_t i = 0; i < AGENTS; i++) {
        agents[i] = add_agent(crowd, v3(i, 0, 0), v3(i, 0.5, 0));
    }
    assert_ok(bw_crowd_sync_targets(crowd, world, &body));
    assert_ok(bw_crowd_update(crowd, 0.25));
    assert_ok(bw_crowd_sync_targets(crowd, world, &body));
    step(world, 0.25);
    for (uint32_t i = 0; i < AGENTS; i++) {
        const bw_target_state target = get_target(world, get_agent(crowd, agents[i]).target);
        assert_vec3(target.transform.position, i, 0.5 * (1 - exp(-1.0)), 0, 1e-5);
    }
}

static void trails_stay_with_their_bullets_across_a_rollback(void **state) {
    (void)state;
    static unsigned char checkpoint[1 << 16];
    bw_world *world = make_world(16);
    bw_trails *trails = make_trails(4, 1.0f, 9.0f);
    const bw_trail_mesh mesh = make_mesh(64);
    shoot(world, add_trailed_type(world, 1, 99), v3(0, 0, 0), v3(2.5, 0, 0));
    frame(world, trails, 1.0, &mesh);
    const size_t size = bw_world_checkpoint(world, checkpoint, sizeof checkpoint);
    frame(world, trails, 1.0, &mesh);

    assert_ok(bw_world_roll_back(world, checkpoint, size));
    step(world, 1.0);
    assert_int_equal(frame(world, trails, 1.0, &mesh), 9);
    assert_int_equal(bw_trails_stats(trails).trails, 1);
    assert_vec3(mesh_point(&mesh, 8), 7.5, 0, 0, TOLERANCE);

    // Shown at the earlier time, it ends where its bullet then was.
    assert_ok(bw_world_roll_back(world, checkpoint, size));
    assert_int_equal(frame(world, trails, 0.0, &mesh), 4);
    assert_vec3(mesh_point(&mesh, 2), 2, 0, 0, TOLERANCE);
    assert_vec3(mesh_point(&mesh, 3), 2.5, 0, 0, TOLERANCE);
    assert_int_equal(frame(world, trails, 0.4, &mesh), 5);
    assert_vec3(mesh_point(&mesh, 3), 3, 0, 0, TOLERANCE);
    assert_int_equal(bw_trails_stats(trails).trails, 1);
}

static void an_id_that_is_handed_out_again_joins_no_two_ribbons(void **state) {
    (void)state;
    // The second bullet is shot elsewhere; or later, to the very same place; or dies at once.
    static const struct {
        double wait;
        float y, speed;
        uint32_t trails;
    } seconds[] = {{0, 9, 2, 2}, {0.5, 0, 4, 2}, {0, -9, 2, 1}};
    for (size_t i = 0; i < COUNT_OF(seconds); i++) {
        static unsigned char snapshot[1 << 12];
        bw_world *world = make_world(16);
        bw_trails *trails = make_trails(4, 1.0f, 9.0f);
        const bw_trail_mesh mesh = make_mesh(64);
        const bw_bullet_type_id type = add_trailed_type(world, 1, 99);
        add_target(world, bw_shape_sphere(0.1f), v3(3, -9, 0));
        const size_t size = bw_world_snapshot(world, snapshot, sizeof snapshot);
        const bw_bullet_id first = shoot(world, type, v3(0, 0, 0), v3(2, 0, 0));
        const uint32_t points = frame(world, trails, 1.0, &mesh);

        assert_ok(bw_world_restore(world, snapshot, size));
        step(world, seconds[i].wait);
        const bw_bullet_id second =
            shoot(world, type, v3(0, seconds[i].y, 0), v3(seconds[i].speed, 0, 0));
        assert_same_id(first, second);
        step(world, 1.0 - seconds[i].wait);
        frame(world, trails, 1.0, &mesh);
        assert_int_equal(bw_trails_stats(trails).trails, seconds[i].trails);
        assert_vec3(mesh_point(&mesh, points - 1), 2, 0, 0, TOLERANCE);
        free_companions(NULL);
    }
}

static bw_agent_id add_numbered_agent(bw_crowd *crowd, uint64_t number) {
    bw_agent_def def = bw_agent_def_default();
    def.user_data = number;
    def.position = v3((double)number, 0, 0);
    return bw_agent_create(crowd, &def);
}

static void a_crowd_leaves_alone_the_ids_that_a_rollback_hands_out_again(void **state) {
    (void)state;
    enum { AGENTS = 4 };
    // The host makes so many targets after the rollback, which get the ids of the first agents'.
    for (uint32_t own_count = 0; own_count <= 2; own_count++) {
        static unsigned char checkpoint[1 << 16];
        bw_world *world = make_world(16);
        const size_t size = bw_world_checkpoint(world, checkpoint, sizeof checkpoint);
        const bw_crowd_def def = bw_crowd_def_default();
        bw_crowd *crowd = make_crowd_from(&def);
        const bw_target_def body = ball();
        bw_agent_id agents[AGENTS];
        for (uint32_t i = 0; i < AGENTS; i++) {
            agents[i] = add_numbered_agent(crowd, 1 + i);
        }
        assert_ok(bw_crowd_sync_targets(crowd, world, &body));
        assert_ok(bw_agent_remove(crowd, agents[0]));

        assert_ok(bw_world_roll_back(world, checkpoint, size));
        bw_target_id own[2];
        for (uint32_t i = 0; i < own_count; i++) {
            own[i] = add_target(world, body.shape, v3(0, 9, 0));
        }
        assert_ok(bw_crowd_sync_targets(crowd, world, &body));
        assert_int_equal(bw_world_stats(world).targets, own_count + AGENTS - 1);
        for (uint32_t i = 0; i < own_count; i++) {
            assert_vec3(get_target(world, own[i]).transform.position, 0, 9, 0, 0);
        }
        for (uint32_t i = 1; i < AGENTS; i++) {
            const bw_target_state target = get_target(world, get_agent(crowd, agents[i]).target);
            assert_int_equal(target.user_data, 1 + i);
            assert_vec3(target.transform.position, 1 + i, 0, 0, 0);
        }
    }
}

static void a_crowd_rolls_back_as_a_copy_of_its_block(void **state) {
    (void)state;
    static unsigned char checkpoint[1 << 16];
    static unsigned char block[1 << 17];
    static unsigned char copy[sizeof block];
    bw_world *world = make_world(16);
    bw_crowd_def def = bw_crowd_def_default();
    def.max_agents = 2;
    bw_crowd *crowd = bw_crowd_init(&def, block, sizeof block);
    const bw_target_def body = ball();
    const bw_agent_id leaver = add_numbered_agent(crowd, 1);
    const bw_agent_id walker = add_agent(crowd, v3(0, 0, 0), v3(0, 1, 0));
    assert_ok(bw_crowd_sync_targets(crowd, world, &body));
    const bw_target_id target = get_agent(crowd, walker).target;
    const size_t size = bw_world_checkpoint(world, checkpoint, sizeof checkpoint);
    memcpy(copy, block, sizeof block);
    for (int round = 0; round < 2; round++) {
        assert_ok(bw_agent_remove(crowd, leaver));
        assert_ok(bw_crowd_update(crowd, 0.25));
        assert_ok(bw_crowd_sync_targets(crowd, world, &body));
        step(world, 0.25);
        assert_int_equal(bw_world_stats(world).targets, 1);
        assert_vec3(get_target(world, target).transform.position, 0, 1 - exp(-1.0), 0, 1e-5);
        assert_ok(bw_world_roll_back(world, checkpoint, size));
        memcpy(block, copy, sizeof block);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_TEST(a_trail_follows_its_bullet_to_the_wall_and_fades),
        BOTH_TEST(trails_stay_with_their_bullets_across_a_rollback),
        BOTH_TEST(an_id_that_is_handed_out_again_joins_no_two_ribbons),
        BOTH_TEST(a_trail_reaches_back_to_the_muzzle),
        BOTH_TEST(a_trail_breaks_where_its_bullet_wraps),
        BOTH_TEST(a_reused_slot_starts_a_trail_of_its_own),
        BOTH_TEST(bullets_without_room_or_style_are_counted_and_the_hash_stays),
        BOTH_TEST(an_agent_is_hit_on_its_way_but_not_in_a_jump),
        BOTH_TEST(agents_that_find_no_target_get_one_when_there_is_room),
        BOTH_TEST(every_target_of_a_large_crowd_follows_its_agent),
        BOTH_TEST(a_crowd_leaves_alone_the_ids_that_a_rollback_hands_out_again),
        BOTH_TEST(a_crowd_rolls_back_as_a_copy_of_its_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

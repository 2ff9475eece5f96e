// Targets and parts change in play, and can be hollow.
#include "support.h"

enum { FLESH = 1, WALL = 2, CORE = 4 };

static bw_bullet_def piercer(void) {
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = FLESH;
    def.stopped_by = WALL;
    def.pierce.count = BW_UNLIMITED;
    return def;
}

static bw_bullet_id shoot_def(bw_world *world, bw_bullet_def def, bw_vec3 from, bw_vec3 velocity) {
    return shoot(world, add_type(world, &def), from, velocity);
}

static bw_shape hollowed(bw_shape shape) {
    shape.hollow = true;
    return shape;
}

/// How far along X a ray from the origin gets.
static float free_way(bw_world *world, uint32_t groups) {
    bw_cast ray = bw_cast_default(v3(0, 0, 0), v3(100, 0, 0));
    ray.groups = groups;
    bw_cast_hit hit;
    assert_ok(bw_world_cast(world, &ray, &hit));
    return hit.point.x;
}

static void a_target_keeps_its_health_and_its_passages(void **state) {
    bw_world *const world = *state;
    const bw_target_id boss = add_target(world, bw_shape_sphere(3), v3(5, 0, 0));
    assert_ok(bw_target_set_health(world, boss, 10));
    shoot_def(world, piercer(), v3(0, 0, 0), v3(4, 0, 0));
    assert_int_equal(play(world, 1, 60)->hit_count, 1);
    const bw_shape box = bw_shape_box(4, 4, 4);
    assert_ok(bw_target_set_shape(world, boss, &box));
    assert_ok(bw_target_set_scale(world, boss, 2));
    assert_ok(bw_target_set_groups(world, boss, FLESH | CORE));
    assert_ok(bw_target_set_team(world, boss, 7));
    assert_ok(bw_target_set_graze_radius(world, boss, 9));
    assert_int_equal(play(world, 3, 60)->hit_count, 0);
    const bw_target_state now = get_target(world, boss);
    assert_true(now.health == 9 && now.scale == 2 && now.team == 7 && now.graze_radius == 9);
    assert_true(now.groups == (FLESH | CORE) && now.shape.kind == BW_SHAPE_BOX);
    assert_near(now.bounds_radius, 4 * sqrt(3), 1e-3);
    assert_near(free_way(world, CORE), 1, 1e-5);
}

static void new_groups_and_teams_count_in_the_next_step(void **state) {
    bw_world *const world = *state;
    bw_target_id target = {0, 0};
    for (int i = 0; i < 100; i++) {
        target = add_target_in(world, CORE, bw_shape_sphere(1), v3(0, 3 * (99 - i), 0));
    }
    const bw_bullet_def def = piercer();
    assert_id(bw_bullet_shoot(world, add_type(world, &def), &(bw_shot){.team = 2}));
    assert_int_equal(play(world, 0.1, 60)->hit_count, 0);
    assert_ok(bw_target_set_team(world, target, 2));
    assert_ok(bw_target_set_groups(world, target, FLESH));
    assert_int_equal(play(world, 0.1, 60)->hit_count, 0);
    assert_ok(bw_target_set_team(world, target, 0));
    assert_int_equal(play(world, 0.1, 60)->hit_count, 1);
}

static void a_mesh_and_a_large_compound_are_hit_to_scale(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        const float scale = i % 2 == 0 ? 4 : 0.25f;
        bw_world *const world = make_world(16);
        bw_target_def def = bw_target_def_default();
        def.transform = turned(v3(20, 0, 0), PI / 2);
        def.shape = i < 2 ? bw_shape_mesh(add_box_mesh(world, v3(2, 6, 2))) : def.shape;
        const bw_target_id target = add_target_from(world, &def);
        for (int k = 0; i >= 2 && k < 40; k++) {
            add_part(world, target, bw_shape_box(1, 2, 1), v3(2 * k, 2, 0));
        }
        assert_ok(bw_target_set_scale(world, target, scale));
        assert_near(free_way(world, FLESH), 20 - 3 * scale, 1e-4);
        shoot_def(world, piercer(), v3(0, 0, 0), v3(10, 0, 0));
        assert_near(play(world, 3, 60)->hits[0].time, (19.9 - 3 * (double)scale) / 10, 1e-4);
    }
}

static void a_dome_stops_shots_from_outside_while_those_inside_fly(void **state) {
    bw_world *const world = *state;
    add_target_in(world, WALL, hollowed(bw_shape_sphere(5)), v3(0, 0, 0));
    shoot_def(world, piercer(), v3(-20, 0, 0), v3(1000, 0, 0));
    shoot_def(world, piercer(), v3(0, 0, 0), v3(0, 1, 0));
    const event_log *log = play(world, 6, 30);
    assert_int_equal(log->hit_count, 2);
    assert_vec3(log->hits[0].normal, -1, 0, 0, 1e-6);
    assert_near(log->hits[1].time, 4.9, 1e-5);
    assert_vec3(log->hits[1].normal, 0, -1, 0, 1e-6);
}

static void rays_and_balls_bounce_inside_a_hollow_shape_for_ever(void **state) {
    (void)state;
    const bw_shape rooms[] = {bw_shape_sphere(3), bw_shape_box(6, 4, 2),
                              bw_shape_capsule(v3(-1, 0, 0), v3(1, 0, 0), 2)};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        bw_world *const world = make_world(64);
        const bw_target_id room = add_target_in(world, WALL, hollowed(rooms[i]), v3(0, 0, 0));
        bw_bullet_def def = piercer();
        def.bounce.count = BW_UNLIMITED;
        rng random = {i};
        for (int k = 0; k < 40; k++) {
            def.radius = k % 2 == 0 ? 0 : 0.2f;
            def.acceleration.z = k % 4 < 2 ? 0 : -10;
            def.bounce.keep = k % 4 < 2 ? 1 : 0.5f;
            const bw_vec3 from = random_point(&random, 0.7);
            shoot_def(world, def, from, k < 2 ? v3(30, 20, 10) : random_vector(&random, 40));
        }
        for (int frame = 0; frame < 120; frame++) {
            assert_ok(
                bw_target_set_scale(world, room, frame < 60 ? 1 : 1.3f - 0.005f * (float)frame));
            step(world, 1.0 / 30);
        }
        bw_filter inside = bw_filter_default();
        inside.region = rooms[i];
        assert_int_equal(bw_bullets_find(world, &inside, NULL, NULL, 0), 40);
    }
}

static void a_piercing_bullet_hits_each_wall_of_a_dome_only_by_part(void **state) {
    bw_world *const world = *state;
    add_target(world, hollowed(bw_shape_sphere(2)), v3(5, 0, 0));
    bw_bullet_def def = piercer();
    for (uint32_t by_part = 0; by_part < 2; by_part++) {
        def.pierce.by_part = by_part;
        shoot_def(world, def, v3(0, 0, 0), v3(100, 0, 0));
        assert_int_equal(play(world, 1, 4)->hit_count, 1 + by_part);
    }
}

static void a_growing_dome_meets_what_it_passes_unless_it_jumps(void **state) {
    bw_world *const world = *state;
    const bw_target_id dome = add_target(world, hollowed(bw_shape_sphere(1)), v3(0, 0, 0));
    shoot_def(world, piercer(), v3(0, 6.1, 0), v3(0, 0, 0));
    shoot_def(world, piercer(), v3(0, 15, 0), v3(0, 0, 0));
    assert_ok(bw_target_set_scale(world, dome, 11));
    const bw_events events = step(world, 1);
    assert_int_equal(events.hit_count, 1);
    assert_near(events.hits[0].time, 0.5, 1e-3);
    assert_ok(bw_target_set_scale(world, dome, 20));
    assert_ok(bw_target_teleport(world, dome, bw_transform_at(0, 0, 0)));
    assert_int_equal(step(world, 1).hit_count, 0);
}

static void what_is_stuck_to_a_target_stays_on_it_as_it_grows(void **state) {
    bw_world *const world = *state;
    const bw_target_id wall = add_target_in(world, WALL, bw_shape_sphere(1), v3(5, 0, 0));
    bw_bullet_def def = piercer();
    def.sticks = true;
    def.radius = 0;
    const bw_bullet_id dart = shoot_def(world, def, v3(0, 0, 0), v3(10, 0, 0));
    step(world, 1);
    assert_ok(bw_target_set_scale(world, wall, 3));
    step(world, 1);
    assert_vec3(get_bullet(world, dart).position, 2, 0, 0, 1e-4);
}

static void one_piece_of_a_ship_stops_what_pierces_the_rest(void **state) {
    (void)state;
    for (int hull_stops = 0; hull_stops < 2; hull_stops++) {
        bw_world *const world = make_world(16);
        const bw_target_id ship = add_target_in(world, hull_stops ? WALL : FLESH,
                                                bw_shape_sphere(1), v3(hull_stops ? 8 : 5, 0, 0));
        const bw_part_id part =
            add_part(world, ship, bw_shape_sphere(1), v3(hull_stops ? -3 : 3, 0, 0));
        assert_ok(bw_part_set_groups(world, part, hull_stops ? FLESH : WALL));
        assert_near(free_way(world, WALL), 7, 1e-5);
        shoot_def(world, piercer(), v3(0, 0, 0), v3(10, 0, 0));
        const event_log *log = play(world, 2, 30);
        assert_int_equal(log->hit_count, 2);
        assert_true(log->hits[0].outcome == BW_OUTCOME_PIERCED && log->hits[0].damage == 1);
        assert_true(log->hits[1].outcome == BW_OUTCOME_DIED && log->hits[1].damage == 0);
        assert_ok(bw_part_remove(world, part));
        assert_near(free_way(world, hull_stops ? FLESH : WALL), 100, 0);
    }
}

static void a_part_passes_its_share_of_hits_blasts_and_beams_to_the_hull(void **state) {
    bw_world *const world = *state;
    const bw_target_id ship = add_target(world, (bw_shape){0}, v3(5, 0, 0));
    const bw_part_id armour = add_part(world, ship, bw_shape_sphere(1), v3(0, 0, 0));
    const bw_part_id core = add_part(world, ship, bw_shape_sphere(1), v3(3, 0, 0));
    assert_ok(bw_part_set_damage_share(world, armour, 0.25f));
    assert_ok(bw_part_set_damage_share(world, core, 2));
    bw_bullet_def def = bw_bullet_def_default();
    def.damage = 4;
    def.explosion.radius = 9;
    def.explosion.edge = 1;
    shoot_def(world, def, v3(0, 0, 0), v3(10, 0, 0));
    const bw_events events = step(world, 1);
    assert_true(events.hits[0].damage == 1 && events.hits[0].part_damage == 4);
    assert_near(get_target(world, ship).damage, 1 + 2, 0);

    const bw_beam_def beam = bw_beam_def_default();
    const bw_fire_def from = bw_fire_def_default();
    assert_id(bw_beam_fire(world, &beam, &from));
    step(world, 1);
    assert_near(get_target(world, ship).damage, 3.25, 1e-5);
    assert_near(get_part(world, armour).damage, 4 + 1 + 1, 1e-5);
}

static void a_part_changes_and_teleports_past_a_bullet(void **state) {
    bw_world *const world = *state;
    const bw_target_id ship = add_target(world, (bw_shape){0}, v3(0, 0, 0));
    const bw_part_id part = add_part(world, ship, bw_shape_sphere(1), v3(-5, 0, 0));
    shoot_def(world, piercer(), v3(0, 0, 0), v3(0, 0, 0));
    const bw_shape mesh = bw_shape_mesh(add_box_mesh(world, v3(1, 1, 1)));
    assert_ok(bw_part_set_shape(world, part, &mesh));
    assert_ok(bw_part_set_scale(world, part, 4));
    assert_ok(bw_part_teleport(world, part, bw_transform_at(5, 0, 0)));
    assert_int_equal(step(world, 1).hit_count, 0);
    assert_near(free_way(world, FLESH), 3, 1e-5);
    assert_ok(bw_part_move(world, part, bw_transform_at(-5, 0, 0)));
    assert_near(step(world, 1).hits[0].time, 0.29, 1e-5);
}

static void bad_changes_are_refused_and_change_nothing(void **state) {
    bw_world *const world = *state;
    const bw_target_id ship = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    const bw_part_id part = add_part(world, ship, bw_shape_sphere(1), v3(0, 0, 0));
    const bw_shape plane = bw_shape_plane(v3(0, 0, 1));
    const bw_shape skin = hollowed(bw_shape_mesh(add_box_mesh(world, v3(1, 1, 1))));
    const uint64_t hash = bw_world_hash(world);
    bw_target_set_shape(world, ship, &plane);
    assert_refused(world, BW_ERROR_ARGUMENT, "shape.kind");
    bw_part_set_shape(world, part, &skin);
    assert_refused(world, BW_ERROR_ARGUMENT, "shape.hollow");
    bw_part_set_shape(world, part, NULL);
    assert_refused(world, BW_ERROR_ARGUMENT, "shape is null");
    bw_target_set_scale(world, ship, 0);
    assert_refused(world, BW_ERROR_ARGUMENT, "scale is 0");
    bw_part_set_scale(world, part, NAN);
    assert_refused(world, BW_ERROR_ARGUMENT, "bw_part_set_scale");
    bw_target_set_team(world, ship, 70000);
    assert_refused(world, BW_ERROR_ARGUMENT, "team");
    bw_target_set_graze_radius(world, ship, -1);
    assert_refused(world, BW_ERROR_ARGUMENT, "graze_radius");
    bw_target_set_recovery(world, ship, NAN);
    assert_refused(world, BW_ERROR_ARGUMENT, "recovery");
    bw_part_set_damage_share(world, part, -1);
    assert_refused(world, BW_ERROR_ARGUMENT, "damage_share");
    bw_filter filter = bw_filter_default();
    filter.region = hollowed(bw_shape_sphere(1));
    bw_bullets_cancel(world, &filter);
    assert_refused(world, BW_ERROR_ARGUMENT, "filter.region.hollow");
    assert_int_equal(bw_world_hash(world), hash);
}

static void a_bullet_that_stuck_to_a_growing_ball_leaves_it_without_a_hit(void **state) {
    (void)state;
    for (int hz = 4; hz <= 256; hz *= 8) {
        bw_world *const world = make_world(8);
        const bw_target_id ball = add_target_in(world, WALL, bw_shape_sphere(1), v3(0, 0, 0));
        bw_bullet_def def = piercer();
        def.radius = 0.4f;
        def.sticks = true;
        const bw_bullet_id bullet =
            shoot(world, add_type(world, &def), v3(-3, 0.5, 0), v3(10, 0, 0));
        uint32_t hits = 0;
        for (int i = 1; i <= hz; i++) {
            assert_ok(bw_target_set_scale(world, ball, (float)(1 + 0.05 * i / hz)));
            hits += step(world, 1.0 / hz).hit_count;
            if (4 * i == 3 * hz) {
                const dvec3 away = d3_unit(widen(get_bullet(world, bullet).position));
                assert_ok(bw_bullet_set_velocity(world, bullet, narrow(d3_scale(away, 20))));
            }
        }
        assert_int_equal(hits, 1);
    }
}

static void a_stuck_knife_keeps_its_distance_from_a_surface_that_grows(void **state) {
    (void)state;
    for (int is_mesh = 0; is_mesh < 2; is_mesh++) {
        bw_world *const world = make_world(16);
        const bw_shape shape =
            is_mesh ? bw_shape_mesh(add_box_mesh(world, v3(2, 2, 2))) : bw_shape_sphere(1);
        const bw_target_id boss = add_target_in(world, WALL, shape, v3(5, 0, 0));
        bw_bullet_def knife = piercer();
        knife.hitbox_length = 2;
        knife.sticks = true;
        const bw_bullet_id bullet = shoot_def(world, knife, v3(0, 0, 0), v3(10, 0, 0));
        play(world, 1, 10);
        for (int i = 1; i <= 4; i++) {
            assert_ok(bw_target_set_scale(world, boss, 1 + 0.25f * (float)i));
            step(world, 0.1);
        }
        assert_vec3(get_bullet(world, bullet).position, 5 - 2 - 1.1, 0, 0, 1e-4);
    }
}

/// A hull at (5, 0, 0), with two parts of flesh before it.
static bw_target_id add_padded_hull(bw_world *world, uint32_t groups) {
    const bw_target_id ship = add_target_in(world, groups, bw_shape_sphere(0.5f), v3(5, 0, 0));
    for (int i = 1; i <= 2; i++) {
        assert_ok(bw_part_set_groups(
            world, add_part(world, ship, bw_shape_box(1, 1, 1), v3(-i, 0, 0)), FLESH));
    }
    return ship;
}

static void a_passage_through_soft_parts_is_one_hit_and_ends_at_a_hard_hull(void **state) {
    const bw_target_id ship = add_padded_hull(*state, WALL);
    shoot_def(*state, piercer(), v3(0, 0, 0), v3(10, 0, 0));
    const event_log *const log = play(*state, 1, 30);
    assert_int_equal(log->hit_count, 2);
    assert_true(log->hits[0].outcome == BW_OUTCOME_PIERCED &&
                log->hits[1].outcome == BW_OUTCOME_DIED);
    assert_vec3(log->hits[1].point, 4.5, 0, 0, 1e-5);
    assert_near(get_target(*state, ship).damage, 1, 0);
}

static void a_passage_through_a_part_outlasts_a_change_of_the_hulls_groups(void **state) {
    (void)state;
    for (int was_wall = 0; was_wall < 2; was_wall++) {
        bw_world *const world = make_world(16);
        const bw_target_id ship = add_padded_hull(world, was_wall ? WALL : FLESH);
        shoot_def(world, piercer(), v3(3, -5, 0), v3(0, 10, 0));
        assert_int_equal(play(world, 0.5, 30)->hit_count, 1);
        assert_ok(bw_target_set_groups(world, ship, was_wall ? FLESH : WALL));
        assert_int_equal(play(world, 0.5, 30)->hit_count, 0);
    }
}

static void nothing_homes_on_or_grazes_a_ship_for_a_part_that_has_broken(void **state) {
    (void)state;
    static const double rates[] = {4, 240};
    double times[COUNT_OF(rates)];
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_world *const world = make_world(16);
        const bw_target_id ship = add_target(world, bw_shape_sphere(0.5f), v3(5, 3, 0));
        const bw_part_id core = add_part(world, ship, bw_shape_sphere(0.3f), v3(0, 0, 0));
        assert_ok(bw_part_set_groups(world, core, CORE));
        assert_ok(bw_part_set_health(world, core, 1));
        const bw_target_id other = add_target_in(world, CORE, bw_shape_sphere(0.5f), v3(8, -3, 0));
        assert_ok(bw_target_set_graze_radius(world, ship, 1.5f));
        bw_bullet_def def = bw_bullet_def_default();
        def.hurts = CORE;
        shoot_def(world, def, v3(5, 6, 0), v3(0, -20, 0));
        shoot_def(world, def, v3(6, 13, 0), v3(0, -20, 0));
        def.steering.homing = 6;
        def.steering.homing_groups = CORE;
        shoot_def(world, def, v3(0, 0, 0), v3(5, 0, 0));
        const event_log *const log = play(world, 3, rates[i]);
        assert_true(log->hit_count == 2 && log->break_count == 1 && log->graze_count == 0);
        assert_same_id(log->hits[1].target, other);
        times[i] = (double)log->hits[1].time;
    }
    assert_near(times[0], times[1], 1e-3);
}

/// The target's only part is at y = 4.04 as the bullet aims, from (0.51, 0).
static void a_bullet_aims_at_where_a_growing_or_sliding_compound_is(void **state) {
    (void)state;
    static const int rates[] = {4, 60};
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        bw_world *const world = make_world(16);
        const bw_target_id ship = add_target(world, (bw_shape){0}, v3(10, 0, 0));
        const bw_part_id part = add_part(world, ship, bw_shape_sphere(0.15f), v3(0, 2, 0));
        bw_change aim = bw_change_default(BW_TRIGGER_TIME);
        aim.at = 0.51;
        aim.effects.aim = FLESH;
        bw_bullet_def def = bw_bullet_def_default();
        def.changes = &aim;
        def.change_count = 1;
        const bw_bullet_id bullet = shoot_def(world, def, v3(0, 0, 0), v3(1, 0, 0));
        for (int frame = 1, hz = rates[i / 2]; frame <= hz; frame++) {
            const float size = 1 + 2 * (float)frame / (float)hz;
            assert_ok(i % 2 == 0 ? bw_target_set_scale(world, ship, size)
                                 : bw_part_move(world, part, bw_transform_at(0, 2 * size, 0)));
            step(world, 1.0 / hz);
        }
        const bw_vec3 velocity = get_bullet(world, bullet).velocity;
        assert_near(velocity.y / velocity.x, 4.04 / 9.49, 1e-5);
    }
}

static void what_is_stuck_keeps_its_distance_when_a_teleport_completes_a_growth(void **state) {
    (void)state;
    for (int is_part = 0; is_part < 2; is_part++) {
        bw_world *const world = make_world(16);
        const bw_target_id boss = add_target_in(world, WALL, bw_shape_sphere(0.1f), v3(5, 0, 0));
        const bw_part_id shell = add_part(world, boss, bw_shape_sphere(1), v3(0, 0, 0));
        bw_bullet_def dart = piercer();
        dart.sticks = true;
        const bw_bullet_id bullet = shoot_def(world, dart, v3(0, 0, 0), v3(10, 0, 0));
        play(world, 1, 10);
        assert_ok(bw_target_set_scale(world, boss, 2));
        assert_ok(bw_part_set_scale(world, shell, 1.5f));
        assert_ok(is_part ? bw_part_teleport(world, shell, at(v3(0, 0, 0)))
                          : bw_target_teleport(world, boss, at(v3(5, 0, 0))));
        play(world, 0.2, 10);
        assert_vec3(get_bullet(world, bullet).position, 5 - 3 - 0.1, 0, 0, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(a_target_keeps_its_health_and_its_passages),
        TEST_IN_WORLD(new_groups_and_teams_count_in_the_next_step),
        WORLD_TEST(a_mesh_and_a_large_compound_are_hit_to_scale),
        TEST_IN_WORLD(a_dome_stops_shots_from_outside_while_those_inside_fly),
        WORLD_TEST(rays_and_balls_bounce_inside_a_hollow_shape_for_ever),
        TEST_IN_WORLD(a_piercing_bullet_hits_each_wall_of_a_dome_only_by_part),
        TEST_IN_WORLD(a_growing_dome_meets_what_it_passes_unless_it_jumps),
        TEST_IN_WORLD(what_is_stuck_to_a_target_stays_on_it_as_it_grows),
        WORLD_TEST(one_piece_of_a_ship_stops_what_pierces_the_rest),
        TEST_IN_WORLD(a_part_passes_its_share_of_hits_blasts_and_beams_to_the_hull),
        TEST_IN_WORLD(a_part_changes_and_teleports_past_a_bullet),
        TEST_IN_WORLD(bad_changes_are_refused_and_change_nothing),
        WORLD_TEST(a_bullet_that_stuck_to_a_growing_ball_leaves_it_without_a_hit),
        WORLD_TEST(a_stuck_knife_keeps_its_distance_from_a_surface_that_grows),
        TEST_IN_WORLD(a_passage_through_soft_parts_is_one_hit_and_ends_at_a_hard_hull),
        WORLD_TEST(a_passage_through_a_part_outlasts_a_change_of_the_hulls_groups),
        WORLD_TEST(nothing_homes_on_or_grazes_a_ship_for_a_part_that_has_broken),
        WORLD_TEST(a_bullet_aims_at_where_a_growing_or_sliding_compound_is),
        WORLD_TEST(what_is_stuck_keeps_its_distance_when_a_teleport_completes_a_growth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

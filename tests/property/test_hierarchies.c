// The hierarchies of parts and of targets find what a test of each would.
#include "support.h"

enum { PARTS = 120, SMALL = 8, TARGETS = 400 };

/// One ship of many parts, or the same parts on ships too small to have a hierarchy.
typedef struct fleet {
    bw_world *world;
    uint32_t parts_a_ship;
    bw_target_id ships[PARTS / SMALL];
    bw_part_id parts[PARTS];
    bw_bullet_type_id type;
} fleet;

static void change_fleet(fleet *ours, rng random, bool is_new) {
    const bw_vec3 position = random_point(&random, 0.5);
    const float scale = random_chance(&random, 0.8) ? 0.8f : 0.9f;
    const double restless = random_chance(&random, 0.5) ? 0.03 : 0;
    const bw_transform pose = turned(position, random_between(&random, 0, 0.2));
    for (uint32_t i = 0; i < PARTS / ours->parts_a_ship; i++) {
        assert_ok(bw_target_move(ours->world, ours->ships[i], pose));
        assert_ok(bw_target_set_scale(ours->world, ours->ships[i], scale));
    }
    const double rebuilt = is_new ? 1 : random_chance(&random, 0.3) ? 0.2 : 0;
    for (uint32_t i = 0; i < PARTS; i++) {
        bw_part_def def = bw_part_def_default();
        def.shape = i % 2 == 0 ? bw_shape_box(3, 0.5f, 1) : bw_shape_sphere(1);
        def.transform = random_transform(&random, 12);
        def.user_data = i;
        if (random_chance(&random, rebuilt)) {
            assert_true(is_new || bw_part_remove(ours->world, ours->parts[i]) == BW_OK);
            ours->parts[i] = bw_part_create(ours->world, ours->ships[i / ours->parts_a_ship], &def);
        } else if (random_chance(&random, restless)) {
            assert_ok(bw_part_move(ours->world, ours->parts[i], def.transform));
        }
    }
    for (uint32_t i = 0; i < 40; i++) {
        const bw_vec3 from = random_vector(&random, 25);
        shoot(ours->world, ours->type, from,
              narrow(d3_scale(d3_sub(widen(random_point(&random, 8)), widen(from)), 2)));
    }
}

static void a_ship_of_many_parts_is_hit_as_small_ships_of_the_same_parts_are(void **state) {
    (void)state;
    fleet fleets[2] = {{.parts_a_ship = PARTS}, {.parts_a_ship = SMALL}};
    for (fleet *ours = fleets; ours < fleets + 2; ours++) {
        ours->world = make_world(4096);
        bw_bullet_def shot = bw_bullet_def_default();
        shot.lifetime = 1;
        ours->type = add_type(ours->world, &shot);
        const bw_target_def hull = bw_target_def_default();
        for (uint32_t i = 0; i < PARTS / ours->parts_a_ship; i++) {
            ours->ships[i] = add_target_from(ours->world, &hull);
        }
        const bw_shape keel = bw_shape_box(6, 1, 1);
        assert_ok(bw_target_set_shape(ours->world, ours->ships[0], &keel));
    }
    uint32_t hits = 0;
    for (uint32_t frame = 0; frame < SIZED(200, 40); frame++) {
        change_fleet(&fleets[0], (rng){frame}, frame == 0);
        change_fleet(&fleets[1], (rng){frame}, frame == 0);
        const bw_events whole = step(fleets[0].world, 1.0 / 30);
        const bw_events split = step(fleets[1].world, 1.0 / 30);
        assert_int_equal(whole.hit_count, split.hit_count);
        for (uint32_t i = 0; i < whole.hit_count; i++) {
            assert_same_id(whole.hits[i].bullet, split.hits[i].bullet);
            assert_int_equal(whole.hits[i].part_user_data, split.hits[i].part_user_data);
            assert_near(whole.hits[i].time, split.hits[i].time, 0);
        }
        hits += whole.hit_count;
    }
    assert_true(hits > 500);
}

enum { SIDE = 72, STRIPS = 8, CORNERS = 6 * SIDE * SIDE };

/// Rolling ground, as one mesh that is large enough to have grids, or as strips that are not.
static bw_world *make_ground(uint32_t strips, bw_target_id *ids) {
    static bw_vec3 corners[CORNERS];
    for (uint32_t i = 0; i < CORNERS; i++) {
        const uint32_t column = i / 6 % SIDE + (0x16u >> i % 6 & 1u);
        const uint32_t row = i / 6 / SIDE + (0x34u >> i % 6 & 1u);
        corners[i] = v3(column - 30.0, row - 40.0, 4 * sin(0.2 * column) * cos(0.15 * row));
    }
    bw_world_def def = world_def(4096);
    def.max_definition_bytes = 1 << 20;
    bw_world *const world = make_world_from(&def);
    for (uint32_t i = 0; i < strips; i++) {
        const bw_mesh_def mesh = {.positions = &corners[i * CORNERS / strips].x,
                                  .vertex_count = CORNERS / strips,
                                  .triangle_count = CORNERS / strips / 3};
        ids[i] = add_target(world, bw_shape_mesh(bw_mesh_create(world, &mesh)), v3(0, 0, 0));
    }
    return world;
}

/// Puts the ground somewhere, lets it drift, and rains bullets of one speed about it.
static bw_events rain_on(bw_world *world, const bw_target_id *ids, uint32_t strips, rng random) {
    const bool is_plain = random_chance(&random, 0.3);
    const float scale = is_plain ? 1 : (float)random_between(&random, 0.5, 2);
    const bw_transform start = is_plain ? at(v3(0, 0, 0)) : random_transform(&random, 500);
    bw_transform end = start;
    end.position.x += is_plain ? 0 : 0.1f;
    for (uint32_t i = 0; i < strips; i++) {
        assert_ok(bw_target_set_scale(world, ids[i], scale));
        assert_ok(bw_target_teleport(world, ids[i], start));
        assert_ok(bw_target_move(world, ids[i], end));
    }
    bw_bullet_def def = bw_bullet_def_default();
    def.name = "rain";
    def.radius = (float)random_between(&random, 0, 0.3);
    def.lifetime = 1;
    const bw_bullet_type_id type = add_type(world, &def);
    const double speed = random_between(&random, 0.1, 1.5);
    for (uint32_t i = 0; i < 2000; i++) {
        dvec3 from = d3_scale(widen(random_point(&random, 45)), (double)scale);
        from.z /= 8;
        shoot(world, type, narrow(to_world(start, from)),
              random_vector(&random, i % 50 == 0 ? 9 : speed));
    }
    return step(world, 1);
}

static void a_large_mesh_is_hit_as_its_strips_are(void **state) {
    (void)state;
    bw_target_id ids[1 + STRIPS];
    bw_world *const worlds[] = {make_ground(1, ids), make_ground(STRIPS, ids + 1)};
    for (uint32_t frame = 0; frame < SIZED(60, 10); frame++) {
        const bw_events whole = rain_on(worlds[0], ids, 1, (rng){frame});
        const bw_events split = rain_on(worlds[1], ids + 1, STRIPS, (rng){frame});
        assert_int_equal(whole.hit_count, split.hit_count);
        assert_true(whole.hit_count > 10);
        for (uint32_t i = 0; i < whole.hit_count; i++) {
            assert_same_id(whole.hits[i].bullet, split.hits[i].bullet);
            assert_near(whole.hits[i].time, split.hits[i].time, 0);
        }
    }
}

typedef struct horde {
    bw_world *world;
    bw_target_id ids[TARGETS];
    bw_vec3 places[TARGETS];
    uint32_t groups[TARGETS]; ///< None, while it is disabled.
} horde;

static void change_one(horde *all, uint32_t i, rng *random) {
    all->places[i] = random_point(random, 100);
    const uint32_t change = all->ids[i].generation == 0 ? 0 : random_below(random, 4);
    if (change == 0) {
        (void)bw_target_remove(all->world, all->ids[i]);
        all->groups[i] = i % 50 == 0 ? 4 : 1 + random_below(random, 2);
        all->ids[i] = add_target_in(all->world, all->groups[i], bw_shape_sphere(1), all->places[i]);
    } else if (change == 1) {
        all->groups[i] = 0;
        assert_ok(bw_target_set_enabled(all->world, all->ids[i], 0));
    } else {
        assert_ok(bw_target_teleport(all->world, all->ids[i], at(all->places[i])));
    }
}

/// The way from a point to the nearest of some groups, or zero if they have none.
static dvec3 way_to_nearest(const horde *all, uint32_t groups, dvec3 from) {
    double least = HUGE_VAL;
    dvec3 way = d3(0, 0, 0);
    for (uint32_t i = 0; i < TARGETS; i++) {
        const double distance = d3_distance(widen(all->places[i]), from);
        if ((all->groups[i] & groups) != 0 && distance < least) {
            least = distance;
            way = d3_unit(d3_sub(widen(all->places[i]), from));
        }
    }
    return way;
}

static void a_seeker_sets_off_for_the_nearest_of_its_groups(void **state) {
    (void)state;
    static horde all;
    bw_world_def def = world_def(16);
    def.max_targets = TARGETS;
    all.world = make_world_from(&def);
    rng random = {5};
    bw_bullet_type_id seekers[4];
    for (uint32_t i = 0; i < COUNT_OF(seekers); i++) {
        bw_bullet_def seeker = bw_bullet_def_default();
        seeker.hurts = 0;
        seeker.steering = (bw_steering){.thrust = 60,
                                        .max_speed = 9,
                                        .homing = 1,
                                        .homing_groups = 1u << i,
                                        .homing_range = 1000};
        seekers[i] = add_type(all.world, &seeker);
    }
    for (uint32_t i = 0; i < TARGETS + SIZED(500, 100); i++) {
        change_one(&all, i < TARGETS ? i : random_below(&random, TARGETS), &random);
        const bw_vec3 from = random_point(&random, 150);
        const bw_bullet_id seeker = shoot(all.world, seekers[i % 4], from, v3(0, 0, 0));
        step(all.world, 1.0 / 60);
        assert_dvec3(widen(get_bullet(all.world, seeker).velocity),
                     way_to_nearest(&all, 1u << i % 4, widen(from)), 1e-4);
        assert_ok(bw_bullet_kill(all.world, seeker));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_ship_of_many_parts_is_hit_as_small_ships_of_the_same_parts_are),
        WORLD_TEST(a_large_mesh_is_hit_as_its_strips_are),
        WORLD_TEST(a_seeker_sets_off_for_the_nearest_of_its_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

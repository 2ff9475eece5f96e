// Steering, changes, children, blasts, grazes, edges, fields and hitboxes, against the CPU.
#include "arena.h"

/// Shoots `types` among spheres, boxes, capsules and a mesh that all move, for half a second.
static void play_among_movers(arena *scene, const bw_bullet_def *defs, size_t count) {
    bw_world *const world = scene->playing->world;
    for (size_t i = 0; i < ARENA_TYPES; i++) {
        scene->types[i] = i < count ? add_type(world, &defs[i]) : scene->types[i % count];
    }
    scene->playing->age_tolerance = 1e-4;
    const bw_shape box = bw_shape_box(3, 1, 2);
    for (int i = 0; i < 3; i++) {
        arena_add(scene, bw_shape_sphere(1.5f), NULL);
        arena_add(scene, box, i == 0 ? &box : NULL);
        arena_add(scene, bw_shape_capsule(v3(-1.5, 0, 0), v3(1, 1, 0), 0.7f), NULL);
    }
    arena_add(scene, bw_shape_mesh(add_box_mesh(world, v3(3, 2, 2))), NULL);
    for (int i = 0; i < 32; i++) {
        arena_shoot(scene, i < 10 ? 20 : 0);
        arena_step(scene);
    }
}

static void fill_with_plain(bw_bullet_def *defs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        defs[i] = bw_bullet_def_default();
        defs[i].lifetime = 0.41;
        defs[i].hurts = SHIPS;
        defs[i].stopped_by = WALLS;
    }
}

/// Two bullets of the 200 may differ.
static void run_among_movers(void (*scene)(side *playing), size_t least_others) {
    trial tried = trial_of(scene, 1024);
    tried.tolerance = 5e-3;
    tried.strays = 2;
    tried.least_hits = 50;
    tried.least_others = least_others;
    run_trial(&tried);
}

static void play_steering(side *playing) {
    bw_bullet_def defs[6];
    fill_with_plain(defs, COUNT_OF(defs));
    defs[0].steering.thrust = 60;
    defs[0].steering.max_speed = 45;
    defs[1].steering.thrust = -80;
    defs[1].steering.min_speed = 12;
    defs[1].drag = 0.5f;
    defs[2].steering.turn = 2;
    defs[2].bounce.count = 1;
    for (size_t i = 3; i < COUNT_OF(defs); i++) {
        defs[i].steering.homing = 5;
        defs[i].steering.homing_groups = SHIPS;
    }
    defs[4].steering.lead = 1;
    defs[4].acceleration = v3(0, 0, -10);
    defs[5].steering.homing_range = 9;
    defs[5].pierce.count = 1;
    arena scene = arena_open(playing, 21);
    play_among_movers(&scene, defs, COUNT_OF(defs));
}

static void thrust_turning_and_homing_match_the_cpu(void **state) {
    (void)state;
    run_among_movers(play_steering, 0);
}

/// Each turns back toward its thrower, and then becomes a missile for the target that it was given.
static void play_boomerangs(side *playing) {
    bw_world *const world = playing->world;
    playing->age_tolerance = 1e-4;
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = SHIPS;
    def.steering.homing = 20;
    bw_change change = bw_change_default(BW_TRIGGER_TIME);
    change.at = 0.25;
    change.effects.become = add_type(world, &def);
    def.steering.homes_on_shooter = true;
    def.changes = &change;
    def.change_count = 1;
    const bw_bullet_type_id boomerang = add_type(world, &def);
    bw_target_id throwers[8];
    for (int i = 0; i < 8; i++) {
        throwers[i] = add_target_in(world, GHOSTS, bw_shape_sphere(0.5f), v3(-9, 0, 5 * i));
        const bw_shot shot = {
            .position = v3(0, 0, 5 * i),
            .velocity = v3(20, 0, 0),
            .user_data = (uint64_t)i + 1,
            .shooter = throwers[i],
            .target = add_target_in(world, SHIPS, bw_shape_sphere(1), v3(0, -6, 5 * i))};
        side_shoot(playing, boomerang, &shot);
    }
    side_play(playing, 6);
    assert_ok(bw_target_remove(world, throwers[3]));
    side_play(playing, 54);
}

static void a_boomerang_keeps_its_own_target_as_on_the_cpu(void **state) {
    (void)state;
    trial tried = trial_of(play_boomerangs, 64);
    tried.tolerance = 5e-3;
    tried.least_hits = 8;
    run_trial(&tried);
}

static void play_changes(side *playing) {
    arena scene = arena_open(playing, 22);
    bw_change changes[] = {bw_change_default(BW_TRIGGER_TIME), bw_change_default(BW_TRIGGER_TIME),
                           bw_change_default(BW_TRIGGER_TIME), bw_change_default(BW_TRIGGER_BOUNCE),
                           bw_change_default(BW_TRIGGER_HIT),  bw_change_default(BW_TRIGGER_NEAR)};
    changes[0].at = 0.03;
    changes[0].effects.speed = 0;
    changes[0].effects.over = 0.05f;
    changes[1].at = 0.11;
    changes[1].effects.aim = SHIPS;
    changes[1].effects.speed = 40;
    changes[1].effects.become = scene.types[0];
    changes[2].at = changes[2].every = 0.07;
    changes[2].count = 3;
    changes[2].effects.turn = 0.3f;
    changes[2].effects.over = 0.04f;
    changes[3].effects.become = scene.types[3];
    changes[4].effects.turn = 1;
    changes[5].groups = SHIPS;
    changes[5].within = 0.8f;
    changes[5].effects.end = true;
    bw_bullet_def defs[5];
    fill_with_plain(defs, COUNT_OF(defs));
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        defs[i].changes = &changes[i == 0 ? 0 : i + 1];
        defs[i].change_count = i == 0 ? 2 : 1;
    }
    defs[2].bounce.count = 1;
    defs[3].pierce.count = 2;
    play_among_movers(&scene, defs, COUNT_OF(defs));
}

static void every_trigger_and_effect_matches_the_cpu(void **state) {
    (void)state;
    run_among_movers(play_changes, 0);
}

static void play_children(side *playing) {
    arena scene = arena_open(playing, 23);
    bw_bullet_def defs[4];
    fill_with_plain(defs, COUNT_OF(defs));
    bw_bullet_def shard = defs[0];
    shard.lifetime = 0.13;
    const bw_layer fan = bw_layer_arc(2, 1, 0, 15);
    const bw_pattern_id burst =
        add_pattern(playing->world, add_type(playing->world, &shard), &fan, 1);
    bw_child children[] = {bw_child_default(burst, BW_TRIGGER_TIME),
                           bw_child_default(burst, BW_TRIGGER_HIT),
                           bw_child_default(burst, BW_TRIGGER_DEATH)};
    children[0].delay = children[0].every = 0.06;
    children[0].count = 2;
    children[0].inherit = 0.5f;
    children[1].heading = BW_HEADING_TARGET;
    children[1].groups = SHIPS;
    children[2].heading = BW_HEADING_NORMAL;
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        defs[i].children = &children[i];
        defs[i].child_count = 1;
    }
    defs[3].explosion.radius = 4;
    defs[3].explosion.edge = 1;
    play_among_movers(&scene, defs, COUNT_OF(defs));
}

static void child_attacks_and_blasts_match_the_cpu(void **state) {
    (void)state;
    run_among_movers(play_children, 100);
}

static void play_knives(side *playing) {
    bw_bullet_def defs[4];
    fill_with_plain(defs, COUNT_OF(defs));
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        defs[i].hitbox_length = 1.2f;
    }
    defs[1].pierce.count = 2;
    defs[2].acceleration = v3(0, 0, -30);
    defs[3].sticks = true;
    arena scene = arena_open(playing, 24);
    scene.nearest = 7; // A capsule that starts inside a shape has no one point of contact.
    play_among_movers(&scene, defs, COUNT_OF(defs));
}

static void capsule_hitboxes_and_sticking_match_the_cpu(void **state) {
    (void)state;
    run_among_movers(play_knives, 0);
}

static void play_fields(side *playing) {
    arena scene = arena_open(playing, 25);
    bw_effects gate = bw_effects_default();
    gate.turn = 0.5f;
    gate.become = scene.types[0];
    for (int i = 0; i < 5; i++) {
        bw_field_def field = bw_field_def_default();
        field.shape = i % 2 == 0 ? bw_shape_sphere(8) : bw_shape_box(14, 10, 12);
        field.transform = random_transform(&scene.random, 8);
        field.acceleration = v3(i == 0 ? 30 : 0, 0, 0);
        field.pull = i == 1 ? 25 : 0;
        field.drag = i == 2 ? 2 : 0;
        field.time_scale = i == 3 ? 0.5f : 1;
        field.change = i == 4 ? &gate : NULL;
        field.except_team = i == 2 ? 7 : 0;
        assert_id(bw_field_create(playing->world, &field));
    }
    bw_bullet_def defs[2];
    fill_with_plain(defs, COUNT_OF(defs));
    defs[1].steering.turn = 1;
    play_among_movers(&scene, defs, COUNT_OF(defs));
}

static void every_kind_of_field_matches_the_cpu(void **state) {
    (void)state;
    run_among_movers(play_fields, 0);
}

/// Bullets wrap on X and reflect on Y, past two rings, and are all turned once by the host.
static void play_edges(side *playing) {
    bw_world *const world = playing->world;
    for (int i = 0; i < 2; i++) {
        bw_target_def def = bw_target_def_default();
        def.shape = bw_shape_sphere(0.3f);
        def.transform.position = v3(4 * i - 2, 0, 0);
        def.graze_radius = 1.2f;
        def.graze_on_entry = i == 1;
        add_target_from(world, &def);
    }
    bw_change faster = bw_change_default(BW_TRIGGER_GRAZE);
    faster.effects.speed = 30;
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.edges = (bw_edges){BW_SIDES_X, BW_SIDES_Y, 3};
    bw_bullet_def def = bw_bullet_def_default();
    def.traits = &traits;
    def.changes = &faster;
    def.change_count = 1;
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_layer ring = bw_layer_ring(50, 0.2, 21);
    bw_fire_def from = bw_fire_def_default();
    from.transform = turned(v3(0.1, 2.5, 0), 0.3);
    side_fire(playing, add_pattern(world, type, &ring, 1), &from);
    side_play(playing, 20);
    const bw_filter all = bw_filter_default();
    bw_effects swerve = bw_effects_default();
    swerve.turn = 0.4f;
    (void)bw_bullets_change(world, &all, &swerve);
    side_play(playing, 30);
}

static void edges_grazes_and_the_hosts_changes_match_the_cpu(void **state) {
    (void)state;
    trial tried = trial_of(play_edges, 64);
    tried.world.has_bounds = true;
    tried.world.bounds_min = v3(-4, -4, -1);
    tried.world.bounds_max = v3(4, 4, 1);
    tried.least_hits = 5;
    tried.least_others = 20;
    run_trial(&tried);
}

static void a_grenade_comes_to_rest_on_the_floor(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 2));
    add_target(gpu->world, bw_shape_plane(v3(0, 0, 1)), v3(0, 0, 0));
    bw_bullet_def def = bw_bullet_def_default();
    def.acceleration = v3(0, 0, -10);
    def.stopped_by = BW_GROUP_ALL;
    def.bounce = (bw_bounce){.count = BW_UNLIMITED, .keep = 1, .friction = 0.5f};
    side_shoot_at(gpu, add_type(gpu->world, &def), 1, v3(0, 0, 0.1001), v3(2, 0, 0));
    side_play(gpu, 40);
    bw_gpu_bullet bullet;
    assert_int_equal(bw_gpu_read_bullets(gpu->gpu, &bullet, 1), 1);
    // It falls for sqrt(2 h / g), and then slides v^2 / (2 friction g).
    assert_vec3(bullet.state.position, 2 * sqrt(2e-5) + 0.4, 0, 0.1, 2e-3);
    assert_vec3(bullet.state.velocity, 0, 0, 0, 0);
}

/// Forty bullets a step wear down a row of walls, of which the last is a mesh, and a ship's parts.
static void play_siege(side *playing) {
    bw_world *const world = playing->world;
    const bw_shape shapes[] = {bw_shape_box(0.1f, 9, 9), bw_shape_box(0.1f, 9, 9),
                               bw_shape_mesh(add_box_mesh(world, v3(0.1, 9, 9)))};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const bw_target_id wall =
            add_target(world, shapes[i], v3(i < 2 ? 2 + 0.3 * (double)i : 6, 0, 0));
        assert_ok(bw_target_set_health(world, wall, 17));
    }
    const bw_target_id ship = add_target(world, (bw_shape){.kind = BW_SHAPE_NONE}, v3(9, 0, 0));
    assert_ok(bw_target_set_health(world, ship, 45));
    for (int i = 0; i < 2; i++) {
        assert_ok(bw_part_set_health(world, add_part(world, ship, shapes[0], v3(0.3 * i, 0, 0)),
                                     i == 0 ? 9 : 90));
    }
    const bw_bullet_type_id type = add_plain_type(world, 0.05f);
    rng random = {26};
    for (uint64_t name = 1; name <= 160; name++) {
        // They come in pairs, which arrive at the same moment.
        side_shoot_at(playing, type, name,
                      v3(-0.05 * (double)((name + 1) & ~1u) / 2, random_between(&random, -4, 4), 0),
                      v3(60, 0, 0));
    }
    side_play(playing, 16);
}

static void check_siege(const side *gpu, uint32_t latency) {
    if (latency == 0) {
        assert_int_equal(gpu->hits.count, 3 * 17 + 45);
        assert_int_equal(gpu->breaks, 5);
    }
}

static void the_first_bullet_gets_the_kill_at_any_latency(void **state) {
    (void)state;
    trial tried = trial_of(play_siege, 256);
    tried.check = check_siege;
    tried.least_hits = 3 * 17 + 45;
    run_trial(&tried);
}

/// Shots of mixed damage, some of which pierce, cross a crowd in which some dozens break.
static void play_massacre(side *playing) {
    bw_world *const world = playing->world;
    rng random = {30};
    for (int i = 0; i < 60; i++) {
        const bw_target_id target =
            add_target(world, bw_shape_sphere(0.6f), random_vector(&random, 3));
        assert_ok(bw_target_set_health(world, target, 0.7f * (float)(1 + i % 9)));
    }
    bw_bullet_type_id types[3];
    for (uint32_t i = 0; i < COUNT_OF(types); i++) {
        bw_bullet_def def = bw_bullet_def_default();
        def.damage = 0.7f * (float)(1 + i);
        def.pierce.count = i / 2;
        types[i] = add_type(world, &def);
    }
    for (uint64_t name = 1; name <= 300; name++) {
        const bw_vec3 at = random_vector(&random, 3);
        side_shoot_at(playing, types[name % COUNT_OF(types)], name, v3(at.x - 7.5f, at.y, at.z),
                      v3(60, 0, 0));
    }
    side_play(playing, 14);
}

static void a_crowd_breaks_as_on_the_cpu(void **state) {
    (void)state;
    trial tried = trial_of(play_massacre, 512);
    tried.least_hits = 100;
    run_trial(&tried);
}

static void a_target_that_is_mended_or_replaced_stops_bullets_again(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(64, 3));
    const bw_shape shape = bw_shape_sphere(0.1f);
    const bw_bullet_type_id type = add_plain_type(gpu->world, 0);
    const bw_target_id ship = add_target(gpu->world, shape, v3(0, 0, 0));
    assert_ok(bw_target_set_health(gpu->world, ship, 2));
    // Bullet k arrives in the middle of step k.
    for (uint64_t k = 1; k <= 30; k++) {
        side_shoot_at(gpu, type, k, v3(-0.4 + (double)k, 0, 0), v3(-60, 0, 0));
    }
    side_play(gpu, 3);
    // The two hits that are on their way count against the new health, and the third has passed.
    assert_ok(bw_target_set_health(gpu->world, ship, 5));
    side_play(gpu, 8);
    assert_int_equal(gpu->hits.count, 5);
    assert_int_equal(gpu->breaks, 1);
    assert_ok(bw_target_set_health(gpu->world, ship, 1));
    side_play(gpu, 6);
    assert_int_equal(gpu->hits.count, 6);
    assert_ok(bw_target_set_health(gpu->world, ship, 1));
    side_play(gpu, 1);
    // Its heir owes nothing for the hit that has just broken it.
    assert_ok(bw_target_remove(gpu->world, ship));
    const bw_target_id heir = add_target(gpu->world, shape, v3(0, 0, 0));
    assert_ok(bw_target_set_health(gpu->world, heir, 3));
    side_play(gpu, 10);
    assert_int_equal(gpu->hits.count, 9);
    assert_int_equal(gpu->breaks, 3);
    assert_near(get_target(gpu->world, heir).damage, 3, 0);
}

/// One bullet is born inside a crowd, and another pierces a long row in two steps.
static void play_crowds(side *playing) {
    bw_bullet_def def = bw_bullet_def_default();
    def.pierce.count = BW_UNLIMITED;
    side_shoot_at(playing, add_type(playing->world, &def), 1, v3(0, 20, 0), v3(5000, 0, 0));
    def.radius = 5;
    side_shoot_at(playing, add_type(playing->world, &def), 2, v3(0, 0, 0), v3(1, 0, 0));
    rng random = {27};
    for (int i = 0; i < 120; i++) {
        add_target(playing->world, bw_shape_sphere(0.2f), v3(1 + i, 20, 0));
        add_target(playing->world, bw_shape_sphere(0.2f), random_vector(&random, i < 30 ? 3 : 9));
    }
    side_play(playing, 4);
}

static void a_piercing_bullet_hits_each_of_a_crowd_once(void **state) {
    (void)state;
    trial tried = trial_of(play_crowds, 16);
    tried.least_hits = 150;
    run_trial(&tried);
}

/// Bullets that bounce, stick or die start inside a wall of tiles, two thick and three deep. In a
/// flat game the wall stands on the plane, and otherwise it is a compound that is turned.
static void play_inside_walls(side *playing, bool is_flat) {
    bw_world *const world = playing->world;
    const bw_shape tile = bw_shape_box(1, 1, is_flat ? 0.2f : 3);
    const bw_transform pose = is_flat ? turned(v3(0, 0, 0), 0) : turned(v3(0, 0, 0.1), 0.4);
    bw_target_def wall = bw_target_def_default();
    wall.shape = (bw_shape){.kind = BW_SHAPE_NONE};
    wall.transform = pose;
    const bw_target_id whole = add_target_from(world, &wall);
    for (int row = 0; row < 5; row++) {
        for (int column = 0; column < 2; column++) {
            const bw_vec3 place = v3(column - 0.5, row - 2, 0);
            if (is_flat) {
                add_target(world, tile, place);
            } else {
                add_part(world, whole, tile, place);
            }
        }
    }
    add_target(world, bw_shape_sphere(0.8f), v3(0, 2.5, 0));
    bw_bullet_type_id types[4];
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        bw_bullet_def def = bw_bullet_def_default();
        def.stopped_by = BW_GROUP_ALL;
        def.radius = i == 1 ? 0 : 0.1f;
        def.bounce.count = i < 2 ? BW_UNLIMITED : 0;
        def.sticks = i == 2;
        types[i] = add_type(world, &def);
    }
    rng random = {28};
    for (uint64_t name = 1; name <= 48; name++) {
        const double x = random_between(&random, -0.6, 0.6);
        const double y = random_between(&random, -1.5, 2.2);
        bw_vec3 velocity = random_vector(&random, 5);
        velocity.z = is_flat ? 0 : velocity.z;
        side_shoot_at(playing, types[name % COUNT_OF(types)], name, v3(x, y, 0), velocity);
    }
    side_play(playing, 3);
}

static void play_inside_flat_walls(side *playing) {
    play_inside_walls(playing, true);
}

static void play_inside_turned_walls(side *playing) {
    play_inside_walls(playing, false);
}

static void bullets_that_are_born_in_walls_leave_as_on_the_cpu(void **state) {
    (void)state;
    for (int is_flat = 0; is_flat <= 1; is_flat++) {
        trial tried = trial_of(is_flat ? play_inside_flat_walls : play_inside_turned_walls, 64);
        tried.least_hits = 48;
        run_trial(&tried);
    }
}

/// Rays, of which every other bounces, meet a floor of tiles at its seams from either side.
static void play_seams(side *playing, bw_shape tile) {
    for (int i = 0; i < 8; i++) {
        // Each is turned, so that on some a buried face comes before the top.
        bw_target_def def = bw_target_def_default();
        def.shape = tile;
        def.transform = turned(v3(i + 0.5, -0.5, 0), i * PI / 2);
        bw_target_create(playing->world, &def);
    }
    bw_bullet_def def = bw_bullet_def_default();
    def.stopped_by = BW_GROUP_ALL;
    def.radius = 0;
    const bw_bullet_type_id ray = add_type(playing->world, &def);
    def.bounce.count = 5;
    const bw_bullet_type_id ricochet = add_type(playing->world, &def);
    rng random = {29};
    for (uint64_t name = 1; name <= 140; name++) {
        // With a whole slope, nothing is rounded and the ray meets the very seam.
        const double any = random_between(&random, -3, 3);
        const double slope = name <= 70 ? any : round(any);
        side_shoot_at(playing, name % 2 == 0 ? ray : ricochet, name,
                      v3(1 + (double)(name % 7) - 0.5 * slope, 0.5, 0), v3(60 * slope, -60, 0));
    }
    side_play(playing, 3);
}

static void rays_that_meet_a_seam_get_the_normal_of_the_floor(void **state) {
    (void)state;
    for (int is_mesh = 0; is_mesh <= 1; is_mesh++) {
        side *const gpu = open_gpu(gpu_def(256, 0));
        play_seams(gpu, is_mesh ? bw_shape_mesh(add_box_mesh(gpu->world, v3(1, 1, 1)))
                                : bw_shape_box(1, 1, 1));
        assert_int_equal(gpu->hits.count, 140);
        for (size_t i = 0; i < gpu->hits.count; i++) {
            assert_vec3(gpu->hits.items[i].normal, 0, 1, 0, 0.05);
        }
    }
}

static void a_bullet_that_is_born_in_walls_has_only_a_few_hits(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 0));
    bw_bullet_def def = bw_bullet_def_default();
    def.stopped_by = BW_GROUP_ALL;
    def.bounce.count = BW_UNLIMITED;
    const bw_bullet_type_id type = add_type(gpu->world, &def);
    for (int i = 0; i < 3; i++) {
        add_target(gpu->world, bw_shape_box(1, 1, 1), v3(0, i < 2 ? i : 2.19, 0));
    }
    side_shoot_at(gpu, type, 1, v3(0, 0.6, 0), v3(5, 0, 0));
    side_play(gpu, 2);
    assert_in_range(gpu->hits.count, 1, 8);
    // One that is only squeezed uses up its rounds, and time still passes.
    side_shoot_at(gpu, type, 2, v3(0, 1.595, 0), v3(0, 1, 0));
    side_play(gpu, 2);
    assert_in_range(gpu->hits.count, 9, 8 + 2 * 4 * 64);
}

int run_feature_tests(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(thrust_turning_and_homing_match_the_cpu),
        GPU_TEST(a_boomerang_keeps_its_own_target_as_on_the_cpu),
        GPU_TEST(every_trigger_and_effect_matches_the_cpu),
        GPU_TEST(child_attacks_and_blasts_match_the_cpu),
        GPU_TEST(capsule_hitboxes_and_sticking_match_the_cpu),
        GPU_TEST(every_kind_of_field_matches_the_cpu),
        GPU_TEST(edges_grazes_and_the_hosts_changes_match_the_cpu),
        GPU_TEST(a_grenade_comes_to_rest_on_the_floor),
        GPU_TEST(the_first_bullet_gets_the_kill_at_any_latency),
        GPU_TEST(a_crowd_breaks_as_on_the_cpu),
        GPU_TEST(a_target_that_is_mended_or_replaced_stops_bullets_again),
        GPU_TEST(a_piercing_bullet_hits_each_of_a_crowd_once),
        GPU_TEST(bullets_that_are_born_in_walls_leave_as_on_the_cpu),
        GPU_TEST(rays_that_meet_a_seam_get_the_normal_of_the_floor),
        GPU_TEST(a_bullet_that_is_born_in_walls_has_only_a_few_hits),
    };
    return cmocka_run_group_tests_name("features", tests, NULL, NULL);
}

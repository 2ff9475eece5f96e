// Free bullets and large attacks among moving targets, over hills.
#include "multitude.h"

#include "random.h"

enum { SHIPS = 1, GROUND = 2, TYPES = 4, FREE_BULLETS = 16000, ATTACKS = 12, CELLS = 24 };

#define EXTENT 24.0

bw_world_def multitude_world_def(void) {
    bw_world_def def = bw_world_def_default();
    def.max_bullets = 32768;
    def.max_targets = MULTITUDE_TARGETS + 1;
    def.forward = (bw_vec3){0, 0, -1};
    def.up = (bw_vec3){0, 1, 0};
    def.seed = 11;
    return def;
}

static void add_hills(bw_world *world, rng *random) {
    bw_vec3 corners[(CELLS + 1) * (CELLS + 1)];
    uint32_t indices[CELLS * CELLS][6];
    for (uint32_t z = 0; z <= CELLS; z++) {
        for (uint32_t x = 0; x <= CELLS; x++) {
            corners[z * (CELLS + 1) + x] =
                (bw_vec3){2.0f * (float)x, (float)random_between(random, 0, 3), 2.0f * (float)z};
        }
    }
    const uint32_t cell_corners[6] = {0, 1, CELLS + 1, 1, CELLS + 2, CELLS + 1};
    for (uint32_t cell = 0; cell < CELLS * CELLS; cell++) {
        for (int i = 0; i < 6; i++) {
            indices[cell][i] = cell + cell / CELLS + cell_corners[i];
        }
    }
    bw_mesh_def mesh = bw_mesh_def_default();
    mesh.positions = (const void *)corners;
    mesh.indices = (const void *)indices;
    mesh.vertex_count = (CELLS + 1) * (CELLS + 1);
    mesh.triangle_count = 2 * CELLS * CELLS;
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_mesh(bw_mesh_create(world, &mesh));
    def.groups = GROUND;
    def.transform = bw_transform_at(-CELLS, -15, -CELLS);
    bw_target_create(world, &def);
}

static void add_ships(multitude *scene, bw_world *world, rng *random) {
    const bw_shape shapes[] = {bw_shape_sphere(0.7f), bw_shape_box(1, 2, 0.5f),
                               bw_shape_capsule((bw_vec3){0, 0, 0}, (bw_vec3){1, 1, 0}, 0.4f)};
    for (int i = 0; i < MULTITUDE_TARGETS; i++) {
        bw_target_def def = bw_target_def_default();
        def.shape = shapes[i % 3];
        def.groups = SHIPS;
        def.health = 8;
        def.transform = random_transform(random, EXTENT);
        scene->targets[i] = bw_target_create(world, &def);
        scene->places[i] = def.transform.position;
    }
}

static void add_types(bw_world *world, bw_bullet_type_id types[TYPES]) {
    bw_bullet_def defs[TYPES];
    for (int i = 0; i < TYPES; i++) {
        defs[i] = bw_bullet_def_default();
        defs[i].hurts = SHIPS;
        defs[i].stopped_by = GROUND;
    }
    defs[1].acceleration = (bw_vec3){0, -30, 0};
    defs[1].bounce = (bw_bounce){.count = 2, .keep = 0.8f, .scatter = 0.1f};
    defs[2].radius = 0;
    defs[2].pierce.count = 2;
    defs[3].drag = 0.5f;
    defs[3].lifetime = 0.25;
    for (int i = 0; i < TYPES; i++) {
        types[i] = bw_bullet_type_create(world, &defs[i]);
    }
}

static void fire(bw_world *world, rng *random) {
    bw_bullet_type_id types[TYPES];
    add_types(world, types);
    for (int i = 0; i < FREE_BULLETS; i++) {
        bw_shot shot = bw_shot_default();
        shot.position = random_point(random, EXTENT);
        shot.velocity = random_point(random, 20);
        bw_bullet_shoot(world, types[i % TYPES], &shot);
    }
    const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 0.7), bw_layer_ring(8, 3, 6),
                               bw_layer_rotate(BW_AXIS_X, -2),  bw_layer_sphere(8, 1, 4),
                               bw_layer_rotate(BW_AXIS_Z, 3),   bw_layer_ring(16, 0.5, 1)};
    const bw_pattern_id patterns[] = {bw_pattern_create(world, types[0], layers, 6),
                                      bw_pattern_create(world, types[1], layers, 6)};
    for (int i = 0; i < ATTACKS; i++) {
        bw_fire_def from = bw_fire_def_default();
        from.transform = random_transform(random, EXTENT);
        from.age = 0.1 * i;
        bw_attack_fire(world, patterns[i % 2], &from);
    }
}

bool multitude_begin(multitude *scene, bw_world *world) {
    rng random = {7};
    add_hills(world, &random);
    add_ships(scene, world, &random);
    fire(world, &random);
    return bw_world_last_error(world)->code == BW_OK;
}

void multitude_step(multitude *scene, bw_world *world) {
    const double time = bw_world_time(world);
    for (int i = 0; i < MULTITUDE_TARGETS; i++) {
        scene->places[i].x += 0.05f * (float)(i % 7 - 3);
        const bw_quat rotation = bw_quat_from_axis_angle(scene->places[i], time + i);
        bw_target_move(world, scene->targets[i], (bw_transform){scene->places[i], rotation});
    }
    bw_world_step(world, 1.0 / 30);
}

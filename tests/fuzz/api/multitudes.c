// Calls that make enough at once to reach the shortcuts for large scenes: attacks whose nodes are
// cleared whole, the grid of targets, deep hierarchies, and lists of several blocks.
#include "../fuzz.h"
#include "host.h"

static void fire_swarm(host *h) {
    static const uint32_t kinds[] = {BW_LAYER_RING,   BW_LAYER_CONE, BW_LAYER_SPHERE,
                                     BW_LAYER_SPIRAL, BW_LAYER_ARC,  BW_LAYER_POLYGON};
    layer_data data;
    bw_layer layers[3];
    const uint32_t nodes = 4 + take_below(&h->in, 6);
    const double distance = take_size(&h->in, 16.0);
    layers[0] = bw_layer_ring(nodes, distance, take_number(&h->in, 8.0));
    layers[1] = take_chance(&h->in, 3) ? take_layer(h, &data) : bw_layer_rotate(BW_AXIS_Z, 2.0);
    const uint32_t leaves = 32 + take_below(&h->in, 4);
    const double radius = take_number(&h->in, 1.0);
    layers[2] = bw_layer_polygon(4, leaves, radius, take_number(&h->in, 2.0));
    layers[2].kind = kinds[take_below(&h->in, COUNT_OF(kinds))];
    layers[2].spread = 1.0;
    const bw_pattern_id pattern = bw_pattern_create(h->world, take_type(h), layers, 3);
    keep_id(&h->patterns, &pattern);
    if (pattern.generation == 0) {
        return;
    }
    const uint32_t refusals = h->refusals;
    const bw_fire_def def = take_firing(h);
    const bw_attack_id attack = bw_attack_fire(h->world, pattern, &def);
    h->refusals = refusals; // The pattern stays.
    keep_id(&h->attacks, &attack);
}

/// Thins an attack, so that dead rows lie among the live ones.
static void thin_attack(host *h) {
    bw_bullet_id leaves[MOST_BULLETS];
    const size_t count = bw_attack_bullets(h->world, take_attack(h), leaves, MOST_BULLETS);
    const size_t stride = 1 + take_below(&h->in, 40);
    const bool frees = take_chance(&h->in, 2);
    for (size_t i = take_below(&h->in, 40); i < count; i += stride) {
        const bw_vec3 velocity = {-3.0f, 1e9f, 0.5f};
        REQUIRE((frees ? bw_bullet_set_velocity(h->world, leaves[i], velocity)
                       : bw_bullet_kill(h->world, leaves[i])) == BW_OK);
    }
}

static void shoot_wall(host *h) {
    bw_shot shots[128];
    const bw_shot first = take_shot(h);
    const bw_vec3 gap = take_vec3(&h->in, 0.125);
    const uint32_t count = take_below(&h->in, COUNT_OF(shots) + 1);
    for (uint32_t i = 0; i < count; i++) {
        shots[i] = first;
        shots[i].position.x += (float)i * gap.y;
        shots[i].position.y += (float)i * gap.x;
    }
    bw_bullets_shoot(h->world, take_type(h), shots, count, NULL);
}

static void create_flock(host *h) {
    bw_target_def def = bw_target_def_default();
    def.shape = take_chance(&h->in, 2) ? take_shape(h) : bw_shape_sphere(0.25f);
    const float gap = (float)take_size(&h->in, 4.0);
    const uint32_t refusals = h->refusals;
    for (uint32_t i = 7 + take_below(&h->in, 64); i > 0; i--) {
        const uint32_t row = i / 6;
        def.transform.position = (bw_vec3){gap * (float)(i % 6), gap * (float)row, 0.0f};
        const bw_target_id id = bw_target_create(h->world, &def);
        keep_id(&h->targets, &id);
    }
    h->refusals = refusals; // The first may have been made.
}

/// A sheet of more triangles than two levels of a hierarchy hold, and a target of it.
static void create_terrain(host *h) {
    enum { SIDE = 7, CELLS = SIDE - 1 };
    bw_vec3 corners[SIDE * SIDE];
    uint32_t indices[6 * CELLS * CELLS];
    const float gap = (float)take_size(&h->in, 2.0);
    const float height = (float)take_number(&h->in, 1.0);
    for (uint32_t i = 0; i < COUNT_OF(corners); i++) {
        const uint32_t row = i / SIDE;
        corners[i] = (bw_vec3){gap * (float)(i % SIDE), gap * (float)row, height * (float)(i % 3)};
    }
    for (uint32_t i = 0; i < COUNT_OF(indices); i++) {
        static const uint32_t around[] = {0, 1, SIDE, 1, SIDE + 1, SIDE};
        indices[i] = i / 6 / CELLS * SIDE + i / 6 % CELLS + around[i % 6];
    }
    bw_mesh_def mesh = bw_mesh_def_default();
    mesh.positions = &corners[0].x;
    mesh.indices = indices;
    mesh.vertex_count = COUNT_OF(corners);
    mesh.triangle_count = COUNT_OF(indices) / 3;
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_mesh(bw_mesh_create(h->world, &mesh));
    def.transform = take_transform(&h->in);
    keep_id(&h->meshes, &def.shape.mesh);
    if (def.shape.mesh.generation != 0) {
        const uint32_t refusals = h->refusals;
        const bw_target_id id = bw_target_create(h->world, &def);
        h->refusals = refusals; // The mesh stays.
        keep_id(&h->targets, &id);
    }
}

const call multitude_calls[] = {
    {fire_swarm, 3},   {thin_attack, 3},    {shoot_wall, 1},
    {create_flock, 1}, {create_terrain, 1}, {NULL, 0},
};

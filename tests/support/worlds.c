// Keeps the memory of the tests' worlds, and turns refusals into failures.
#include "worlds.h"

#include "asserts.h"
#include "validation.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORLDS = 64 };

static struct {
    bw_world *world;
    void *memory;
} made[MAX_WORLDS];

bw_world_def world_def(uint32_t max_bullets) {
    bw_world_def def = bw_world_def_default();
    def.max_bullets = max_bullets;
    return def;
}

bw_world *make_world_from(const bw_world_def *def) {
    bw_error error = {0};
    if (bw_world_def_check(def, &error) != BW_OK) {
        fail_msg("%s", error.message);
    }
    size_t slot = 0;
    while (slot + 1 < MAX_WORLDS && made[slot].memory != NULL) {
        slot++;
    }
    assert_null(made[slot].memory);

    const size_t size = bw_world_memory_size(def);
    void *memory = malloc(size);
    if (memory != NULL) {
        made[slot].memory = memset(memory, 0xA5, size);
        made[slot].world = validated(bw_world_init(def, memory, size));
    }
    assert_non_null(made[slot].world);
    return made[slot].world;
}

bw_world *make_world(uint32_t max_bullets) {
    const bw_world_def def = world_def(max_bullets);
    return make_world_from(&def);
}

void free_world(bw_world *world) {
    for (size_t slot = 0; slot < MAX_WORLDS; slot++) {
        if (made[slot].world == world) {
            free(made[slot].memory);
            made[slot].memory = NULL;
            made[slot].world = NULL;
        }
    }
}

int provide_world(void **state) {
    *state = make_world(4096);
    return 0;
}

int free_worlds(void **state) {
    (void)state;
    for (size_t slot = 0; slot < MAX_WORLDS; slot++) {
        free_world(made[slot].world);
    }
    return 0;
}

static void require(const bw_world *world, bool accepted) {
    if (!accepted) {
        fail_msg("refused: %s", bw_world_last_error(world)->message);
    }
}

bw_bullet_type_id add_type(bw_world *world, const bw_bullet_def *def) {
    const bw_bullet_type_id type = bw_bullet_type_create(world, def);
    require(world, type.generation != 0);
    return type;
}

bw_bullet_type_id add_plain_type(bw_world *world, float radius) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = radius;
    return add_type(world, &def);
}

bw_pattern_id add_pattern(bw_world *world, bw_bullet_type_id type, const bw_layer *layers,
                          uint32_t layer_count) {
    const bw_pattern_id pattern = bw_pattern_create(world, type, layers, layer_count);
    require(world, pattern.generation != 0);
    return pattern;
}

bw_target_id add_target_from(bw_world *world, const bw_target_def *def) {
    const bw_target_id target = bw_target_create(world, def);
    require(world, target.generation != 0);
    return target;
}

bw_target_id add_target(bw_world *world, bw_shape shape, bw_vec3 position) {
    return add_target_in(world, BW_GROUP_DEFAULT, shape, position);
}

bw_target_id add_target_in(bw_world *world, uint32_t groups, bw_shape shape, bw_vec3 position) {
    bw_target_def def = bw_target_def_default();
    def.groups = groups;
    def.shape = shape;
    def.transform.position = position;
    return add_target_from(world, &def);
}

bw_part_id add_part(bw_world *world, bw_target_id target, bw_shape shape, bw_vec3 position) {
    bw_part_def def = bw_part_def_default();
    def.shape = shape;
    def.transform.position = position;
    const bw_part_id part = bw_part_create(world, target, &def);
    require(world, part.generation != 0);
    return part;
}

bw_mesh_id add_box_mesh(bw_world *world, bw_vec3 size) {
    static const uint32_t indices[] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    float corners[8][3];
    for (uint32_t i = 0; i < 8; i++) {
        corners[i][0] = size.x * (i & 1u ? 0.5f : -0.5f);
        corners[i][1] = size.y * (i & 2u ? 0.5f : -0.5f);
        corners[i][2] = size.z * (i & 4u ? 0.5f : -0.5f);
    }
    bw_mesh_def def = bw_mesh_def_default();
    def.positions = corners[0];
    def.vertex_count = 8;
    def.indices = indices;
    def.triangle_count = 12;
    const bw_mesh_id mesh = bw_mesh_create(world, &def);
    require(world, mesh.generation != 0);
    return mesh;
}

bw_mesh_id add_valley_mesh(bw_world *world) {
    static const float corners[] = {-50, -50, 25, 0, -50, 0, 50, -50, 25,
                                    -50, 50,  25, 0, 50,  0, 50, 50,  25};
    static const uint32_t indices[] = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4};
    bw_mesh_def def = bw_mesh_def_default();
    def.positions = corners;
    def.vertex_count = 6;
    def.indices = indices;
    def.triangle_count = 4;
    const bw_mesh_id mesh = bw_mesh_create(world, &def);
    require(world, mesh.generation != 0);
    return mesh;
}

bw_bullet_id shoot(bw_world *world, bw_bullet_type_id type, bw_vec3 position, bw_vec3 velocity) {
    bw_shot shot = bw_shot_default();
    shot.position = position;
    shot.velocity = velocity;
    const bw_bullet_id bullet = bw_bullet_shoot(world, type, &shot);
    require(world, bullet.generation != 0);
    return bullet;
}

bw_attack_id fire_from(bw_world *world, bw_pattern_id pattern, const bw_fire_def *def) {
    const bw_attack_id attack = bw_attack_fire(world, pattern, def);
    require(world, attack.generation != 0);
    return attack;
}

bw_attack_id fire(bw_world *world, bw_pattern_id pattern) {
    const bw_fire_def def = bw_fire_def_default();
    return fire_from(world, pattern, &def);
}

bw_bullet_state get_bullet(bw_world *world, bw_bullet_id bullet) {
    bw_bullet_state state = {0};
    require(world, bw_bullet_get(world, bullet, &state) == BW_OK);
    return state;
}

bw_attack_state get_attack(bw_world *world, bw_attack_id attack) {
    bw_attack_state state = {0};
    require(world, bw_attack_get(world, attack, &state) == BW_OK);
    return state;
}

bw_target_state get_target(bw_world *world, bw_target_id target) {
    bw_target_state state = {0};
    require(world, bw_target_get(world, target, &state) == BW_OK);
    return state;
}

bw_part_state get_part(bw_world *world, bw_part_id part) {
    bw_part_state state = {0};
    require(world, bw_part_get(world, part, &state) == BW_OK);
    return state;
}

bw_bullet_id get_leaf(bw_world *world, bw_attack_id attack, uint32_t index) {
    const size_t capacity = (size_t)index + 1;
    bw_bullet_id *leaves = test_calloc(capacity, sizeof *leaves);
    const size_t count = bw_attack_bullets(world, attack, leaves, capacity);
    const bw_bullet_id leaf = leaves[index];
    test_free(leaves);
    assert_true(index < count);
    return leaf;
}

bw_events step(bw_world *world, double dt) {
    require(world, bw_world_step(world, dt) == BW_OK);
    return bw_world_events(world);
}

// Adds one step's events of one kind to a log, with their times moved on by `start`.
#define APPEND(log, events, array, count, start)                                                   \
    append((log)->array, &(log)->count, (events).array, (events).count, sizeof(log)->array[0],     \
           (size_t)((char *)&(log)->array[0].time - (char *)(log)->array), (start))

static void append(void *kept, uint32_t *total, const void *events, uint32_t count, size_t size,
                   size_t time_offset, double start) {
    for (uint32_t i = 0; i < count && *total + i < LOG_CAPACITY; i++) {
        char *event = (char *)kept + (*total + i) * size;
        memcpy(event, (const char *)events + i * size, size);
        float time = 0.0f;
        memcpy(&time, event + time_offset, sizeof time);
        time = (float)(start + (double)time);
        memcpy(event + time_offset, &time, sizeof time);
    }
    *total += count;
}

const event_log *play(bw_world *world, double seconds, double hz) {
    static event_log log;
    memset(&log, 0, sizeof log);
    const long steps = lround(seconds * hz);
    for (long i = 0; i < steps; i++) {
        const bw_events events = step(world, 1.0 / hz);
        const double start = (double)i / hz;
        APPEND(&log, events, hits, hit_count, start);
        APPEND(&log, events, deaths, death_count, start);
        APPEND(&log, events, attack_ends, attack_end_count, start);
        APPEND(&log, events, volleys, volley_count, start);
        APPEND(&log, events, grazes, graze_count, start);
        APPEND(&log, events, explosions, explosion_count, start);
        APPEND(&log, events, breaks, break_count, start);
        log.missed += events.missed;
    }
    return &log;
}

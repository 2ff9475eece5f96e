// Trails and crowds for tests.
#include "companions.h"

#include "asserts.h"

#include <stdlib.h>
#include <string.h>

static void *blocks[256];
static size_t block_count;

static unsigned char *dirty_bytes(size_t size) {
    assert_true(block_count < sizeof blocks / sizeof blocks[0]);
    unsigned char *const bytes = malloc(size);
    if (bytes == NULL) {
        abort();
    }
    blocks[block_count++] = bytes;
    return memset(bytes, 0xFF, size);
}

void *dirty_block(size_t size) {
    return dirty_bytes(size + 1) + 1;
}

int free_companions(void **state) {
    (void)state;
    while (block_count > 0) {
        free(blocks[--block_count]);
    }
    return 0;
}

bw_trails *make_trails_from(const bw_trails_def *def) {
    const size_t size = bw_trails_memory_size(def);
    bw_trails *const trails = bw_trails_init(def, dirty_block(size), size);
    assert_non_null(trails);
    return trails;
}

bw_trails *make_trails(uint32_t max_trails, float spacing, float lifetime) {
    bw_trails_def def = bw_trails_def_default();
    def.max_trails = max_trails;
    bw_trails *const trails = make_trails_from(&def);
    bw_trail_style style = bw_trail_style_default();
    style.spacing = spacing;
    style.lifetime = lifetime;
    style.head_width = 2.0f;
    style.tail_width = 2.0f;
    assert_ok(bw_trails_set_style(trails, 1, &style));
    return trails;
}

bw_trail_mesh make_mesh(uint32_t points) {
    bw_trail_mesh mesh = bw_trail_mesh_default();
    mesh.flat = 1;
    mesh.vertex_capacity = 2 * points;
    mesh.index_capacity = 6 * (points - 1);
    mesh.vertices = (void *)dirty_bytes(mesh.vertex_capacity * sizeof(bw_trail_vertex));
    mesh.indices = (void *)dirty_bytes(mesh.index_capacity * sizeof(uint32_t));
    return mesh;
}

uint32_t update_trails(bw_trails *trails, double dt, const bw_trail_mesh *mesh) {
    assert_ok(bw_trails_update(trails, dt, mesh));
    return bw_trails_stats(trails).vertices / 2;
}

bw_vec3 mesh_point(const bw_trail_mesh *mesh, uint32_t point) {
    const bw_trail_vertex *const pair = mesh->vertices + 2 * point;
    return narrow(d3_lerp(widen(pair[0].position), widen(pair[1].position), 0.5));
}

bw_vec3 mesh_span(const bw_trail_mesh *mesh, uint32_t point) {
    const bw_trail_vertex *const pair = mesh->vertices + 2 * point;
    return narrow(d3_sub(widen(pair[1].position), widen(pair[0].position)));
}

bw_crowd *make_crowd_from(const bw_crowd_def *def) {
    const size_t size = bw_crowd_memory_size(def);
    bw_crowd *const crowd = bw_crowd_init(def, dirty_block(size), size);
    assert_non_null(crowd);
    return crowd;
}

bw_agent_id add_agent(bw_crowd *crowd, bw_vec3 position, bw_vec3 goal) {
    bw_agent_def def = bw_agent_def_default();
    def.position = position;
    const bw_agent_id agent = bw_agent_create(crowd, &def);
    assert_id(agent);
    assert_ok(bw_agent_set_goal(crowd, agent, goal));
    return agent;
}

bw_agent_state get_agent(bw_crowd *crowd, bw_agent_id agent) {
    bw_agent_state state;
    assert_ok(bw_agent_get(crowd, agent, &state));
    return state;
}

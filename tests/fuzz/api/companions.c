// Calls on the trails and the crowd that go with the host's world.
#include "../fuzz.h"
#include "host.h"

#include <math.h>

enum { TRAILS = 12, POINTS = 11, STYLES = 2, AGENTS = 11 };

void open_companions(host *h, bw_simd simd) {
    bw_trails_def trails = bw_trails_def_default();
    trails.max_trails = TRAILS;
    trails.max_points = POINTS;
    trails.max_styles = STYLES;
    trails.simd = simd;
    size_t size = bw_trails_memory_size(&trails);
    h->trails_memory = malloc(size);
    h->trails = bw_trails_init(&trails, h->trails_memory, size);

    bw_crowd_def crowd = bw_crowd_def_default();
    crowd.max_agents = AGENTS;
    crowd.planar = take_below(&h->in, 2);
    crowd.snap_distance = take_chance(&h->in, 2) ? 1e9f : 4.0f;
    crowd.simd = simd;
    size = bw_crowd_memory_size(&crowd);
    h->crowd_memory = malloc(size);
    h->crowd = bw_crowd_init(&crowd, h->crowd_memory, size);
    REQUIRE(h->trails != NULL && h->crowd != NULL);
}

static void set_style(host *h) {
    static const field fields[] = {{offsetof(bw_trail_style, spacing), FLOAT, 1},
                                   {offsetof(bw_trail_style, lifetime), FLOAT, 2},
                                   {offsetof(bw_trail_style, head_width), FLOAT, 1},
                                   {offsetof(bw_trail_style, tail_width), FLOAT, 1}};
    bw_trail_style style = bw_trail_style_default();
    take_fields(&h->in, &style, fields, COUNT_OF(fields), 3);
    bw_trails_set_style(h->trails, take_count(&h->in, STYLES + 2), &style);
}

static void change_trail(host *h) {
    bw_trail_id trail;
    take_id(h, &h->trail_ids, &trail);
    const bw_vec3 point = take_vec3(&h->in, 4.0);
    switch (take_below(&h->in, 8)) {
    case 0:
        bw_trail_release(h->trails, trail);
        break;
    case 1:
        bw_trails_shift_origin(h->trails, point);
        break;
    case 2:
    case 3:
        trail = bw_trail_create(h->trails, 1 + take_count(&h->in, STYLES), point);
        keep_id(&h->trail_ids, &trail);
        break;
    default:
        bw_trail_move(h->trails, trail, point);
    }
}

static void update_trails(host *h) {
    bw_trail_vertex vertices[2 * TRAILS * POINTS / 2];
    uint32_t indices[6 * TRAILS * POINTS / 2];
    bw_trail_mesh mesh = bw_trail_mesh_default();
    mesh.vertices = vertices;
    mesh.indices = indices;
    mesh.vertex_capacity = COUNT_OF(vertices);
    mesh.index_capacity = COUNT_OF(indices);
    mesh.camera = take_vec3(&h->in, 4.0);
    mesh.flat = take_below(&h->in, 2);
    if (!h->may_lack_events) {
        bw_trails_follow(h->trails, h->world);
    }
    if (bw_trails_update(h->trails, take_size(&h->in, 0.25), &mesh) != BW_OK) {
        return;
    }
    const bw_trail_stats stats = bw_trails_stats(h->trails);
    for (uint32_t i = 0; i < stats.vertices; i++) {
        REQUIRE(is_finite(vertices[i].position) && isfinite(vertices[i].u));
    }
    for (uint32_t i = 0; i < stats.indices; i++) {
        REQUIRE(indices[i] < stats.vertices);
    }
    digest(h, vertices, h->trails_may_differ ? 0 : stats.vertices * sizeof *vertices);
}

static void change_agent(host *h) {
    bw_agent_id agent;
    take_id(h, &h->agents, &agent);
    bw_agent_def def = bw_agent_def_default();
    def.position = take_vec3(&h->in, 4.0);
    switch (take_below(&h->in, 8)) {
    case 0:
        bw_agent_remove(h->crowd, agent);
        break;
    case 1:
        bw_crowd_shift_origin(h->crowd, def.position);
        break;
    case 2:
    case 3:
        def.heading = take_vec3(&h->in, 1.0);
        def.scale = (float)take_size(&h->in, 2.0);
        agent = bw_agent_create(h->crowd, &def);
        keep_id(&h->agents, &agent);
        break;
    default:
        bw_agent_set_goal(h->crowd, agent, def.position);
    }
}

static void update_crowd(host *h) {
    bw_crowd_update(h->crowd, take_size(&h->in, 0.25));
    float matrices[AGENTS * 16];
    const size_t count = bw_crowd_write_instances(h->crowd, matrices, AGENTS);
    for (size_t i = 0; i < 16 * count; i++) {
        REQUIRE(isfinite(matrices[i]));
    }
    digest(h, matrices, 16 * count * sizeof *matrices);
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(0.5f);
    const uint32_t refusals = h->refusals;
    bw_crowd_sync_targets(h->crowd, h->world, &def);
    h->refusals = refusals; // The rest is still done.
}

const call companion_calls[] = {
    {set_style, 1},    {change_trail, 3}, {update_trails, 4},
    {change_agent, 3}, {update_crowd, 2}, {NULL, 0},
};

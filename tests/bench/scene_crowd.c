// The crowd scene: easing 100,000 agents, against the same sums over an array of structs.
#include "bench.h"
#include "random.h"
#include "scenes.h"

#include <bulletweave/crowd.h>
#include <cglm/vec3.h>
#include <stdlib.h>

enum { FRAMES_A_TICK = 6 };

typedef struct plain_agent {
    vec3 position, heading, goal;
} plain_agent;

/// Either side. Both draw the same goals.
typedef struct herd {
    bw_crowd_def def;
    bw_crowd *crowd; ///< Null on the plain side.
    bw_agent_id *ids;
    plain_agent *agents;
    rng random;
    uint32_t frame;
} herd;

static void give_goals(void *context) {
    herd *const h = context;
    for (uint32_t i = h->frame++ % FRAMES_A_TICK; i < h->def.max_agents; i += FRAMES_A_TICK) {
        float *const goal = h->agents[i].goal;
        goal[0] += (float)random_between(&h->random, -0.2, 0.2);
        goal[1] += (float)random_between(&h->random, -0.2, 0.2);
        if (h->crowd != NULL) {
            bw_agent_set_goal(h->crowd, h->ids[i], (bw_vec3){goal[0], goal[1], goal[2]});
        }
    }
}

static void crowd_frame(void *context) {
    const herd *const h = context;
    bw_crowd_update(h->crowd, BENCH_DT);
}

/// Multiplies the tangent of a quarter of the angle from `direction` to `heading` by `factor`.
static void turn_plainly(vec3 heading, vec3 direction, float factor) {
    vec3 across;
    glm_vec3_add(heading, direction, across);
    const float b = fmaxf(glm_vec3_norm(across), 1e-6f);
    glm_vec3_muladds(direction, -glm_vec3_dot(across, direction), across);
    const float run = 2.0f + b;
    const float rise_square = factor * factor * (4.0f - b * b);
    const float inverse = 1.0f / ((run * run + rise_square) * b);
    const float half_cosine = (run * run - rise_square) * b * inverse;
    glm_vec3_scale(direction, 2.0f * half_cosine * half_cosine - 1.0f, heading);
    glm_vec3_muladds(across, 8.0f * factor * run * half_cosine * inverse, heading);
    glm_vec3_normalize(heading);
}

static void plain_frame(void *context) {
    const herd *const h = context;
    const bw_crowd_def def = h->def;
    const float decay = expf(-def.move_rate * (float)BENCH_DT);
    const float turn = expf(-def.turn_rate * (float)BENCH_DT);
    for (plain_agent *agent = h->agents; agent < h->agents + h->def.max_agents; agent++) {
        vec3 travel;
        glm_vec3_sub(agent->goal, agent->position, travel);
        const float distance = glm_vec3_norm(travel);
        glm_vec3_copy(agent->goal, agent->position);
        if (distance > def.snap_distance) {
            continue;
        }
        glm_vec3_muladds(travel, -decay, agent->position);
        if (distance > def.hold_distance) {
            const bool arrives = distance * decay < def.hold_distance;
            glm_vec3_scale(travel, 1.0f / distance, travel);
            turn_plainly(agent->heading, travel,
                         arrives ? powf(def.hold_distance / distance, def.turn_rate / def.move_rate)
                                 : turn);
        }
    }
}

static herd make_herd(void) {
    herd h = {.def = bw_crowd_def_default(), .random = {9}};
    h.def.max_agents = bench_sized(100000);
    h.agents = bench_allocate(h.def.max_agents, sizeof *h.agents);
    for (plain_agent *agent = h.agents; agent < h.agents + h.def.max_agents; agent++) {
        const bw_vec3 p = random_point(&h.random, 100.0);
        *agent = (plain_agent){{p.x, p.y, 0.0f}, {1.0f, 0.0f, 0.0f}, {p.x, p.y, 0.0f}};
    }
    return h;
}

/// The agents whose position and heading agree on both sides.
static uint64_t count_agreeing(const herd *ours, const herd *theirs) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < ours->def.max_agents; i++) {
        bw_agent_state state;
        bw_agent_get(ours->crowd, ours->ids[i], &state);
        vec3 position = {state.position.x, state.position.y, state.position.z};
        vec3 heading = {state.heading.x, state.heading.y, state.heading.z};
        count += glm_vec3_distance(position, theirs->agents[i].position) < 0.001f &&
                 glm_vec3_distance(heading, theirs->agents[i].heading) < 0.01f;
    }
    return count;
}

void scene_crowd(void) {
    if (!bench_wants("scalar")) {
        return;
    }
    herd ours = make_herd();
    herd theirs = make_herd();
    const size_t size = bw_crowd_memory_size(&ours.def);
    void *const memory = bench_take_block(size);
    ours.crowd = bw_crowd_init(&ours.def, memory, size);
    ours.ids = bench_allocate(ours.def.max_agents, sizeof *ours.ids);
    for (uint32_t i = 0; i < ours.def.max_agents; i++) {
        bw_agent_def def = bw_agent_def_default();
        def.position = (bw_vec3){ours.agents[i].goal[0], ours.agents[i].goal[1], 0.0f};
        ours.ids[i] = bw_agent_create(ours.crowd, &def);
    }

    bench_measure(&(bench_match){.baseline = "scalar",
                                 .ours = {crowd_frame, &ours, give_goals},
                                 .theirs = {plain_frame, &theirs, give_goals},
                                 .turns = 9,
                                 .frames = 18,
                                 .faster = 4.0});
    bench_same_work("agents that end alike", count_agreeing(&ours, &theirs), ours.def.max_agents,
                    0.01);
    free(ours.ids);
    free(ours.agents);
    free(theirs.agents);
    free(memory);
}

// The horde. Each crawler thinks only six times a second, and a crowd smooths its moves.
#include "arena.h"

#include <stdlib.h>

#define THOUGHTS_A_SECOND 6.0f
#define BIRTHS_A_SECOND 25.0f
#define SPEED 4.0f
#define HOVER 0.3f
#define SIGHT 6.0f
#define REACH 0.9f

/// A crawler's place in the parade, which is five spiral arms that turn about the boss.
static bw_vec3 post_of(uint32_t index, double time) {
    uint32_t seed = index * 2654435761u;
    const float radius = 5 + 24 * sqrtf(random_between(&seed, 0, 1));
    const float arm = TAU * ((float)(index % 5) + random_between(&seed, 0, 0.6f)) / 5;
    const bw_vec3 post = v3_scale(v3_polar(arm - 0.09f * radius + 0.09f * (float)time, 0), radius);
    return v3(post.x, post.y, HOVER);
}

static void give_birth(horde *h, uint32_t index, bw_vec3 position) {
    bw_agent_def def = bw_agent_def_default();
    def.position = position;
    def.user_data = index;
    h->crawlers[index] = (crawler){bw_agent_create(h->crowd, &def), position};
}

void horde_create(horde *h, stage *s) {
    bw_crowd_def def = bw_crowd_def_default();
    def.max_agents = HORDE;
    def.snap_distance = 5; // They trail their goals by about SPEED / move_rate.
    def.turn_rate = 5;
    def.workers = s->workers;
    const size_t size = bw_crowd_memory_size(&def);
    h->memory = allocate(size);
    h->crowd = bw_crowd_init(&def, h->memory, size);

    h->body = bw_target_def_default();
    h->body.shape = bw_shape_sphere(0.35f);
    h->body.groups = bw_group_find(s->world, "horde");
    h->body.team = TEAM_BOSS;
    h->body.health = 1;
    for (uint32_t i = 0; i < HORDE; i++) {
        give_birth(h, i, clear_of_walls(post_of(i, 0), 0.4f));
    }
}

void horde_destroy(horde *h) {
    free(h->memory);
}

bw_vec3 horde_kill(horde *h, stage *s, uint64_t index) {
    bw_agent_state state;
    bw_agent_get(h->crowd, h->crawlers[index].agent, &state);
    bw_agent_remove(h->crowd, h->crawlers[index].agent);
    h->crawlers[index].agent = (bw_agent_id){0, 0};
    sparks_spray(&s->sparks, state.position, v3(0, 0, 1), 5, 5, 0xFF7850FF);
    return state.position;
}

/// Takes one stride toward the prey or the post. Returns whether the crawler bit, and so died.
static bool think(horde *h, stage *s, uint32_t index, bw_vec3 prey) {
    crawler *one = &h->crawlers[index];
    bw_agent_state state;
    bw_agent_get(h->crowd, one->agent, &state);
    const float distance = v3_length(v3_sub(prey, state.position));
    if (distance < REACH) {
        horde_kill(h, s, index);
        return true;
    }
    // One in two hundred hunts from any distance.
    const bool hunts = distance < SIGHT || index % 200 == 0;
    const bw_vec3 aim = hunts ? v3(prey.x, prey.y, HOVER) : post_of(index, bw_world_time(s->world));
    const bw_vec3 way = v3_sub(aim, one->goal);
    const float stride = fminf(v3_length(way), SPEED / THOUGHTS_A_SECOND);
    one->goal = clear_of_walls(v3_along(one->goal, v3_unit(way), stride), 0.4f);
    bw_agent_set_goal(h->crowd, one->agent, one->goal);
    return false;
}

uint32_t horde_update(horde *h, stage *s, bw_vec3 prey, bool breeds, float dt) {
    uint32_t bites = 0;
    h->births = breeds ? fminf(h->births + BIRTHS_A_SECOND * dt, 10) : 0;
    h->thoughts += HORDE * THOUGHTS_A_SECOND * dt;
    while (h->thoughts >= 1) {
        h->thoughts--;
        h->next = (h->next + 1) % HORDE;
        if (h->crawlers[h->next].agent.generation != 0) {
            bites += think(h, s, h->next, prey);
        } else if (h->births >= 1) {
            h->births--;
            give_birth(h, h->next, v3(0, 0, HOVER));
        }
    }
    const uint64_t start = stage_clock();
    bw_crowd_update(h->crowd, dt);
    bw_crowd_sync_targets(h->crowd, s->world, &h->body);
    stage_charge(s, PASS_CROWD, start);
    return bites;
}

void horde_draw(horde *h, stage *s, canvas *c) {
    const uint64_t start = stage_clock();
    const size_t count = bw_crowd_write_instances(h->crowd, &h->matrices[0][0], HORDE);
    stage_charge(s, PASS_CROWD, start);
    draw_solids(c, SOLID_GEM, &h->matrices[0][0], count, v3(0.36f, 0.17f, 0.17f),
                (paint){0x9C2838FF, 0xFF482820});
}

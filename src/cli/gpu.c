// The operations of a playback whose bullets are on the GPU. Each step waits for all of its events.
#include "gpu.h"

#ifndef BW_HAS_GPU_HEADLESS

bool move_to_gpu(playback *playing, const char *api) {
    (void)playing;
    (void)api;
    return complain("this build has no --gpu, which needs EGL and libepoxy");
}

#else

#include "headless.h"
#include "warnings.h"

#include <bulletweave/gpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Events of one kind, from the world and from each delivery of the GPU.
typedef struct pile {
    void *items;
    uint32_t count;
} pile;

typedef struct gpu_playback {
    bw_headless *host;
    bw_gpu *gpu;
    void *memory;
    pile hits, deaths, attack_ends, volleys, grazes, explosions, breaks;
    bw_vulkan_range buffers[2];                                     ///< Instances and commands.
    playback_bullet *(*list_own)(playback *playing, size_t *count); ///< The world's.
} gpu_playback;

static bool complain_of_world(const playback *playing) {
    return complain("%s: %s", playing->path, bw_world_last_error(playing->world)->message);
}

static bool pile_up(pile *to, const void *items, uint32_t count, size_t size) {
    if (count == 0) {
        return true;
    }
    char *grown = realloc(to->items, ((size_t)to->count + count) * size);
    if (!grown) {
        return complain("out of memory");
    }
    memcpy(grown + to->count * size, items, count * size);
    to->items = grown;
    to->count += count;
    return true;
}

static bool gather(gpu_playback *ours, bw_events events) {
    return pile_up(&ours->hits, events.hits, events.hit_count, sizeof *events.hits) &&
           pile_up(&ours->deaths, events.deaths, events.death_count, sizeof *events.deaths) &&
           pile_up(&ours->attack_ends, events.attack_ends, events.attack_end_count,
                   sizeof *events.attack_ends) &&
           pile_up(&ours->volleys, events.volleys, events.volley_count, sizeof *events.volleys) &&
           pile_up(&ours->grazes, events.grazes, events.graze_count, sizeof *events.grazes) &&
           pile_up(&ours->explosions, events.explosions, events.explosion_count,
                   sizeof *events.explosions) &&
           pile_up(&ours->breaks, events.breaks, events.break_count, sizeof *events.breaks);
}

static bool step_gpu(playback *playing, double dt) {
    gpu_playback *ours = playing->context;
    if (bw_gpu_step(ours->gpu, dt) != BW_OK) {
        return complain_of_world(playing);
    }
    ours->hits.count = ours->deaths.count = ours->attack_ends.count = ours->breaks.count = 0;
    ours->volleys.count = ours->grazes.count = ours->explosions.count = 0;
    bool has_room =
        gather(ours, bw_world_events(playing->world)) && gather(ours, bw_gpu_events(ours->gpu));
    // What did not fit the GPU's arrays still belongs to this step.
    while (has_room && bw_gpu_stats(ours->gpu).queued > 0 && bw_gpu_drain(ours->gpu)) {
        has_room = gather(ours, bw_gpu_events(ours->gpu));
    }
    return has_room;
}

static bool fire_now(bw_gpu *gpu, const bw_cue *cue) {
    if (cue->kind == BW_CUE_PATTERN) {
        return bw_gpu_attack_fire(gpu, cue->pattern, &cue->fire).generation != 0;
    }
    bw_shot shot = bw_shot_default();
    shot.position = cue->fire.transform.position;
    shot.velocity = cue->fire.velocity;
    shot.user_data = cue->fire.user_data;
    shot.shooter = cue->fire.shooter;
    shot.target = cue->fire.target;
    shot.team = cue->fire.team;
    return bw_gpu_bullet_shoot(gpu, cue->bullet, &shot).generation != 0;
}

/// The scene hands all other cues to the world's emitters, which fire on the GPU.
static bool take_cue(playback *playing, const bw_cue *cue) {
    const gpu_playback *ours = playing->context;
    const char *lack = cue->kind == BW_CUE_BULLETML ? "the GPU lacks BulletML"
                       : cue->time_scale != 1.0f    ? "the GPU lacks an attack's time_scale"
                                                    : NULL;
    if (lack) {
        playback_fail(playing, lack);
        return true;
    }
    const bool is_ours =
        cue->delay == 0.0 && (cue->kind == BW_CUE_PATTERN || cue->kind == BW_CUE_BULLET);
    if (is_ours && !fire_now(ours->gpu, cue)) {
        char refusal[720];
        (void)snprintf(refusal, sizeof refusal, "refused to fire '%s': %s", cue->name,
                       bw_world_last_error(playing->world)->message);
        playback_hear_refusal(playing, refusal);
    }
    return is_ours;
}

static playback_bullet *list_gpu_bullets(playback *playing, size_t *count) {
    const gpu_playback *ours = playing->context;
    const size_t capacity = (size_t)bw_gpu_stats(ours->gpu).bullets + 1;
    bw_gpu_bullet *read = calloc(capacity, sizeof *read);
    playback_bullet *own = ours->list_own(playing, count);
    playback_bullet *bullets =
        read && own ? realloc(own, (*count + capacity) * sizeof *bullets) : NULL;
    const size_t alive = bullets ? bw_gpu_read_bullets(ours->gpu, read, capacity) : 0;
    for (size_t i = 0; i < alive; i++) {
        const bw_bullet_state *state = &read[i].state;
        if (state->active) {
            bullets[(*count)++] =
                (playback_bullet){read[i].id, state->type, state->position, state->radius};
        }
    }
    free(read);
    if (!bullets && own) {
        free(own);
        complain("out of memory");
    }
    return bullets;
}

static bw_events gpu_events(playback *playing) {
    const gpu_playback *ours = playing->context;
    bw_events events = bw_world_events(playing->world);
    events.hits = ours->hits.items;
    events.hit_count = ours->hits.count;
    events.deaths = ours->deaths.items;
    events.death_count = ours->deaths.count;
    events.attack_ends = ours->attack_ends.items;
    events.attack_end_count = ours->attack_ends.count;
    events.volleys = ours->volleys.items;
    events.volley_count = ours->volleys.count;
    events.grazes = ours->grazes.items;
    events.graze_count = ours->grazes.count;
    events.explosions = ours->explosions.items;
    events.explosion_count = ours->explosions.count;
    events.breaks = ours->breaks.items;
    events.break_count = ours->breaks.count;
    return events;
}

static bw_stats gpu_stats(playback *playing) {
    const gpu_playback *ours = playing->context;
    const bw_gpu_counters live = bw_gpu_stats(ours->gpu);
    bw_stats stats = bw_world_stats(playing->world);
    stats.bullets += live.bullets;
    stats.attacks += live.attacks;
    stats.nodes += live.nodes;
    stats.fading += live.fading;
    stats.refused += live.refused;
    return stats;
}

static bool write_gpu_instances(playback *playing) {
    gpu_playback *ours = playing->context;
    bw_headless *const host = ours->host;
    if (ours->buffers[0].buffer == 0) {
        const bw_world_def def = bw_world_get_def(playing->world);
        ours->buffers[0] = host->add_buffer(host, def.max_bullets * sizeof(float[16]), 0);
        ours->buffers[1] =
            host->add_buffer(host, (size_t)def.max_bullet_types * BW_GPU_COMMAND_SIZE, 0);
    }
    const bw_result result = bw_headless_write(host, ours->gpu, NULL, ours->buffers);
    host->finish(host);
    bw_headless_begin_frame(host, ours->gpu);
    return result == BW_OK || complain_of_world(playing);
}

static void close_gpu(playback *playing) {
    gpu_playback *ours = playing->context;
    if (ours->host) {
        ours->host->finish(ours->host);
        bw_gpu_destroy(ours->gpu);
        ours->host->close(ours->host);
    }
    free(ours->hits.items);
    free(ours->deaths.items);
    free(ours->attack_ends.items);
    free(ours->volleys.items);
    free(ours->grazes.items);
    free(ours->explosions.items);
    free(ours->breaks.items);
    free(ours->memory);
    free(ours);
}

static uint32_t at_most(uint32_t value, uint32_t most) {
    return value < most ? value : most;
}

/// The world's capacities, which suit the scene, within what any Vulkan device has room for.
static bw_gpu_def def_beside(const bw_world_def *world) {
    bw_gpu_def def = bw_gpu_def_default(bw_headless_loader);
    def.latency = 0;
    def.max_lag = 8;
    def.max_bullets = world->max_bullets;
    def.max_attacks = world->max_attacks;
    def.max_nodes = world->max_nodes;
    def.max_branches = at_most(world->max_attacks + world->max_nodes, 1u << 18);
    def.max_pattern_bytes = (1u << 24) + 2 * at_most(world->max_definition_bytes, 1u << 24);
    def.max_moving_attacks = at_most(world->max_attacks, 1u << 13);
    return def;
}

bool move_to_gpu(playback *playing, const char *api) {
    gpu_playback *ours = calloc(1, sizeof *ours);
    if (!ours) {
        return complain("out of memory");
    }
    const bw_world_def world = bw_world_get_def(playing->world);
    playing->context = ours;
    ours->list_own = playing->operations.list_bullets;
    playing->first_bullet = world.max_bullets;
    playing->operations.step = step_gpu;
    playing->operations.take_cue = take_cue;
    playing->operations.list_bullets = list_gpu_bullets;
    playing->operations.events = gpu_events;
    playing->operations.stats = gpu_stats;
    playing->operations.write_instances = write_gpu_instances;
    playing->operations.close = close_gpu;

    const bool uses_vulkan = api && strcmp(api, "vulkan") == 0;
    ours->host = uses_vulkan ? bw_headless_vulkan(1, false) : bw_headless_opengl();
    if (!ours->host) {
        return complain(uses_vulkan
                            ? "--gpu-api vulkan needs a build with Vulkan, and a device that has it"
                            : "--gpu needs OpenGL 4.3 through EGL, and no device has it");
    }
    const bw_gpu_def def = def_beside(&world);
    const size_t size = bw_gpu_memory_size(playing->world, &def);
    ours->memory = malloc(size + 1);
    if (!ours->memory) {
        return complain("out of memory");
    }
    ours->gpu = bw_headless_attach(ours->host, playing->world, &def, ours->memory, size);
    return ours->gpu || complain_of_world(playing);
}

#endif

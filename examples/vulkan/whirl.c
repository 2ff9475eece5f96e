// A million bullets whirl out past rocks, in the Vulkan device of an engine that has no window.
// Usage: whirl OUT.png [BULLETS FRAMES]
#include "renderer.h"

#include <bulletweave/bulletweave.h>
#include <bulletweave/gpu.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define SECONDS 4.0
#define TURN 6.2831853f

enum { TYPES = 3, ARMS = 6, ROCKS = 7 };

typedef struct game {
    renderer renderer;
    bw_world *world;
    bw_gpu *gpu;
    bw_bullet_type_id types[TYPES];
    uint32_t bullets, frames;
    uint32_t shots, hits;
} game;

static void fail(void *context, const bw_error *error) {
    (void)context;
    fprintf(stderr, "error: %s\n", error->message);
    exit(1);
}

static void add_scene(game *g) {
    static const uint32_t colors[TYPES] = {0xFF3C6428, 0x28A0FF28, 0xFFA02828};
    for (int i = 0; i < TYPES; i++) {
        bw_bullet_def def = bw_bullet_def_default();
        def.color = colors[i];
        def.steering.turn = 0.45f;
        def.stopped_by = BW_GROUP_ALL;
        def.bounce.count = BW_UNLIMITED;
        g->types[i] = bw_bullet_type_create(g->world, &def);
    }
    for (int i = 0; i < ROCKS; i++) {
        const float angle = TURN * (float)i / ROCKS;
        bw_target_def rock = bw_target_def_default();
        rock.shape = bw_shape_sphere(2.0f);
        rock.transform = bw_transform_at(26.0f * cosf(angle), 18.0f * sinf(angle), 0.0f);
        bw_target_create(g->world, &rock);
    }
}

/// From -1 to 1, and mostly near 0.
static float noise(void) {
    static uint32_t state = 1;
    state = state * 1664525u + 1013904223u;
    return (float)((state >> 24) + (state >> 16 & 255) + (state >> 8 & 255)) / 382.5f - 1.0f;
}

static void shoot_until(game *g, uint32_t count) {
    for (; g->shots < count; g->shots++) {
        const float time = (float)SECONDS * (float)g->shots / (float)g->bullets;
        const float angle = TURN * (float)(g->shots % ARMS) / ARMS - 0.9f * time + 0.25f * noise();
        const float speed = 17.0f + 3.0f * noise();
        bw_shot shot = bw_shot_default();
        shot.velocity = (bw_vec3){speed * cosf(angle), speed * sinf(angle), 0.0f};
        shot.position = (bw_vec3){4.0f * cosf(angle) + noise(), 4.0f * sinf(angle) + noise(), 0.0f};
        bw_gpu_bullet_shoot(g->gpu, g->types[g->shots % TYPES], &shot);
    }
}

static void play_frame(game *g) {
    renderer *const r = &g->renderer;
    VkCommandBuffer commands = renderer_begin_frame(r);
    bw_gpu_begin_frame(g->gpu, commands);
    bw_gpu_step(g->gpu, SECONDS / g->frames);
    g->hits += bw_gpu_events(g->gpu).hit_count; // Those of two frames ago.

    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    view.stride = sizeof(instance);
    view.color_offset = offsetof(instance, color);
    bw_gpu_write_instances_vulkan(
        g->gpu, &view, (bw_vulkan_range){(uint64_t)r->instances, 0, g->bullets * sizeof(instance)},
        (bw_vulkan_range){(uint64_t)r->commands, 0, (uint64_t)TYPES * BW_GPU_COMMAND_SIZE});

    renderer_begin_drawing(r);
    const bw_gpu_draws draws = bw_gpu_instance_draws(g->gpu);
    for (size_t i = 0; i < draws.count; i++) {
        vkCmdDrawIndirect(commands, r->commands, draws.items[i].offset, 1, BW_GPU_COMMAND_SIZE);
    }
    renderer_end_frame(r);
}

static bool play(game *g, const char *picture) {
    bw_gpu_def def = bw_gpu_def_default(NULL);
    def.max_bullets = g->bullets;
    bw_vulkan_def vulkan = bw_vulkan_def_default();
    vulkan.loader = (bw_vk_loader_fn *)(PFN_vkVoidFunction)vkGetInstanceProcAddr;
    vulkan.instance = g->renderer.vulkan;
    vulkan.physical_device = g->renderer.physical;
    vulkan.device = g->renderer.device;
    vulkan.frames_in_flight = FRAMES_IN_FLIGHT;
    const size_t size = bw_gpu_memory_size(g->world, &def);
    void *const memory = malloc(size);
    g->gpu = bw_gpu_init_vulkan(g->world, &def, &vulkan, memory, size);

    for (uint32_t frame = 1; frame <= g->frames; frame++) {
        shoot_until(g, (uint32_t)((uint64_t)g->bullets * frame / g->frames));
        play_frame(g);
    }
    printf("bullets: %u\nhits: %u\n", bw_gpu_stats(g->gpu).bullets, g->hits);
    const bool is_saved = renderer_save(&g->renderer, picture);
    bw_gpu_destroy(g->gpu);
    free(memory);
    return is_saved;
}

int main(int argc, char **argv) {
    const long bullets = argc == 4 ? strtol(argv[2], NULL, 10) : 1000000;
    const long frames = argc == 4 ? strtol(argv[3], NULL, 10) : 240;
    if ((argc != 2 && argc != 4) || bullets < 1 || bullets > 1 << 26 || frames < 1 ||
        frames > 1 << 26) {
        fputs("usage: whirl OUT.png [BULLETS FRAMES], each from 1 to 67108864\n", stderr);
        return 2;
    }
    game g = {.bullets = (uint32_t)bullets, .frames = (uint32_t)frames};
    bw_world_def def = bw_world_def_default();
    def.on_error = fail;
    const size_t size = bw_world_memory_size(&def);
    void *const memory = malloc(size);
    g.world = bw_world_init(&def, memory, size);
    add_scene(&g);
    renderer_open(&g.renderer, g.bullets * sizeof(instance),
                  (VkDeviceSize)TYPES * BW_GPU_COMMAND_SIZE);
    const bool is_saved = play(&g, argv[1]);
    renderer_close(&g.renderer);
    free(memory);
    if (!is_saved) {
        fprintf(stderr, "error: cannot write %s\n", argv[1]);
    }
    return is_saved ? 0 : 1;
}

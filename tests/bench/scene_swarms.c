// The scenes of a million bullets, free and in trees, and of how time and memory grow with size.
#include "rival.h"
#include "scenes.h"
#include "swarms.h"

#include <stdlib.h>
#include <string.h>

static void swarm_against_floor(field_stage ours, bench_match match) {
    match.ours = field_stage_side(&ours, true);
    match.turns = 10;
    match.frames = 5;
    if (match.bullets != 0) {
        match.bytes = ours.stage.memory_size;
    }
    stage_against_floor(&ours.stage, match);
    field_stage_close(&ours);
}

static field free_field(void) {
    return field_with_spheres(bench_sized(MILLION), false);
}

void scene_free(void) {
    if (bench_wants("floor")) {
        swarm_against_floor(open_free_swarm(bench_sized(MILLION)), (bench_match){.at_most = 1.3});
    }
    field_against_rival(free_field, &rival_embree,
                        (bench_match){.turns = 5, .frames = 5, .faster = 20});
    field_against_rival(free_field, &rival_bullet, (bench_match){.turns = 3, .frames = 3});
}

void scene_tree(void) {
    const pattern_layers pattern = layers_of_1024();
    if (bench_wants("floor")) {
        swarm_against_floor(open_tree_swarm(&pattern, bench_sized(MILLION)),
                            (bench_match){.at_most = 1.5});
    }
}

void scene_scaling(void) {
    static const uint32_t sizes[] = {10000, 30000, 100000, 300000, 1000000, 3000000, 10000000};
    const pattern_layers pattern = layers_of_1024();
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0] && bench_wants("floor"); i++) {
        // Whole attacks.
        const uint32_t size = (sizes[i] + pattern.bullets - 1) / pattern.bullets * pattern.bullets;
        swarm_against_floor(open_free_swarm(size),
                            (bench_match){.variant = "free", .bullets = size});
        swarm_against_floor(open_tree_swarm(&pattern, size),
                            (bench_match){.variant = "tree", .bullets = size});
    }
}

/// Says how much of its block a full world writes to, which is all that most systems commit.
static void note_touched(const char *kind, const pattern_layers *pattern) {
    enum { PAGE = 4096, UNTOUCHED = 0xA5 };
    const bw_world_def def = stage_def(MILLION);
    const size_t size = bw_world_memory_size(&def);
    unsigned char *const memory = memset(bench_allocate(size, 1), UNTOUCHED, size);
    bw_world *const world = bw_world_init(&def, memory, size);
    const bw_bullet_def orb = bw_bullet_def_default();
    const bw_bullet_type_id type = bw_bullet_type_create(world, &orb);
    const bw_shot shot = bw_shot_default();
    const bw_fire_def from = bw_fire_def_default();
    for (uint32_t i = 0; pattern == NULL && i < MILLION; i++) {
        bw_bullet_shoot(world, type, &shot);
    }
    if (pattern != NULL) {
        const bw_pattern_id id = bw_pattern_create(world, type, pattern->layers, pattern->count);
        for (uint32_t i = 0; i < MILLION / pattern->bullets; i++) {
            bw_attack_fire(world, id, &from);
        }
    }
    bw_world_step(world, BENCH_DT);
    size_t touched = 0;
    for (size_t page = 0; page + PAGE <= size; page += PAGE) {
        touched +=
            memory[page] != UNTOUCHED || memcmp(memory + page, memory + page + 1, PAGE - 1) != 0
                ? PAGE
                : 0;
    }
    bench_note("of that, bullets %s write to %.1f bytes each", kind, (double)touched / MILLION);
    free(memory);
}

void scene_memory(void) {
    static const uint32_t sizes[] = {65536, MILLION, 10000000};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        bw_world_def def = stage_def(sizes[i]);
        const double whole = (double)bw_world_memory_size(&def) / sizes[i];
        def.max_hit_events = def.max_death_events = def.max_other_events = 1;
        const double bare = (double)bw_world_memory_size(&def) / sizes[i];
        bench_note(
            "memory for %u bullets: %.1f bytes each, %.1f without event arrays; goal 192: %s",
            sizes[i], whole, bare, bare <= 192 ? "met" : "MISSED");
    }
    const pattern_layers pattern = layers_of_12();
    note_touched("that are free", NULL);
    note_touched("in attacks of 12", &pattern);
}

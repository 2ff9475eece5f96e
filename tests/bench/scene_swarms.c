// The scenes of a million bullets, free and in trees, and of how time and memory grow with size.
#include "rival.h"
#include "scenes.h"
#include "swarms.h"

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
    return field_with_spheres(MILLION, false);
}

void scene_free(void) {
    if (bench_wants("floor")) {
        swarm_against_floor(open_free_swarm(MILLION), (bench_match){.at_most = 1.3});
    }
    field_against_rival(free_field, &rival_embree,
                        (bench_match){.turns = 5, .frames = 5, .faster = 20});
    field_against_rival(free_field, &rival_bullet, (bench_match){.turns = 3, .frames = 3});
}

void scene_tree(void) {
    const pattern_layers pattern = layers_of_1024();
    if (bench_wants("floor")) {
        swarm_against_floor(open_tree_swarm(&pattern, MILLION), (bench_match){.at_most = 1.5});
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
}

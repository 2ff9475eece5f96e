// Our side of a match, driven through the public API alone.
#include "stage.h"

#include "floor.h"

#include <stdlib.h>

static void fail_on_refusal(void *context, const bw_error *error) {
    (void)context;
    bench_fail("%s", error->message);
}

bw_world_def stage_def(uint32_t max_bullets) {
    bw_world_def def = bw_world_def_default();
    def.max_bullets = max_bullets;
    def.on_error = fail_on_refusal;
    return def;
}

stage stage_open(const bw_world_def *def) {
    stage ours = {.memory_size = bw_world_memory_size(def), .capacity = def->max_bullets};
    ours.memory = bench_take_block(ours.memory_size);
    ours.world = bw_world_init(def, ours.memory, ours.memory_size);
    ours.matrices = bench_allocate(ours.capacity, sizeof(float[16]));
    return ours;
}

void stage_close(stage *ours) {
    free(ours->memory);
    free(ours->matrices);
}

void stage_step(stage *ours) {
    bw_world_step(ours->world, BENCH_DT);
    ours->hits += bw_world_events(ours->world).hit_count;
}

void stage_draw(stage *ours) {
    ours->drawn = bw_world_write_instances(ours->world, NULL, ours->matrices, ours->capacity);
    ours->drawn_total += ours->drawn;
}

void stage_frame(void *context) {
    stage_step(context);
    stage_draw(context);
}

bench_times stage_against_floor(stage *ours, bench_match match) {
    stage_draw(ours);
    ours->drawn_total = 0;
    floor_side theirs = floor_open(ours->capacity, &ours->drawn);
    match.baseline = "floor";
    match.theirs = (bench_side){.frame = floor_frame, .context = &theirs};
    const bench_times times = bench_measure(&match);
    bench_same_work("matrices", ours->drawn_total, theirs.drawn_total, 0.01);
    floor_close(&theirs);
    return times;
}

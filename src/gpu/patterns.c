// Copies patterns into the GPU's heap when their first attack is fired.
#include "gpu/patterns.h"

#include "base/maths.h"
#include "gpu/mirror.h"

#include <string.h>

#define UNIT ((uint32_t)sizeof(bw_gpu_stage))

_Static_assert(sizeof(bw_key) == 24 && offsetof(bw_key, ease) == 16, "layers.glsl reads keys");

void bw_gpu_patterns_carve(bw_gpu_patterns *patterns, bw_arena *arena, bw_registry *registry,
                           uint32_t bytes) {
    const uint32_t versions = registry->versions.taken.capacity;
    patterns->registry = registry;
    patterns->copies = bw_arena_take(arena, versions, sizeof(bw_pattern_copy));
    bw_index_set_carve(&patterns->in_flight, arena, versions);
    bw_heap_carve(&patterns->heap, arena, bytes / UNIT * UNIT);
    bw_index_set_carve(&patterns->changed, arena, bytes / UNIT);
}

static bw_gpu_stage *stage_at(const bw_gpu_patterns *patterns, uint32_t index) {
    return (bw_gpu_stage *)(void *)patterns->heap.bytes + index;
}

static uint32_t count_stages(const bw_pattern *pattern) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pattern->branch_count; i++) {
        count += pattern->branches[i].stage_count;
    }
    return count;
}

static bool take(bw_gpu_patterns *patterns, bw_errors *errors, uint32_t count,
                 bw_pattern_block *block) {
    bw_heap *const heap = &patterns->heap;
    const uint32_t offset = bw_heap_take(heap, (uint64_t)count * UNIT);
    if (offset == BW_NONE) {
        bw_refuse_capacity(errors, "the GPU's max_pattern_bytes", heap->capacity,
                           (uint64_t)count * UNIT, heap->capacity - heap->used);
        return false;
    }
    *block = (bw_pattern_block){offset / UNIT, count};
    for (uint32_t i = 0; i < count; i++) {
        bw_index_set_put(&patterns->changed, block->first + i, true);
    }
    return true;
}

/// `data` is the offset, in bytes, of the copy of the stage's pattern.
static bw_gpu_stage encode(const bw_stage *stage, uint32_t data) {
    const bw_curve *const curve = &stage->curve;
    return (bw_gpu_stage){.start = curve->start,
                          .speed = curve->speed,
                          .accel = curve->accel,
                          .wait = (double)curve->wait,
                          .loop = (double)curve->loop,
                          .final_speed = curve->final_speed,
                          .ease_time = curve->ease_time,
                          .wave_period = curve->wave_period,
                          .axis = stage->axis,
                          .kind = stage->kind,
                          .stretch = stage->stretch,
                          .count = stage->count,
                          .stretch_speed = stage->stretch_speed,
                          .step = stage->step,
                          .stretch_accel = stage->stretch_accel,
                          .first = (float)stage->first,
                          .cells = {stage->cells[0], stage->cells[1], stage->cells[2]},
                          .sides = stage->sides,
                          .ramp_first = stage->ramp_first,
                          .ramp_last = stage->ramp_last,
                          .scatter = stage->scatter,
                          .ordinal = stage->ordinal,
                          .wave_amplitude = (float)curve->wave_amplitude,
                          .wave_phase = (float)bw_wrap(curve->wave_phase / BW_TAU),
                          .keys = (data + curve->keys) / 4,
                          .key_count = curve->key_count,
                          .paths = (data + stage->paths) / 4,
                          .resize = stage->resize,
                          .is_parabola = curve->is_parabola};
}

static void write_stages(const bw_gpu_patterns *patterns, uint32_t version,
                         const bw_arguments *arguments, uint32_t first) {
    const bw_pattern *const pattern = bw_registry_data(patterns->registry, version);
    const uint32_t data = (patterns->copies[version].block.first + count_stages(pattern)) * UNIT;
    for (uint32_t i = 0; i < pattern->branch_count; i++) {
        bw_varied_branch varied;
        bw_branch_vary(&varied, pattern, i, arguments);
        for (uint32_t k = 0; k < varied.branch->stage_count; k++) {
            *stage_at(patterns, first++) = encode(&varied.stages[k], data);
        }
    }
}

static bool add_copy(bw_gpu_patterns *patterns, bw_errors *errors, uint32_t version,
                     const bw_arguments *arguments) {
    const bw_pattern *const pattern = bw_registry_data(patterns->registry, version);
    const uint32_t size = patterns->registry->revisions[version].size;
    bw_pattern_copy *const copy = &patterns->copies[version];
    if (!take(patterns, errors, count_stages(pattern) + size / UNIT + 1, &copy->block)) {
        return false;
    }
    write_stages(patterns, version, arguments, copy->block.first);
    memcpy(stage_at(patterns, copy->block.first + count_stages(pattern)), pattern, size);
    copy->attacks = 0;
    bw_index_set_add(&patterns->in_flight, version);
    bw_registry_hold(patterns->registry, version);
    return true;
}

bool bw_gpu_patterns_hold(bw_gpu_patterns *patterns, bw_errors *errors, uint32_t version,
                          const bw_arguments *arguments, bw_pattern_block *stages) {
    if (!bw_index_set_has(&patterns->in_flight, version) &&
        !add_copy(patterns, errors, version, arguments)) {
        return false;
    }
    const bw_pattern *const pattern = bw_registry_data(patterns->registry, version);
    patterns->copies[version].attacks++;
    *stages = (bw_pattern_block){patterns->copies[version].block.first, 0};
    if (!pattern->varies) {
        return true;
    }
    if (!take(patterns, errors, count_stages(pattern), stages)) {
        bw_gpu_patterns_release(patterns, version, *stages);
        return false;
    }
    write_stages(patterns, version, arguments, stages->first);
    return true;
}

static void give_back(bw_heap *heap, bw_pattern_block block) {
    if (block.count > 0) {
        bw_heap_release(heap, block.first * UNIT, block.count * UNIT);
    }
}

void bw_gpu_patterns_release(bw_gpu_patterns *patterns, uint32_t version, bw_pattern_block stages) {
    give_back(&patterns->heap, stages);
    if (--patterns->copies[version].attacks == 0) {
        give_back(&patterns->heap, patterns->copies[version].block);
        bw_index_set_remove(&patterns->in_flight, version);
        bw_registry_release(patterns->registry, version);
    }
}

void bw_gpu_patterns_upload(bw_gpu_patterns *patterns, bw_device *device) {
    bw_mirror_upload(device, BW_BINDING_STAGES, patterns->heap.bytes, UNIT, &patterns->changed);
}

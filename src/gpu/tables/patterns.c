// Copies patterns into the GPU's heap when their first attack is fired.
#include "gpu/tables/patterns.h"

#include <string.h>

#define QUAD_WORDS 4u

_Static_assert(sizeof(bw_key) == 24 && offsetof(bw_key, ease) == 16, "layers.glsl reads keys");

/// Adds words to a block, after its stages; or only counts them.
typedef struct appender {
    uint32_t *words; ///< Of the block, or null.
    uint64_t count;
    uint32_t address; ///< Of the block.
} appender;

void bw_gpu_patterns_carve(bw_gpu_patterns *patterns, bw_arena *arena, bw_registry *registry,
                           bw_gpu_heap *heap) {
    const uint32_t versions = registry->versions.taken.capacity;
    patterns->registry = registry;
    patterns->heap = heap;
    patterns->copies = bw_arena_take(arena, versions, sizeof(bw_pattern_copy));
    bw_index_set_carve(&patterns->in_flight, arena, versions);
}

static uint32_t next_word(const appender *to) {
    return to->address * QUAD_WORDS + (uint32_t)to->count;
}

static void append(appender *to, uint32_t word) {
    if (to->words != NULL) {
        to->words[to->count] = word;
    }
    to->count++;
}

static void append_number(appender *to, double number) {
    const float single = (float)number;
    uint32_t word = 0;
    memcpy(&word, &single, sizeof word);
    append(to, word);
}

/// Adds a formula of `t`, in which all other names have become numbers.
static void append_terms(appender *to, const bw_term *term, const bw_inputs *inputs) {
    for (; term->kind != BW_TERM_END; term++) {
        const bool is_number = bw_term_arity(term->kind) == 0 && term->kind != BW_TERM_TIME;
        append(to, is_number ? BW_TERM_NUMBER : term->kind);
        append_number(to, is_number ? bw_term_operand(term, inputs) : 0.0);
    }
}

/// Returns the word at which a stage's formulas of `t` start, or 0 if it has none.
static uint32_t append_timed(appender *to, const bw_stage *stage, bw_live live) {
    const bw_inputs inputs = bw_live_inputs(live);
    const uint32_t first = next_word(to);
    if ((stage->timed[0] | stage->timed[1] | stage->timed[2] | stage->timed[3]) == 0) {
        return 0;
    }
    for (size_t i = 0; i < BW_TIMED_COUNT; i++) {
        if (stage->timed[i] != 0) {
            append_terms(to, bw_terms_at(live.pattern, stage->timed[i]), &inputs);
        }
        append(to, BW_TERM_END);
        append(to, 0);
    }
    return first;
}

/// Adds the children of a curve as paths, and returns the word at which they start.
static uint32_t append_curve(appender *to, const bw_stage *stage, bw_live live) {
    const float plain[3] = {stage->offset.x, stage->offset.y, stage->offset.z};
    const uint32_t first = next_word(to);
    bw_inputs inputs = bw_live_inputs(live);
    // They all start from their parent.
    to->count += (to->words != NULL ? 3 : 6) * (uint64_t)stage->count;
    for (size_t axis = 0; to->words != NULL && axis < 3; axis++) {
        const bw_term *const terms = bw_terms_at(live.pattern, stage->shape[axis]);
        for (uint32_t k = 0; k < stage->count; k++) {
            inputs.share = (double)k / stage->count;
            append_number(to, stage->shape[axis] != 0 ? bw_terms_value(terms, &inputs)
                                                      : (double)plain[axis]);
        }
    }
    return first;
}

static bw_gpu_pair pair_of(double number) {
    const float high = (float)number;
    return (bw_gpu_pair){high, (float)(number - (double)high)};
}

/// `data` is the word at which the copy of the stage's pattern starts.
static bw_gpu_stage encode(const bw_stage *stage, uint32_t data) {
    const bw_curve *const curve = &stage->curve;
    const bool waves = curve->wave_amplitude != 0.0;
    return (bw_gpu_stage){
        .start = pair_of(curve->start),
        .speed = pair_of(curve->speed),
        .half_accel = pair_of(0.5 * curve->accel),
        .kind = stage->kind,
        .count = stage->count,
        .axis = stage->axis,
        .step = stage->step,
        .ramp_first = stage->ramp_first,
        .ramp_last = stage->ramp_last,
        .scatter = stage->scatter,
        .first = (float)stage->first,
        .ordinal = stage->ordinal,
        .is_parabola = curve->is_parabola,
        .resize = stage->resize,
        .paths = data + stage->paths / 4,
        .wait = curve->wait,
        .loop = curve->loop,
        .gain = pair_of(curve->ease_time > 0.0 ? curve->final_speed - curve->speed : 0.0),
        .wave_frequency = pair_of(waves ? 1.0 / curve->wave_period : 0.0),
        .ease_time = (float)curve->ease_time,
        .wave_amplitude = (float)curve->wave_amplitude,
        .wave_phase = (float)bw_wrap(curve->wave_phase / BW_TAU),
        .keys = data + curve->keys / 4,
        .key_count = curve->key_count,
        .columns = stage->cells[0],
        .rows = stage->cells[1],
        .stretch = stage->stretch,
        .layers = stage->cells[2],
        .stretch_speed = stage->stretch_speed,
        .sides = stage->sides,
        .stretch_accel = stage->stretch_accel};
}

/// Writes one attack's stages to a block, or only measures them.
static void write_stages(appender *to, const bw_pattern *pattern, const bw_arguments *arguments,
                         uint32_t data) {
    bw_gpu_stage *next = (void *)to->words;
    for (uint32_t i = 0; i < pattern->branch_count; i++) {
        to->count += pattern->branches[i].stage_count * sizeof(bw_gpu_stage) / sizeof(uint32_t);
    }
    for (uint32_t i = 0; i < pattern->branch_count; i++) {
        bw_varied_branch varied;
        bw_branch_vary(&varied, pattern, i, arguments);
        for (uint32_t k = 0; k < varied.branch->stage_count; k++) {
            const bw_stage *const stage = &varied.stages[k];
            bw_gpu_stage encoded = encode(stage, data * QUAD_WORDS);
            encoded.terms = append_timed(to, stage, varied.live);
            if (stage->kind == BW_LAYER_CURVE) {
                encoded.paths = append_curve(to, stage, varied.live);
            }
            if (next != NULL) {
                *next++ = encoded;
            }
        }
    }
}

static bool add_stages(const bw_gpu_patterns *patterns, bw_errors *errors, uint32_t version,
                       const bw_arguments *arguments, bw_gpu_block *block) {
    const bw_pattern *const pattern = bw_registry_data(patterns->registry, version);
    const uint32_t data = patterns->copies[version].data.address;
    appender to = {.words = NULL};
    write_stages(&to, pattern, arguments, data);
    if (!bw_gpu_heap_take(patterns->heap, errors, to.count * sizeof(uint32_t), block)) {
        return false;
    }
    to = (appender){bw_gpu_heap_at(patterns->heap, block->address), 0, block->address};
    write_stages(&to, pattern, arguments, data);
    return true;
}

/// Gives each keyframe in the copy of a pattern its time and its value as floats.
static void narrow_keys(unsigned char *copy, const bw_pattern *pattern) {
    for (uint32_t i = 0; i < pattern->branch_count; i++) {
        const bw_stage *const stages = bw_pattern_data(pattern, pattern->branches[i].stages);
        for (uint32_t k = 0; k < pattern->branches[i].stage_count; k++) {
            const bw_curve *const curve = &stages[k].curve;
            const bw_key *const keys = bw_pattern_data(pattern, curve->keys);
            for (uint32_t key = 0; key < curve->key_count; key++) {
                const float narrow[2] = {(float)keys[key].time, (float)keys[key].value};
                memcpy(copy + curve->keys + key * sizeof(bw_key), narrow, sizeof narrow);
            }
        }
    }
}

static bool add_copy(bw_gpu_patterns *patterns, bw_errors *errors, uint32_t version) {
    const bw_pattern *const pattern = bw_registry_data(patterns->registry, version);
    const uint32_t size = patterns->registry->revisions[version].size;
    bw_pattern_copy *const copy = &patterns->copies[version];
    *copy = (bw_pattern_copy){.attacks = 0};
    if (!bw_gpu_heap_take(patterns->heap, errors, size, &copy->data)) {
        return false;
    }
    narrow_keys(memcpy(bw_gpu_heap_at(patterns->heap, copy->data.address), pattern, size), pattern);
    bw_index_set_add(&patterns->in_flight, version);
    bw_registry_hold(patterns->registry, version);
    return true;
}

bool bw_gpu_patterns_hold(bw_gpu_patterns *patterns, bw_errors *errors, uint32_t version,
                          const bw_arguments *arguments, bw_gpu_block *stages) {
    if (!bw_index_set_has(&patterns->in_flight, version) && !add_copy(patterns, errors, version)) {
        return false;
    }
    const bw_pattern *const pattern = bw_registry_data(patterns->registry, version);
    bw_pattern_copy *const copy = &patterns->copies[version];
    const bool is_first = copy->attacks++ == 0;
    if ((pattern->varies || is_first) && !add_stages(patterns, errors, version, arguments,
                                                     pattern->varies ? stages : &copy->stages)) {
        bw_gpu_patterns_release(patterns, version, (bw_gpu_block){0, 0});
        return false;
    }
    if (!pattern->varies) {
        *stages = (bw_gpu_block){copy->stages.address, 0};
    }
    return true;
}

void bw_gpu_patterns_release(bw_gpu_patterns *patterns, uint32_t version, bw_gpu_block stages) {
    bw_pattern_copy *const copy = &patterns->copies[version];
    bw_gpu_heap_release(patterns->heap, stages);
    if (--copy->attacks == 0) {
        bw_gpu_heap_release(patterns->heap, copy->stages);
        bw_gpu_heap_release(patterns->heap, copy->data);
        bw_index_set_remove(&patterns->in_flight, version);
        bw_registry_release(patterns->registry, version);
    }
}

// Keeps a batch for each of the latest branches of a block.
#include "attacks/layers/fans.h"

void bw_fans_begin(bw_fans *fans, const bw_leaf_run *run, bw_span span, bw_points *out,
                   bw_lookahead *ahead) {
    fans->run = run;
    fans->span = span;
    fans->oldest = BW_NEVER;
    fans->out = out;
    fans->ahead = ahead;
    fans->bounds_bends = false;
    fans->bend = (bw_bend){.scale = 1.0};
    memset(fans->bending, 0, sizeof fans->bending);
    fans->opened = 0;
    fans->latest = NULL;
}

static void open_branch(const bw_fans *fans, const bw_fan_batch *batch, bw_varied_branch *varied) {
    bw_branch_open(varied, bw_registry_data(fans->run->bullets->attacks.patterns, batch->pattern),
                   batch->branch, NULL);
}

/// Whether a branch has only even fans and spins, whose amounts are parabolas, and few of those.
static bool is_all_fans(const bw_varied_branch *varied) {
    const bw_branch *const branch = varied->branch;
    bool is_fit = branch->split == BW_NONE && !branch->has_breaks && branch->stage_count > 0;
    uint32_t ops = 0;
    for (uint32_t i = 0; is_fit && i < branch->stage_count; i++) {
        const bw_stage *const stage = &varied->stages[i];
        is_fit = (stage->op == BW_OP_FAN || stage->op == BW_OP_SPIN) && stage->curve.is_parabola &&
                 !stage->is_uneven;
        ops += stage->op == BW_OP_FAN || i + 1 == branch->stage_count ? 1 : 0;
    }
    return is_fit && ops <= BW_FAN_OPS;
}

static void empty(bw_fan_batch *batch) {
    batch->count = 0;
    batch->ages = (bw_span){BW_NEVER, 0};
    memset(batch->starts, 0, sizeof batch->starts);
    memset(batch->edges, 0, sizeof batch->edges);
}

bw_fan_batch *bw_fans_batch(bw_fans *fans, uint32_t pattern, uint32_t branch) {
    for (uint32_t i = 0; i < bw_min_u32(fans->opened, BW_FAN_BATCHES); i++) {
        if (fans->batches[i].pattern == pattern && fans->batches[i].branch == branch) {
            return &fans->batches[i];
        }
    }
    bw_fan_batch *const batch = &fans->batches[fans->opened % BW_FAN_BATCHES];
    if (fans->opened++ >= BW_FAN_BATCHES) {
        bw_fans_place(fans, batch);
    }
    batch->pattern = pattern;
    batch->branch = branch;
    empty(batch);
    bw_varied_branch varied;
    open_branch(fans, batch, &varied);
    const bw_pattern *const own = varied.live.pattern;
    const bw_ticks end = bw_earlier(varied.branch->active.end, varied.branch->release);
    batch->window =
        (bw_span){varied.branch->active.start,
                  !own->varies && is_all_fans(&varied) ? bw_earlier(end, fans->oldest) : 0};
    return batch;
}

/// Sets the bits from each odd edge up to the next.
static void fill_between(const uint32_t *edges, uint32_t *mask) {
    for (uint32_t word = 0, is_inside = 0; word < BW_BLOCK_WORDS; word++) {
        uint32_t bits = edges[word];
        for (uint32_t shift = 1; shift < 32; shift *= 2) {
            bits ^= bits << shift;
        }
        mask[word] = bits ^ (0u - is_inside);
        is_inside = mask[word] >> 31;
    }
}

void bw_fans_place(bw_fans *fans, bw_fan_batch *batch) {
    if (batch->count == 0) {
        return;
    }
    const bw_bullets *const bullets = fans->run->bullets;
    uint32_t mask[BW_BLOCK_WORDS];
    bw_varied_branch varied;
    fill_between(batch->edges, mask);
    open_branch(fans, batch, &varied);
    BW_KERNEL_FOR(bullets->env->simd, bw_place_fans)
    (batch, &varied, bullets->rows.leaf + (size_t)fans->run->block * BW_GRANULE, mask, fans->out,
     fans->ahead);
    if (fans->bounds_bends && varied.branch->bends) {
        const bw_bend bend = bw_layers_bend(&varied, batch->ages);
        fans->bend.accel = bw_max(fans->bend.accel, bend.accel);
        fans->bend.spread = bw_max(fans->bend.spread, bend.spread);
        for (uint32_t word = 0; word < BW_BLOCK_WORDS; word++) {
            fans->bending[word] |= mask[word];
        }
    }
    empty(batch);
}

void bw_fans_end(bw_fans *fans) {
    for (uint32_t i = 0; i < bw_min_u32(fans->opened, BW_FAN_BATCHES); i++) {
        bw_fans_place(fans, &fans->batches[i]);
    }
}

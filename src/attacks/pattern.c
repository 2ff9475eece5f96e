// Sizes the branches of a stored pattern, and varies them for one attack.
#include "attacks/pattern.h"

#include "base/random.h"

/// A branch is split where this many points, or more, lie below each node.
#define FEWEST_INNER 32u
#define MOST_INNER 256u
#define FEWEST_TO_SPLIT 128u

void bw_branch_derive(bw_branch *branch, const bw_stage *stages) {
    const uint64_t too_many = BW_MAX_ATTACK_BULLETS + 1;
    uint64_t leaves = 1;
    uint64_t nodes = 0;
    for (uint32_t i = 0; i < branch->stage_count; i++) {
        if (stages[i].count > 1) {
            leaves = leaves * stages[i].count < too_many ? leaves * stages[i].count : too_many;
            nodes += leaves;
        }
    }
    branch->leaves = (uint32_t)leaves;
    branch->nodes = nodes > 0 ? (uint32_t)nodes : 1;

    // The choice rests on the pattern alone, since the two routes round differently.
    uint64_t inner = 1;
    uint32_t split = branch->stage_count;
    while (split > 0 && inner < FEWEST_INNER && !bw_stage_is_random(&stages[split - 1])) {
        inner *= stages[--split].count;
    }
    const bool pays = inner >= FEWEST_INNER && inner <= MOST_INNER && leaves >= 2 * inner &&
                      leaves >= FEWEST_TO_SPLIT;
    branch->split = pays ? split : BW_NONE;
    branch->inner = pays ? (uint32_t)inner : 0;
}

static const bw_stage_variation *variations_of(const bw_pattern *pattern) {
    return (const void *)&pattern->branches[pattern->branch_count];
}

void bw_pattern_draw(const bw_pattern *pattern, const bw_parameters *parameters, uint32_t volley,
                     const uint32_t *seed, float offsets[BW_MAX_VARIATIONS]) {
    memset(offsets, 0, BW_MAX_VARIATIONS * sizeof(float));
    for (uint32_t i = 0; i < pattern->variation_count; i++) {
        const double draw = seed != NULL ? bw_random(~*seed, i) : 1.0;
        offsets[i] = (float)bw_variation_value(parameters, &variations_of(pattern)[i].variation,
                                               volley, draw);
    }
}

static void vary_stage(bw_stage *stage, const bw_pattern *pattern, const float *offsets) {
    double sums[BW_FIELD_SPREAD + 1] = {0.0};
    for (uint32_t i = 0; i < pattern->variation_count; i++) {
        const bw_stage_variation *const varied = &variations_of(pattern)[i];
        if (varied->ordinal == stage->ordinal) {
            sums[varied->variation.field] += (double)offsets[i];
        }
    }
    stage->count = bw_varied_count(stage->count + sums[BW_FIELD_COUNT], BW_MAX_ATTACK_BULLETS + 1);
    stage->curve.start += sums[BW_FIELD_START];
    stage->curve.speed += sums[BW_FIELD_SPEED];
    stage->curve.accel += sums[BW_FIELD_ACCEL];
    stage->spread += sums[BW_FIELD_SPREAD];
    bw_stage_derive(stage);
}

void bw_branch_apply(bw_varied_branch *varied, const bw_pattern *pattern, const float *offsets) {
    varied->own_branch = *varied->branch;
    for (uint32_t i = 0; i < varied->branch->stage_count; i++) {
        varied->own_stages[i] = varied->stages[i];
        vary_stage(&varied->own_stages[i], pattern, offsets);
    }
    bw_branch_derive(&varied->own_branch, varied->own_stages);
    varied->branch = &varied->own_branch;
    varied->stages = varied->own_stages;
}

bw_pattern_info bw_pattern_count(const bw_pattern *pattern, const float *offsets) {
    bw_pattern_info info = {.nodes = 1};
    for (uint32_t i = 0; i < pattern->branch_count; i++) {
        bw_varied_branch varied;
        bw_branch_vary(&varied, pattern, i, offsets);
        info.bullets += varied.branch->leaves;
        // Capped, for a branch that has too many leaves anyway, so that the sum cannot wrap.
        info.nodes += bw_min_u32(varied.branch->nodes, 4 * BW_MAX_ATTACK_BULLETS);
    }
    return info;
}

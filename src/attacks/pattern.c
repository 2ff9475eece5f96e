// Sizes the branches of a stored pattern, and varies them for one attack.
#include "attacks/pattern.h"

/// A branch is split where this many points, or more, lie below each node.
#define FEWEST_INNER 32u
#define MOST_INNER 256u
#define FEWEST_TO_SPLIT 128u

static void derive_counts(bw_branch *branch, const bw_stage *stages) {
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

static bw_ticks release_of(const bw_branch *branch, bw_live live) {
    bw_ticks release = branch->plain_release;
    for (const uint32_t *offset = branch->releases; *offset != 0; offset++) {
        const bw_inputs inputs = bw_live_inputs(live);
        const double age = bw_formula_value(bw_formula_at(live.pattern, *offset), &inputs);
        release = bw_earlier(release, bw_ticks_from(age));
    }
    // A free bullet is always active, so only an active one is released.
    release = bw_later(release, branch->active.start);
    return release < branch->active.end ? release : BW_NEVER;
}

void bw_branch_derive(bw_branch *branch, const bw_stage *stages, bw_live live) {
    branch->active = (bw_span){0, BW_NEVER};
    branch->has_breaks = branch->resizes = branch->bends = false;
    for (uint32_t i = 0; i < branch->stage_count; i++) {
        const bw_curve *const curve = &stages[i].curve;
        branch->has_breaks |=
            curve->wait > 0 || curve->loop > 0 || curve->key_count > 0 || stages[i].can_break;
        branch->resizes |= stages[i].resize;
        branch->bends |= !curve->is_parabola || curve->accel != 0.0 ||
                         stages[i].op == BW_OP_SCALE ||
                         (stages[i].leverage.spin != 0.0f && curve->speed != 0.0);
        branch->active = bw_span_overlap(branch->active, stages[i].active);
    }
    branch->release = release_of(branch, live);
    derive_counts(branch, stages);
}

bw_arguments bw_pattern_draw(const bw_pattern *pattern, const bw_parameters *parameters,
                             uint32_t volley, uint32_t seed) {
    bw_arguments arguments = {.volley = pattern->varies ? volley : 0,
                              .seed = pattern->varies ? seed : 0};
    for (uint32_t i = 0; i < pattern->parameter_count; i++) {
        arguments.parameters[i] = parameters->values[pattern->parameters[i]];
    }
    return arguments;
}

void bw_branch_apply(bw_varied_branch *varied, bool at_most) {
    varied->own_branch = *varied->branch;
    for (uint32_t i = 0; i < varied->branch->stage_count; i++) {
        varied->own_stages[i] = varied->stages[i];
        if (varied->stages[i].varies) {
            bw_stage_vary(&varied->own_stages[i], varied->live, at_most);
        }
    }
    bw_branch_derive(&varied->own_branch, varied->own_stages, varied->live);
    varied->branch = &varied->own_branch;
    varied->stages = varied->own_stages;
}

bw_pattern_info bw_pattern_count(const bw_pattern *pattern, const bw_arguments *arguments,
                                 bool at_most) {
    bw_pattern_info info = {.nodes = 1};
    for (uint32_t i = 0; i < pattern->branch_count; i++) {
        bw_varied_branch varied;
        bw_branch_open(&varied, pattern, i, arguments);
        if (pattern->varies) {
            bw_branch_apply(&varied, at_most);
        }
        info.bullets += varied.branch->leaves;
        // Capped, for a branch that has too many leaves anyway, so that the sum cannot wrap.
        info.nodes += bw_min_u32(varied.branch->nodes, 4 * BW_MAX_ATTACK_BULLETS);
    }
    return info;
}

// Sweeps one sphere for each node above a branch's split, in place of the leaves below it.
#include "step/subtree_culling.h"

/// The share of a coordinate by which a leaf's rounding may differ from its node's, with room.
#define ROUNDING 1e-4

/// Whether a row needs the pass whatever is near it.
static bool needs_pass(const bw_rows *rows, bool may_enter, uint32_t first, uint32_t end) {
    uint32_t needy = 0;
    for (uint32_t word = first / 32; word * 32 < end; word++) {
        needy |= rows->masks[BW_WATCHED][word] | rows->masks[BW_PASSING][word] |
                 (may_enter ? rows->masks[BW_LIVE][word] & ~rows->masks[BW_ENTERED][word] : 0);
    }
    return needy != 0;
}

/// NaN is within nothing.
static bool is_within(bw_vec center, double radius, bw_vec low, bw_vec high) {
    return center.x - radius > low.x && center.y - radius > low.y && center.z - radius > low.z &&
           center.x + radius < high.x && center.y + radius < high.y && center.z + radius < high.z;
}

bool bw_leaves_can_be_culled(const bw_targets *targets, bw_leaf_run *run, const bw_type *type,
                             double sag) {
    const bw_env *const env = run->bullets->env;
    const bw_rows *const rows = &run->bullets->rows;
    bw_frame *const frame = &run->frame;
    const uint32_t first = run->block * BW_GRANULE + run->first;
    const uint32_t end = run->block * BW_GRANULE + run->end;
    const uint32_t inner = frame->varied.branch->inner;
    const uint32_t culling = env->def.has_bounds ? type->def.culling : BW_CULL_NEVER;
    if (inner == 0 || needs_pass(rows, culling == BW_CULL_AFTER_ENTRY, first, end)) {
        return false;
    }
    const uint32_t node = rows->leaf[first] / inner;
    const uint32_t count = rows->leaf[end - 1] / inner - node + 1;
    if (count > BW_LANES) {
        return false;
    }
    bw_points origins[2];
    double reach = 0.0;
    for (size_t i = 0; i < 2 && reach < HUGE_VAL; i++) {
        bw_leaf_run_place(run, i == 0 ? env->slice.start : env->slice.end, NULL, NULL);
        reach = bw_max(reach, bw_frame_bound_nodes(frame, env->simd, node, count, &origins[i]));
    }
    const double far = (double)BW_FARTHEST;
    const bool is_bounded = culling != BW_CULL_NEVER || (type->has_edges && env->def.has_bounds);
    const bw_vec low = is_bounded ? bw_vec_from(env->def.bounds_min) : bw_vec_of(-far, -far, -far);
    const bw_vec high = is_bounded ? bw_vec_from(env->def.bounds_max) : bw_vec_of(far, far, far);
    bool is_clear = reach < HUGE_VAL;
    for (uint32_t i = 0; is_clear && i < count; i++) {
        bw_sweep sweep = {.from = bw_vec_from(bw_points_get(&origins[0], i)),
                          .to = bw_vec_from(bw_points_get(&origins[1], i)),
                          .start = bw_env_fraction(env, env->slice.start),
                          .end = bw_env_fraction(env, env->slice.end),
                          .filter = {.groups = type->groups}};
        sweep.radius = reach + sag + (double)(type->reach * run->scale);
        sweep.radius +=
            ROUNDING * (sweep.radius + bw_largest(sweep.from) + bw_largest(sweep.to) + 2.0);
        is_clear = is_within(sweep.from, sweep.radius, low, high) &&
                   is_within(sweep.to, sweep.radius, low, high) &&
                   !bw_sweep_is_near(targets, &sweep);
    }
    return is_clear;
}

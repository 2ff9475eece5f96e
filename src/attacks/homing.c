// Finds each homing bullet's goal as its arc ends, and has the kernel plan the next.
#include "attacks/homing.h"

/// The target that a bullet homes on as its arc ends at `moment`, or BW_NONE.
static uint32_t aimed_target(const bw_bullets *bullets, const bw_targets *targets, uint32_t row,
                             const bw_steering *steering, bw_ticks moment) {
    const bw_env *const env = bullets->env;
    const bw_rows *const rows = &bullets->rows;
    const bw_ticks noticed =
        bw_later(bw_earlier(moment - BW_REACTION, env->is_stepping ? env->slice.start : moment), 1);
    const bw_target_id goal = bw_row_get_cold(rows, row)->goal;
    const bool has_goal = goal.generation != 0 &&
                          bw_pool_has(&targets->pool, goal.index, goal.generation) &&
                          targets->items[goal.index].enabled &&
                          (targets->pieces[goal.index].health > 0.0 ||
                           targets->items[goal.index].broke_at >= noticed);
    const uint32_t named = has_goal ? goal.index : BW_NONE;
    if (steering->homing_groups == 0 ||
        (has_goal && !bw_passage_is(bw_passages_find(&bullets->passages, targets,
                                                     rows->records[row].id.index, named),
                                    targets, BW_PASSAGE_RECENT))) {
        return named;
    }
    const bw_vec3 position = {rows->x[row] + rows->dx[row], rows->y[row] + rows->dy[row],
                              rows->z[row] + rows->dz[row]};
    bw_choice choice = bw_bullet_choice(bullets, row, steering->homing_groups);
    choice.range = (double)steering->homing_range;
    choice.filter.broken_since = noticed;
    const uint32_t nearest =
        bw_is_reachable(position)
            ? bw_targets_nearest(targets, &choice, bw_vec_from(position), bw_env_when(env, moment))
            : BW_NONE;
    return nearest != BW_NONE ? nearest : named;
}

static void find_goals(const bw_bullets *bullets, const bw_targets *targets, uint32_t block,
                       const uint32_t *due, bw_goals *goals) {
    const bw_rows *const rows = &bullets->rows;
    const bw_type *const type = bw_list_type(rows, rows->blocks[block].list);
    const uint32_t used = rows->blocks[block].used;
    uint32_t known = BW_NONE; // Neighbours mostly share their target and their moment.
    bw_ticks known_at = 0;
    bw_vec3 center = {0.0f, 0.0f, 0.0f};
    float reach = 0.0f;
    memset(goals->mask, 0, sizeof goals->mask);
    for (uint32_t i = bw_bit_next(due, 0, used), clean = 0; i < used;
         i = bw_bit_next(due, i + 1, used)) {
        const uint32_t row = block * BW_GRANULE + i;
        const bw_ticks moment = bw_row_arc_end(rows, row);
        const bw_target_id goal = bw_row_get_cold(rows, row)->goal;
        const bool is_as_before =
            known != BW_NONE &&
            (type->def.steering.homing_groups == 0 || bullets->passages.count == 0) &&
            moment == known_at && goal.index == known &&
            goal.generation == targets->pool.generations[known] &&
            targets->pieces[known].health > 0.0;
        const uint32_t target =
            is_as_before ? known : aimed_target(bullets, targets, row, &type->def.steering, moment);
        if (target == BW_NONE) {
            continue;
        }
        if (target != known || moment != known_at) {
            const bw_solid *const solid = &targets->pieces[target].solid;
            known = target;
            known_at = moment;
            center =
                bw_vec3_from(bw_target_center(targets, target, bw_env_when(bullets->env, moment)));
            reach =
                0.5f * (type->def.radius + (solid->kind == BW_SHAPE_SPHERE ? solid->radius : 0.0f));
        }
        if (clean <= i) {
            clean = (i | (BW_LANES - 1)) + 1;
            bw_points_clear(&goals->points, clean - BW_LANES, clean);
        }
        bw_points_put(&goals->points, i, center);
        goals->points.turns[i] = reach;
        bw_bit_set(goals->mask, i);
    }
}

bool bw_steer_once(bw_bullets *bullets, const bw_targets *targets, const bw_steered *steered,
                   bw_ticks moment) {
    const bw_env *const env = bullets->env;
    const bw_block *const block = &bullets->rows.blocks[steered->block];
    const bw_type *const type = bw_list_type(&bullets->rows, block->list);
    bw_arcs arcs = bw_block_arcs(&bullets->rows, steered->block);
    uint32_t due[BW_BLOCK_WORDS];
    if (!BW_KERNEL_FOR(env->simd, bw_arcs_find_ended)(&arcs, block->used, steered->mask, moment,
                                                      due)) {
        return false;
    }
    bw_goals goals;
    const bool homes = type->def.steering.homing > 0.0f;
    if (homes) {
        find_goals(bullets, targets, steered->block, due, &goals);
    }
    // To cross a very long time, each row takes the longest arc that ends within it.
    bw_ticks length = bw_longest_arc(type, steered->span.end - steered->span.start);
    for (; length > type->beat; length /= 2) {
        uint32_t fit[BW_BLOCK_WORDS] = {0};
        if (BW_KERNEL_FOR(env->simd, bw_arcs_find_ended)(&arcs, block->used, due,
                                                         steered->span.end - length, fit)) {
            const bw_arc_rule rule = bw_arc_rule_of(type, &env->axes, length);
            BW_KERNEL_FOR(env->simd, bw_arcs_plan)
            (&rule, homes ? &goals : NULL, block->used, fit, &arcs);
            for (uint32_t word = 0; word < bw_block_words(block); word++) {
                due[word] &= ~fit[word];
            }
        }
    }
    const bw_arc_rule rule = bw_arc_rule_of(type, &env->axes, type->beat);
    BW_KERNEL_FOR(env->simd, bw_arcs_plan)(&rule, homes ? &goals : NULL, block->used, due, &arcs);
    return true;
}

bool bw_steer_row(bw_bullets *bullets, const bw_targets *targets, uint32_t row, bw_span span,
                  bw_ticks moment) {
    const uint32_t block = bullets->rows.block_of[row / BW_GRANULE];
    uint32_t mask[BW_BLOCK_WORDS] = {0};
    bw_bit_set(mask, row - block * BW_GRANULE);
    return bw_steer_once(bullets, targets, &(bw_steered){block, mask, span}, moment);
}

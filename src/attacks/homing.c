// Finds each homing bullet's goal as its arc ends, and has the kernel plan the next.
#include "attacks/homing.h"

/// Whether a target is there to be homed on, for one that has noticed the breaks before a moment.
static bool is_goal(const bw_targets *targets, bw_target_id goal, bw_ticks noticed) {
    return goal.generation != 0 && bw_pool_has(&targets->pool, goal.index, goal.generation) &&
           targets->items[goal.index].enabled &&
           (targets->pieces[goal.index].health > 0.0 ||
            targets->items[goal.index].broke_at >= noticed);
}

/// The target that a bullet homes on as its arc ends at `moment`, or BW_NONE.
static uint32_t aimed_target(const bw_bullets *bullets, const bw_targets *targets, uint32_t row,
                             const bw_steering *steering, bw_ticks moment) {
    const bw_env *const env = bullets->env;
    const bw_rows *const rows = &bullets->rows;
    const bw_ticks noticed = bw_noticed_by(env, moment);
    if (steering->homes_on_shooter) {
        const bw_target_id shooter = bw_shooter_id(targets, rows->records[row].shooter);
        if (is_goal(targets, shooter, noticed)) {
            return shooter.index;
        }
    }
    const bw_target_id goal = bw_row_get_cold(rows, row)->goal;
    const bool has_goal = is_goal(targets, goal, noticed);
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

/// From where a target is to where a bullet at the end of its arc would meet it, flying straight.
static bw_vec lead_of(const bw_bullets *bullets, const bw_targets *targets, uint32_t target,
                      uint32_t row, bw_vec3 center) {
    const bw_rows *const rows = &bullets->rows;
    const bw_piece *const own = &targets->pieces[target];
    const bw_vec move = bw_sub(bw_vec_from(own->to.position), bw_vec_from(own->from.position));
    const bw_vec velocity = bullets->env->is_stepping
                                ? bw_scale(move, 1.0 / bw_env_step_seconds(bullets->env))
                                : bw_vec_from(targets->items[target].velocity);
    const bw_vec offset =
        bw_sub(bw_sub(bw_vec_from(center), bw_vec_from(bw_row_position(rows, row))),
               bw_vec_from((bw_vec3){rows->dx[row], rows->dy[row], rows->dz[row]}));
    const double speed =
        bw_length(bw_vec_from((bw_vec3){rows->end_vx[row], rows->end_vy[row], rows->end_vz[row]})) *
        bw_row_pace(rows, row);
    const double distance = bw_length(offset);
    const bw_vec toward = bw_unit_or(offset, offset);
    const double across = bw_length(bw_reject(velocity, toward));
    const double closing =
        sqrt(bw_max(speed * speed - across * across, 0.0)) - bw_dot(velocity, toward);
    // One that cannot catch up leads by no more than a few times the distance.
    return bw_scale(velocity, distance / bw_max(closing, 0.25 * bw_length(velocity) + 1e-9));
}

/// Whether a target's centre is all that bullets need of it, and moves evenly.
static bool is_even_goal(const bw_targets *targets, const bw_type *type, uint32_t target) {
    return type->def.steering.lead <= 0.0f && bw_target_is_centered(&targets->items[target]);
}

/// The goal that a target is to a row.
static bw_goal goal_of(const bw_bullets *bullets, const bw_targets *targets, const bw_type *type,
                       uint32_t target, uint32_t row) {
    const bw_piece *const own = &targets->pieces[target];
    bw_goal goal = {.start = own->from.position,
                    .reach =
                        0.5f * (type->def.radius +
                                (own->solid.kind == BW_SHAPE_SPHERE ? own->solid.radius : 0.0f))};
    if (is_even_goal(targets, type, target)) {
        goal.travel = bw_vec3_from(bw_sub(bw_vec_from(own->to.position), bw_vec_from(goal.start)));
        return goal;
    }
    goal.start = bw_vec3_from(bw_target_center(
        targets, target, bw_env_when(bullets->env, bw_row_arc_end(&bullets->rows, row))));
    if (type->def.steering.lead > 0.0f) {
        goal.start = bw_keep_finite_vec3(bw_vec3_from(bw_add_scaled(
            bw_vec_from(goal.start), lead_of(bullets, targets, target, row, goal.start),
            (double)type->def.steering.lead)));
    }
    return goal;
}

/// The target that a row names, if any row that names it would have the same goal; or BW_NONE.
static uint32_t common_target(const bw_bullets *bullets, const bw_targets *targets,
                              const bw_type *type, uint32_t row) {
    const bw_target_id named = bw_row_get_cold(&bullets->rows, row)->goal;
    return !type->def.steering.homes_on_shooter &&
                   (type->def.steering.homing_groups == 0 || bullets->passages.count == 0) &&
                   bw_target_is_present(targets, named) && is_even_goal(targets, type, named.index)
               ? named.index
               : BW_NONE;
}

/// Finds the goals of the rows of a granule one by one, and returns the rows that have one.
static uint32_t find_own_goals(const bw_bullets *bullets, const bw_targets *targets,
                               uint32_t granule, uint32_t due, bw_goal *goals) {
    const bw_rows *const rows = &bullets->rows;
    const bw_type *const type = bw_bullet_type(bullets, granule * BW_GRANULE);
    for (uint32_t lane = 0; lane < BW_GRANULE; lane += BW_LANES) {
        if ((due >> lane & 0xFFu) != 0) {
            memset(goals + lane, 0, BW_LANES * sizeof *goals);
        }
    }
    for (uint32_t bits = due; bits != 0; bits &= bits - 1) {
        const uint32_t row = granule * BW_GRANULE + bw_lowest_bit(bits);
        const uint32_t target =
            aimed_target(bullets, targets, row, &type->def.steering, bw_row_arc_end(rows, row));
        if (target != BW_NONE) {
            goals[bw_lowest_bit(bits)] = goal_of(bullets, targets, type, target, row);
        } else {
            due ^= bits & (0u - bits);
        }
    }
    return due;
}

static void find_goals(const bw_bullets *bullets, const bw_targets *targets, uint32_t block,
                       const uint32_t *due, bw_goals *goals) {
    const bw_rows *const rows = &bullets->rows;
    const bw_type *const type = bw_list_type(rows, rows->blocks[block].list);
    uint32_t known = BW_NONE;
    bw_goal common = {.reach = 0.0f};
    goals->shared = 0;
    for (uint32_t word = 0; word < bw_block_words(&rows->blocks[block]); word++) {
        goals->mask[word] = due[word];
        if (due[word] == 0) {
            continue;
        }
        bw_goal *const items = goals->items + (size_t)word * BW_GRANULE;
        const uint32_t row = (block + word) * BW_GRANULE + bw_lowest_bit(due[word]);
        const uint32_t target = rows->summaries[block + word].shares_goal
                                    ? common_target(bullets, targets, type, row)
                                    : BW_NONE;
        if (target != BW_NONE) {
            common = target == known ? common : goal_of(bullets, targets, type, target, row);
            known = target;
            *items = common;
            goals->shared |= 1u << word;
        } else {
            goals->mask[word] = find_own_goals(bullets, targets, block + word, due[word], items);
        }
    }
}

bool bw_steer_once(bw_bullets *bullets, const bw_targets *targets, const bw_steered *steered,
                   bw_ticks moment) {
    const bw_env *const env = bullets->env;
    bw_rows *const rows = &bullets->rows;
    if (!BW_KERNEL_FOR(env->simd, bw_arcs_keep_ended)(rows, steered->block, moment,
                                                      steered->mask)) {
        return false;
    }
    bw_goals goals;
    bw_arc_plan plan = {env,
                        bw_list_type(rows, rows->blocks[steered->block].list),
                        steered->forces,
                        NULL,
                        steered->span,
                        steered->is_cut};
    if (plan.type->def.steering.homing > 0.0f) {
        find_goals(bullets, targets, steered->block, steered->mask, &goals);
        plan.goals = &goals;
    }
    BW_KERNEL_FOR(env->simd, bw_arcs_plan)(&plan, rows, steered->block, steered->mask);
    return true;
}

static bool steer_row(bw_bullets *bullets, const bw_targets *targets, uint32_t row, bw_span span,
                      bw_ticks moment, bool is_cut) {
    const uint32_t block = bullets->rows.block_of[row / BW_GRANULE];
    uint32_t mask[BW_BLOCK_WORDS] = {0};
    bw_bit_set(mask, row - block * BW_GRANULE);
    bw_forces forces;
    bw_forces_find(&forces, &bullets->fields, bw_bullet_type_id_of(bullets, row));
    return bw_steer_once(bullets, targets, &(bw_steered){block, mask, span, &forces, is_cut},
                         moment);
}

bool bw_steer_row(bw_bullets *bullets, const bw_targets *targets, uint32_t row, bw_span span,
                  bw_ticks moment) {
    return steer_row(bullets, targets, row, span, moment, false);
}

void bw_steer_row_briefly(bw_bullets *bullets, const bw_targets *targets, uint32_t row,
                          bw_ticks end) {
    const bw_ticks start = bw_row_anchor(&bullets->rows, row);
    if (bw_row_is(&bullets->rows, row, BW_HAS_ARC) && start < end) {
        (void)steer_row(bullets, targets, row, (bw_span){start, end}, start + 1, true);
    }
}

void bw_steer_row_until(bw_bullets *bullets, const bw_targets *targets, uint32_t row,
                        bw_ticks moment) {
    while (bw_row_arc_end(&bullets->rows, row) < moment &&
           bw_steer_row(bullets, targets, row, bullets->env->slice, moment)) {
    }
}

// Finds each homing bullet's goal as its arc ends, and has the kernel plan the next.
#include "attacks/homing.h"
#include "attacks/become.h"

/// The target that a bullet homes on as its arc ends at `moment`, or BW_NONE.
static uint32_t aimed_target(const bw_bullets *bullets, const bw_targets *targets, uint32_t row,
                             const bw_steering *steering, bw_ticks moment) {
    const bw_env *const env = bullets->env;
    const bw_rows *const rows = &bullets->rows;
    const bw_ticks noticed = bw_noticed_by(env, moment);
    const bw_target_id goal = bw_row_get_cold(rows, row)->goal;
    const bool has_goal = goal.generation != 0 &&
                          bw_pool_has(&targets->pool, goal.index, goal.generation) &&
                          targets->items[goal.index].enabled &&
                          (targets->pieces[goal.index].health > 0.0 ||
                           targets->items[goal.index].broke_at >= noticed);
    const uint32_t named = has_goal ? goal.index : BW_NONE;
    if (steering->homing_groups == 0 || (has_goal && steering->homes_on_shooter) ||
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

/// Makes the shooter of each boomerang its goal.
static void recall_shooters(bw_rows *rows, const bw_targets *targets, uint32_t block,
                            const uint32_t *due) {
    const uint32_t used = rows->blocks[block].used;
    for (uint32_t i = bw_bit_next(due, 0, used); i < used; i = bw_bit_next(due, i + 1, used)) {
        const uint32_t row = block * BW_GRANULE + i;
        const uint32_t shooter = rows->records[row].shooter;
        if (shooter != 0 && bw_row_get_cold(rows, row)->goal.generation != shooter) {
            bw_row_edit_cold(rows, row)->goal = bw_shooter_id(targets, shooter);
        }
    }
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
        bw_length(bw_vec_from((bw_vec3){rows->end_vx[row], rows->end_vy[row], rows->end_vz[row]}));
    const double distance = bw_length(offset);
    const bw_vec toward = bw_unit_or(offset, offset);
    const double across = bw_length(bw_reject(velocity, toward));
    const double closing =
        sqrt(bw_max(speed * speed - across * across, 0.0)) - bw_dot(velocity, toward);
    // One that cannot catch up leads by no more than a few times the distance.
    return bw_scale(velocity, distance / bw_max(closing, 0.25 * bw_length(velocity) + 1e-9));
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
        if (type->def.steering.lead > 0.0f) {
            const bw_vec lead = lead_of(bullets, targets, target, row, center);
            bw_points_put(&goals->points, i,
                          bw_keep_finite_vec3(bw_vec3_from(bw_add_scaled(
                              bw_vec_from(center), lead, (double)type->def.steering.lead))));
        }
        goals->points.turns[i] = reach;
        bw_bit_set(goals->mask, i);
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
    bw_arc_plan plan = {env, bw_list_type(rows, rows->blocks[steered->block].list), steered->forces,
                        NULL, steered->span};
    if (plan.type->def.steering.homing > 0.0f) {
        if (plan.type->def.steering.homes_on_shooter) {
            recall_shooters(rows, targets, steered->block, steered->mask);
        }
        find_goals(bullets, targets, steered->block, steered->mask, &goals);
        plan.goals = &goals;
    }
    BW_KERNEL_FOR(env->simd, bw_arcs_plan)(&plan, rows, steered->block, steered->mask);
    return true;
}

bool bw_steer_row(bw_bullets *bullets, const bw_targets *targets, uint32_t row, bw_span span,
                  bw_ticks moment) {
    const uint32_t block = bullets->rows.block_of[row / BW_GRANULE];
    uint32_t mask[BW_BLOCK_WORDS] = {0};
    bw_bit_set(mask, row - block * BW_GRANULE);
    bw_forces forces;
    bw_forces_find(&forces, &bullets->fields, bw_bullet_type_id_of(bullets, row));
    return bw_steer_once(bullets, targets, &(bw_steered){block, mask, span, &forces}, moment);
}

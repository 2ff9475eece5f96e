// Keeps a stuck bullet at its place on a piece that moves, turns and grows.
#include "step/impacts/stuck.h"
#include "attacks/become.h"
#include "step/flight.h"

/// Keeps a stuck bullet's distance from the surface, while the scale that its piece has at a
/// fraction of the step is multiplied by `growth`.
static void regrow(bw_bullets *bullets, const bw_targets *targets, uint32_t row, double when,
                   double growth) {
    if (growth == 1.0) {
        return;
    }
    bw_cold *const cold = &bullets->rows.cold[row];
    const bw_vec offset = bw_vec_from(cold->offset);
    const bw_vec center = bw_piece_to_world(targets, cold->piece, offset, when);
    const double radius = 2.0 * bw_bullet_reach(bullets, row);
    const bw_sweep about = {
        .from = center, .to = center, .radius = radius, .start = when, .end = when};
    bw_contact nearest;
    if (bw_sweep_piece(targets, cold->piece, &about, 0.0, &nearest) && nearest.distance > 0.0) {
        const bw_vec foot = bw_piece_to_local(targets, cold->piece, nearest.point, when);
        cold->offset = bw_vec3_from(bw_lerp(foot, offset, 1.0 / growth));
    }
}

void bw_stuck_keep_pace(bw_bullets *bullets, uint32_t row) {
    bw_rows *const rows = &bullets->rows;
    if ((rows->records[row].flags & BW_STUCK) == 0) {
        return;
    }
    bw_forces forces;
    bw_forces_find(&forces, &bullets->fields, bw_bullet_type_id_of(bullets, row));
    if (forces.pace > 0.0 && bw_row_is(rows, row, BW_HAS_ARC)) {
        const bw_felt felt = BW_KERNEL_FOR(bullets->env->simd, bw_forces_feel)(
            &forces, (bw_motion){.position = bw_row_position(rows, row)}, rows->records[row].team,
            (float)bw_env_fraction(bullets->env, bw_row_anchor(rows, row)));
        rows->pace[row] = felt.pace;
        bw_bit_put(rows->masks[BW_PACED], row, felt.pace != 1.0f);
    }
}

void bw_bullet_ride(bw_contact_pass *pass, uint32_t row, bw_ticks moment) {
    const bw_env *const env = pass->env;
    const bw_targets *const targets = pass->targets;
    bw_rows *const rows = &pass->bullets->rows;
    const bw_cold *const cold = &rows->cold[row];
    if (bw_piece_generation(targets, cold->piece) == cold->generation) {
        const double since = bw_env_fraction(env, bw_row_anchor(rows, row));
        const double when = bw_env_fraction(env, moment);
        const bw_vec offset = bw_vec_from(cold->offset);
        regrow(pass->bullets, targets, row, since,
               bw_piece_scale(targets, cold->piece, when) /
                   bw_piece_scale(targets, cold->piece, since));
        const bw_vec position =
            bw_piece_to_world(targets, cold->piece, bw_vec_from(cold->offset), when);
        const bw_vec velocity =
            bw_piece_velocity(targets, cold->piece, position, when, bw_env_step_seconds(env));
        const bw_vec heading = bw_vec_from((bw_vec3){rows->vx[row], rows->vy[row], rows->vz[row]});
        const bool was_stuck = bw_row_anchor(rows, row) <= env->step.start;
        bw_motion_redirect(
            env, rows, row,
            (bw_motion){bw_vec3_from(position), bw_keep_heading(bw_vec3_from(velocity), heading)},
            moment);
        bw_stuck_keep_pace(pass->bullets, row);
        if (was_stuck) {
            // That is not where the last step left it, if its target has been teleported since.
            bw_row_set_previous(rows, row,
                                bw_vec3_from(bw_piece_to_world(targets, cold->piece, offset, 0.0)));
        }
    }
    bw_record_put(&rows->records[row], BW_STUCK, !bw_has_come_loose(cold, targets));
}

static double own_growth(const bw_piece *piece) {
    return (double)piece->scale_to / (double)piece->scale_from;
}

/// Whether a teleport of a piece changes any scale.
static bool rescales(const bw_targets *targets, uint32_t piece) {
    bool found = false;
    for (uint32_t i = piece; i != BW_NONE && !found;
         i = bw_piece_is_part(targets, piece) ? BW_NONE : targets->pieces[i].next) {
        found = own_growth(&targets->pieces[i]) != 1.0;
    }
    return found;
}

void bw_stuck_prepare_teleport(bw_bullets *bullets, const bw_targets *targets, uint32_t piece) {
    bw_rows *const rows = &bullets->rows;
    if (!rescales(targets, piece)) {
        return;
    }
    bw_rows_sequence(rows);
    for (uint32_t i = 0; i < rows->block_count; i++) {
        const uint32_t block = rows->sequence[i];
        for (uint32_t row = bw_block_first(rows, block, BW_WATCHED); row != BW_NONE;
             row = bw_block_next(rows, block, BW_WATCHED, row + 1)) {
            const bw_cold *const cold = bw_row_get_cold(rows, row);
            if ((rows->records[row].flags & BW_STUCK) == 0 || bw_has_come_loose(cold, targets)) {
                continue;
            }
            const bw_piece *const own = &targets->pieces[cold->piece];
            if (cold->piece == piece || own->target == piece) {
                const double hull =
                    cold->piece != piece ? own_growth(&targets->pieces[piece]) : 1.0;
                regrow(bullets, targets, row, 0.0, hull * own_growth(own));
            }
        }
    }
}

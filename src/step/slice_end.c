// Ends coasts, and has the workers plan the arcs that have waited.
#include "step/slice_end.h"
#include "attacks/homing.h"
#include "step/impacts/passing.h"
#include "step/pairs/sides.h"

/// Blocks that a thread claims at once.
#define GRAIN 16u

bool bw_flight_coast(bw_contact_pass *pass, const bw_flight *flight) {
    bw_rows *const rows = &pass->bullets->rows;
    const uint32_t row = bw_flight_row(pass->bullets, flight);
    if (flight->event != BW_FLIGHT_SEGMENT_END || flight->moment < pass->env->slice.end ||
        flight->entry <= 1.0 || !bw_can_coast(pass->bullets, &pass->scratch->pairs, row) ||
        !bw_is_reachable(bw_vec3_from(flight->sweep.to)) ||
        bw_bullet_expiry(pass->bullets, row) <= flight->moment) {
        return false;
    }
    bw_bit_clear(rows->masks[BW_TOUCHING], row);
    bw_bit_set(rows->masks[BW_COASTING], row);
    rows->lists[bw_row_list(rows, row)].has_coasting = true;
    return true;
}

static void end_coast(bw_contact_pass *pass, uint32_t row) {
    bw_rows *const rows = &pass->bullets->rows;
    bool is_passing =
        bw_has_open_passage(&pass->bullets->passages, pass->targets, rows->records[row].id.index);
    if (is_passing) {
        const bw_vec center =
            bw_vec_from(bw_motion_at(pass->env, rows, row, pass->env->slice.end).position);
        const float radius =
            bw_bullet_type(pass->bullets, row)->def.radius * bw_row_get_cold(rows, row)->scale;
        const double when = bw_env_fraction(pass->env, pass->env->slice.end);
        is_passing = bw_close_passages(pass, row,
                                       &(bw_sweep){.from = center,
                                                   .to = center,
                                                   .radius = (double)radius,
                                                   .start = when,
                                                   .end = when});
    }
    bw_bit_put(rows->masks[BW_PASSING], row, is_passing);
}

static void end_coasts(bw_contact_pass *pass) {
    bw_rows *const rows = &pass->bullets->rows;
    for (uint32_t i = 0; i < rows->list_count; i++) {
        bw_list *const list = &rows->lists[rows->order[i]];
        for (uint32_t block = list->head; list->has_coasting && block != BW_NONE;
             block = rows->blocks[block].next) {
            for (uint32_t row = bw_block_first(rows, block, BW_COASTING); row != BW_NONE;
                 row = bw_block_next(rows, block, BW_COASTING, row + 1)) {
                bw_row_prefetch(rows, row);
                bw_passages_fetch(&pass->bullets->passages, rows->records[row].id.index);
            }
            for (uint32_t row = bw_block_first(rows, block, BW_COASTING); row != BW_NONE;
                 row = bw_block_next(rows, block, BW_COASTING, row + 1)) {
                bw_bit_clear(rows->masks[BW_COASTING], row);
                end_coast(pass, row);
            }
        }
        list->has_coasting = false;
    }
}

static void finish_arcs(void *data, uint32_t first, uint32_t end) {
    const bw_contact_pass *const pass = data;
    const bw_rows *const rows = &pass->bullets->rows;
    for (uint32_t i = first; i < end; i++) {
        const uint32_t block = rows->sequence[i];
        const uint32_t list = rows->blocks[block].list;
        const bool pairs =
            bw_side_of(bw_list_type(rows, list), pass->scratch->pairs.groups) != BW_NO_SIDE;
        if (!bw_arcs_wait(pass->env, pairs) || !bw_block_has(rows, block, BW_HAS_ARC)) {
            continue;
        }
        uint32_t mask[BW_BLOCK_WORDS] = {0};
        for (uint32_t word = 0; word < bw_block_words(&rows->blocks[block]); word++) {
            mask[word] =
                rows->masks[BW_HAS_ARC][block + word] &
                ~(rows->masks[BW_ENDING][block + word] | rows->masks[BW_TOUCHING][block + word]);
        }
        bw_forces forces;
        bw_forces_find(&forces, &pass->bullets->fields, bw_list_type_id(rows, list));
        const bw_steered steered = {block, mask, pass->env->slice, &forces, false};
        while (bw_steer_once(pass->bullets, pass->targets, &steered, pass->env->slice.end)) {
        }
    }
}

void bw_slice_finish(bw_contact_pass *pass) {
    bw_rows *const rows = &pass->bullets->rows;
    end_coasts(pass);
    if (bw_arcs_wait(pass->env, pass->scratch->pairs.groups != 0)) {
        bw_rows_sequence(rows);
        bw_job_run(&pass->env->def.workers, finish_arcs, pass, rows->block_count, GRAIN);
    }
}

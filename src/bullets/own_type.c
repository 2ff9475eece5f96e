// Works out a type for one bullet, or for new values of its parameters.
#include "bullets/own_type.h"

#include "bullets/motion.h"

static const bw_type *type_of(const bw_rows *rows, uint32_t row) {
    return bw_list_type(rows, bw_row_list(rows, row));
}

const bw_type *bw_row_own_type(const bw_rows *rows, uint32_t row, bw_type_room *room) {
    const bw_type *const type = type_of(rows, row);
    if (!bw_row_is_dated(rows, type, row)) {
        return type;
    }
    memcpy(room, type, type->formulas.start);
    bw_type_work_out(&room->type, type, &rows->kept[row], false);
    return &room->type;
}

/// The value that a dated bullet has for a number of its def, if that has a formula.
static bool own_value(const bw_rows *rows, uint32_t row, size_t offset, double *value) {
    const bw_type *const type = type_of(rows, row);
    const bw_formula *const formula = bw_formulas_find(type, type->formulas, BW_IN_BULLET, offset);
    if (formula != NULL) {
        *value = bw_formula_value(formula, &(bw_inputs){.parameters = rows->kept[row].values});
    }
    return formula != NULL;
}

bw_ticks bw_row_own_lifetime(const bw_rows *rows, uint32_t row) {
    double seconds = 0.0;
    return own_value(rows, row, offsetof(bw_bullet_def, lifetime), &seconds)
               ? bw_ticks_from(seconds)
               : type_of(rows, row)->lifetime;
}

void bw_row_keep(bw_rows *rows, uint32_t row) {
    const bw_type *const type = type_of(rows, row);
    if (!type->keeps) {
        return;
    }
    bw_bit_set(rows->masks[BW_HAS_KEPT], row);
    rows->kept[row] = type->kept;
    if (type->scale != 1.0f) {
        bw_cold *const cold = bw_row_edit_cold(rows, row);
        cold->scale = bw_scales_joined(cold->scale, type->scale);
        bw_row_edit_block(rows, row)->scaled = true;
    }
}

void bw_row_forget(bw_rows *rows, uint32_t row) {
    double radius = 0.0;
    if (bw_row_is(rows, row, BW_HAS_KEPT) && bw_row_is(rows, row, BW_HAS_COLD) &&
        own_value(rows, row, offsetof(bw_bullet_def, radius), &radius)) {
        // What is left is from the tree that it was in.
        const double own = (double)bw_type_scale_for(type_of(rows, row), radius);
        rows->cold[row].scale =
            own > 0.0 ? (float)bw_min((double)rows->cold[row].scale / own, BW_MAX_MAGNITUDE) : 1.0f;
    }
    bw_bit_clear(rows->masks[BW_HAS_KEPT], row);
}

/// Starts the courses of a version's bullets that are in flight afresh, from where they are.
static void restart(bw_rows *rows, uint32_t version, const bw_env *env) {
    const bw_ticks now = env->step.end;
    for (uint32_t block = rows->lists[bw_list_for(version, false)].head; block != BW_NONE;
         block = rows->blocks[block].next) {
        for (uint32_t row = bw_block_first(rows, block, BW_LIVE); row != BW_NONE;
             row = bw_block_next(rows, block, BW_LIVE, row + 1)) {
            if ((rows->records[row].flags & (BW_STUCK | BW_LANDED | BW_ROLLED)) == 0) {
                bw_motion_redirect(env, rows, row, bw_motion_at(env, rows, row, now), now);
            }
        }
    }
}

static bool moves_alike(const bw_bullet_def *a, const bw_bullet_def *b) {
    return bw_vec3_equal(a->acceleration, b->acceleration) && a->drag == b->drag &&
           a->steering.thrust == b->steering.thrust && a->steering.turn == b->steering.turn &&
           a->steering.min_speed == b->steering.min_speed &&
           a->steering.max_speed == b->steering.max_speed &&
           a->steering.homing == b->steering.homing;
}

void bw_types_refresh(bw_rows *rows, const bw_parameters *parameters, const bw_env *env) {
    const bw_pool *const versions = &rows->types->versions;
    for (uint32_t i = bw_pool_next(versions, 0); i != BW_NONE; i = bw_pool_next(versions, i + 1)) {
        bw_type *const type = bw_registry_data(rows->types, i);
        const bw_kept values = bw_type_values(type, parameters);
        if (bw_kept_equal(&values, &type->values)) {
            continue;
        }
        bw_type_room room;
        memcpy(&room, type, type->formulas.start);
        bw_type_work_out(&room.type, type, &values, true);
        const bool restarts = env != NULL && rows->lists[bw_list_for(i, false)].live > 0 &&
                              !moves_alike(&type->def, &room.type.def);
        if (restarts) {
            restart(rows, i, env); // The old numbers tell where they are...
        }
        memcpy(type, &room, type->formulas.start);
        if (restarts) {
            restart(rows, i, env); // ...and the new ones whether they need arcs.
        }
    }
}

// The types that have formulas, as each of their bullets has them.
//
// Setting a parameter rewrites such a type in place. A bullet keeps the values that the parameters
// had when it took its type, and so finishes as it was: its numbers are worked out from those when
// they are needed. Only the numbers that kernels read for a whole block are shared.
#ifndef BW_BULLETS_OWN_TYPE_H
#define BW_BULLETS_OWN_TYPE_H

#include "base/env.h"
#include "bullets/rows.h"

/// Room for a copy of a type.
typedef union bw_type_room {
    bw_type type;
    unsigned char bytes[sizeof(bw_type) + (BW_MAX_CHILDREN + BW_MAX_CHANGES) * sizeof(bw_change) +
                        BW_MAX_CHILDREN * sizeof(bw_child)];
} bw_type_room;

/// Whether a bullet's own numbers may differ from those that its type has now.
BW_INLINE bool bw_row_is_dated(const bw_rows *rows, const bw_type *type, uint32_t row) {
    return type->keeps && bw_row_is(rows, row, BW_HAS_KEPT) &&
           !bw_kept_equal(&rows->kept[row], &type->kept);
}

/// The type that a bullet has, with its own numbers, which may be worked out in `room`. Its radius
/// is not among those: that is the type's, times the bullet's scale.
const bw_type *bw_row_own_type(const bw_rows *rows, uint32_t row, bw_type_room *room);

/// The lifetime of a bullet that is dated.
bw_ticks bw_row_own_lifetime(const bw_rows *rows, uint32_t row);

BW_INLINE bw_ticks bw_row_lifetime(const bw_rows *rows, const bw_type *type, uint32_t row) {
    return bw_row_is_dated(rows, type, row) ? bw_row_own_lifetime(rows, row) : type->lifetime;
}

/// Has a bullet that has just taken its type keep that type's numbers as they are now.
void bw_row_keep(bw_rows *rows, uint32_t row);

/// Undoes that, before a bullet takes another type.
void bw_row_forget(bw_rows *rows, uint32_t row);

/// Brings every type up to date with the parameters. Unless `env` is null, free bullets whose
/// motion that changes go on from where they are.
void bw_types_refresh(bw_rows *rows, const bw_parameters *parameters, const bw_env *env);

#endif

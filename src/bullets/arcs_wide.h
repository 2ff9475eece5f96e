// Eight arcs, for the kernels that read and plan them.
#ifndef BW_BULLETS_ARCS_WIDE_H
#define BW_BULLETS_ARCS_WIDE_H

#include "base/wide/wide.h"
#include "bullets/motion.h"

/// Below this a vector has no direction. It is well below a creep.
#define BW_SHORTEST 1e-13f
#define BW_FLOAT_TICKS ((float)BW_TICKS_PER_SECOND)

typedef struct wide_arcs {
    wide3 start, travel;
    wide3 first, last; ///< Velocities.
    wide length;       ///< In ticks.
    wide seconds;      ///< Of the bullets' own time.
} wide_arcs;

BW_INLINE wide_arcs wide_arcs_load(const bw_rows *rows, uint32_t row) {
    const uint32_t paced = bw_lanes_at(rows->masks[BW_PACED], row);
    wide_arcs arcs = {wide3_load(rows->x + row, rows->y + row, rows->z + row),
                      wide3_load(rows->dx + row, rows->dy + row, rows->dz + row),
                      wide3_load(rows->vx + row, rows->vy + row, rows->vz + row),
                      wide3_load(rows->end_vx + row, rows->end_vy + row, rows->end_vz + row),
                      wide_load(rows->length + row),
                      wide_set((float)BW_SECONDS_PER_TICK)};
    arcs.seconds = wide_mul(arcs.seconds, arcs.length);

    if (paced != 0) {
        arcs.seconds =
            wide_select(widei_from_byte(paced), wide_mul(arcs.seconds, wide_load(rows->pace + row)),
                        arcs.seconds);
    }
    return arcs;
}

/// How far along their arcs bullets are, from 0 to 1, `elapsed` ticks after their anchors.
BW_INLINE wide wide_arcs_share(wide length, wide elapsed) {
    const wide one = wide_set(1.0f);
    return wide_clamp(wide_div(elapsed, wide_max(length, one)), wide_set(0.0f), one);
}

/// The weight of the cubic's bulge at `u`. Under a drag that stops a bullet within one arc the
/// cubic would overshoot, so the chord must do.
BW_INLINE wide wide_arcs_bulge(const wide_arcs *arcs, const bw_type *type, wide u) {
    const wide one = wide_set(1.0f);
    const wide bulge = wide_mul(u, wide_sub(one, u));
    return type->beat >= BW_SHORT_BEAT
               ? bulge
               : wide_select(wide_less(one, wide_mul(wide_set(type->def.drag), arcs->seconds)),
                             wide_set(0.0f), bulge);
}

/// Hermite's cubic, as what an arc's travel and its two velocities each add to its start.
BW_INLINE wide3 wide_arcs_position(const wide_arcs *arcs, wide u, wide bulge) {
    const wide rest = wide_sub(wide_set(1.0f), u);
    const wide lean = wide_mul(bulge, arcs->seconds);
    const wide3 tangents = wide3_sub(wide3_scale(arcs->first, wide_mul(lean, rest)),
                                     wide3_scale(arcs->last, wide_mul(lean, u)));
    return wide3_add(arcs->start, wide3_add_scaled(tangents, arcs->travel,
                                                   wide_add_scaled(u, bulge, wide_sub(u, rest))));
}

/// Turns a vector about a unit axis.
BW_INLINE wide3 wide3_turn(wide3 v, wide3 axis, wide_sincos angle) {
    const wide3 rise = wide3_scale(axis, wide3_dot(v, axis));
    return wide3_add_scaled(wide3_add_scaled(rise, wide3_sub(v, rise), angle.cos),
                            wide3_cross(axis, v), angle.sin);
}

/// Stores the lanes of a byte, and leaves the others.
BW_INLINE void wide3_store_lanes(uint32_t lanes, float *x, float *y, float *z, wide3 v) {
    if (lanes == 0xFFu) {
        wide3_store(x, y, z, v);
    } else {
        wide3_store_where(widei_from_byte(lanes), x, y, z, v);
    }
}

#endif

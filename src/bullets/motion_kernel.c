// Evaluates the parabolas and the arcs of a block of free bullets. It writes nothing to the rows,
// so where a bullet goes does not depend on how often it is looked at.
#include "bullets/arcs_wide.h"

typedef struct parabolas {
    wide3 position, velocity, half_acceleration;
    const double *anchor;
} parabolas;

BW_INLINE wide seconds_flown(const parabolas *p, double moment) {
    return wide_max(wide_elapsed(moment, p->anchor, BW_SECONDS_PER_TICK), wide_set(0.0f));
}

BW_INLINE void place(const parabolas *p, bool accelerates, double moment, bw_points *out,
                     uint32_t i) {
    const wide t = seconds_flown(p, moment);
    const wide3 mean =
        accelerates ? wide3_add_scaled(p->velocity, p->half_acceleration, t) : p->velocity;
    wide3_store(out->x + i, out->y + i, out->z + i, wide3_add_scaled(p->position, mean, t));
}

void BW_KERNEL(bw_fly)(const bw_stretch *bullets, bw_span span, bw_points *from, bw_points *to,
                       bw_lookahead *ahead) {
    const bw_rows *const rows = bullets->rows;
    const bw_type *const type = bullets->type;
    const uint32_t block = bullets->block;
    const uint32_t first = block * BW_GRANULE;
    const uint32_t used = bullets->end;
    const bw_columns position = bw_block_positions(rows, block);
    const bw_columns velocity = {rows->vx + first, rows->vy + first, rows->vz + first};
    const double *const anchor = rows->anchor + first;
    const bool accelerates = type->accelerates;
    const wide3 half_acceleration = wide3_scale(wide3_set(type->def.acceleration), wide_set(0.5f));
    const double start = (double)span.start;
    const double end = (double)span.end;
    for (uint32_t i = bullets->first; i < used; i += BW_LANES) {
        if (i % 32 == 0) {
            bw_look_ahead(ahead);
        }
        const parabolas p = {wide3_load(position.x + i, position.y + i, position.z + i),
                             wide3_load(velocity.x + i, velocity.y + i, velocity.z + i),
                             half_acceleration, anchor + i};
        if (from != NULL) {
            place(&p, accelerates, start, from, i);
        }
        place(&p, accelerates, end, to, i);
    }
}

/// The velocity at `u` along arcs.
BW_INLINE wide3 arc_velocity(const bw_type *type, const wide_arcs *arcs, wide u, wide bulge) {
    const wide3 first = arcs->first;
    const wide3 last = arcs->last;
    const wide3 mean = wide3_scale(
        arcs->travel, wide_div(wide_set(1.0f), wide_max(arcs->seconds, wide_set(1e-20f))));
    const wide zero = wide_set(0.0f);
    const wide3 even =
        wide3_add(wide3_scale(first, wide_sub(wide_set(1.0f), u)), wide3_scale(last, u));
    const wide3 excess = wide3_add_scaled(mean, wide3_add(first, last), wide_set(-0.5f));
    wide3 velocity = wide3_add_scaled(even, excess, wide_mul(bulge, wide_set(6.0f)));
    // The cubic of a bullet that stops within its arc turns back a little, which the bullet does
    // not.
    const widei goes_on = widei_and(
        widei_and(wide_less(zero, arcs->seconds), wide_less(zero, wide3_dot(velocity, even))),
        wide_less(wide_set(4 * BW_CREEP * BW_CREEP), wide3_dot(even, even)));
    velocity = wide3_select(goes_on, velocity, even);
    if (type->def.steering.thrust == 0.0f || type->accelerates) {
        return velocity;
    }
    // Nor does it pass a limit of speed that it reaches there.
    const wide a = wide3_dot(first, first);
    const wide b = wide3_dot(last, last);
    const wide square = wide_max(wide3_dot(velocity, velocity), wide_set(1e-30f));
    const wide limited = wide_clamp(square, wide_min(a, b), wide_max(a, b));
    return wide3_scale(velocity, wide_sqrt(wide_div(limited, square)));
}

BW_INLINE void locate_on_parabolas(const bw_stretch *bullets, uint32_t i, double moment,
                                   bw_points *position, bw_points *velocity) {
    const bw_rows *const rows = bullets->rows;
    const uint32_t row = bullets->block * BW_GRANULE + i;
    const wide3 pull = wide3_set(bullets->type->def.acceleration);
    const parabolas p = {wide3_load(rows->x + row, rows->y + row, rows->z + row),
                         wide3_load(rows->vx + row, rows->vy + row, rows->vz + row),
                         wide3_scale(pull, wide_set(0.5f)), rows->anchor + row};
    place(&p, bullets->type->accelerates, moment, position, i);
    if (velocity != NULL) {
        wide3_store(velocity->x + i, velocity->y + i, velocity->z + i,
                    bullets->type->accelerates
                        ? wide3_add_scaled(p.velocity, pull, seconds_flown(&p, moment))
                        : p.velocity);
    }
}

void BW_KERNEL(bw_locate)(const bw_stretch *bullets, bw_ticks moment, bw_points *position,
                          bw_points *velocity) {
    const bw_rows *const rows = bullets->rows;
    const bw_type *const type = bullets->type;

    for (uint32_t i = bullets->first; i < bullets->end; i += BW_LANES) {
        const uint32_t row = bullets->block * BW_GRANULE + i;
        uint32_t lanes = bw_lanes_at(rows->masks[BW_HAS_ARC], row);
        if (lanes != 0 && lanes == bw_lanes_at(rows->masks[BW_LIVE], row)) {
            lanes = 0xFFu;
        } else {
            locate_on_parabolas(bullets, i, (double)moment, position, velocity);
        }
        if (lanes == 0) {
            continue;
        }
        const wide_arcs arcs = wide_arcs_load(rows, row);
        const wide u =
            wide_arcs_share(arcs.length, wide_elapsed((double)moment, rows->anchor + row, 1.0));
        const wide bulge = wide_arcs_bulge(&arcs, type, u);
        wide3_store_lanes(lanes, position->x + i, position->y + i, position->z + i,
                          wide_arcs_position(&arcs, u, bulge));
        if (velocity != NULL) {
            wide3_store_lanes(lanes, velocity->x + i, velocity->y + i, velocity->z + i,
                              arc_velocity(type, &arcs, u, bulge));
        }
    }
}

void BW_KERNEL(bw_lay_arcs)(const bw_stretch *bullets, const uint32_t *mask, bw_span span,
                            bw_points *from, bw_points *to, bw_laid_arcs *laid) {
    const bw_rows *const rows = bullets->rows;
    const uint32_t first = bullets->block * BW_GRANULE;
    const bw_columns starts = bw_block_positions(rows, bullets->block);
    const bw_columns travels = {rows->dx + first, rows->dy + first, rows->dz + first};
    const float *const lengths = rows->length + first;
    const double *const anchors = rows->anchor + first;
    const uint32_t end = bullets->end;
    const wide one = wide_set(1.0f);
    const wide zero = wide_set(0.0f);
    wide top = zero;
    wide distances = zero;
    uint32_t ends = 0;
    uint32_t blanks = 0;
    *laid = (bw_laid_arcs){.speed = 0.0f};
    for (uint32_t i = bullets->first; i < end; i += BW_LANES) {
        const uint32_t lanes = bw_lanes_at(mask, i);
        ends = i % 32 != 0 ? ends : 0;
        blanks = i % 32 != 0 ? blanks : 0;
        if (lanes == 0) {
            continue;
        }
        const wide length = wide_load(lengths + i);
        const wide last = wide_elapsed((double)span.end, anchors + i, 1.0);
        const wide before =
            wide_max(wide_sub(last, wide_set((float)(span.end - span.start))), zero);
        const wide3 start = wide3_load(starts.x + i, starts.y + i, starts.z + i);
        const wide3 rate = wide3_scale(wide3_load(travels.x + i, travels.y + i, travels.z + i),
                                       wide_div(wide_set(BW_FLOAT_TICKS), wide_max(length, one)));
        const wide unit = wide_set((float)BW_SECONDS_PER_TICK);
        const wide square = wide3_dot(rate, rate);
        wide3_store_lanes(lanes, from->x + i, from->y + i, from->z + i,
                          wide3_add_scaled(start, rate, wide_mul(before, unit)));
        const wide3 reached = wide3_add_scaled(start, rate, wide_mul(wide_max(last, zero), unit));
        wide3_store_lanes(lanes, to->x + i, to->y + i, to->z + i, reached);
        top = wide_max(lanes == 0xFFu ? square : wide_where(widei_from_byte(lanes), square), top);
        // As a sum, it keeps a NaN.
        distances =
            wide_add(distances, wide_where(widei_from_byte(lanes), wide3_dot(reached, reached)));
        const uint32_t ending = lanes & widei_signs(wide_less_equal(length, last));
        ends |= ending << i % 32;
        blanks |= (ending & widei_signs(wide_less(length, one))) << i % 32;
        laid->ending[i / 32] = ends;
        laid->blank[i / 32] = blanks;
    }
    laid->speed = sqrtf(wide_greatest(top));
    laid->is_near = widei_signs(wide_less(distances, wide_set(BW_NEAR * BW_NEAR))) == 0xFFu;
}

void BW_KERNEL(bw_approach)(const bw_stretch *bullets, const uint32_t *mask, bw_span step,
                            bw_ticks moment, bw_points *position) {
    const bw_rows rows = *bullets->rows;
    for (uint32_t i = bullets->first; i < bullets->end; i += BW_LANES) {
        const uint32_t row = bullets->block * BW_GRANULE + i;
        const wide past = wide_elapsed((double)moment, rows.anchor + row, 1.0);
        const uint32_t lanes = bw_lanes_at(mask, i) &
                               bw_lanes_at(rows.masks[BW_HAS_PREVIOUS], row) &
                               widei_signs(wide_less(past, wide_set(0.0f)));
        if (lanes == 0) {
            continue;
        }
        float flown[BW_LANES] = {0.0f};
        for (uint32_t bits = lanes; bits != 0; bits &= bits - 1) {
            flown[bw_lowest_bit(bits)] = (float)bw_later(
                moment - bw_approach_start(bullets->rows, row + bw_lowest_bit(bits), step), 0);
        }
        const wide share =
            wide_div(wide_load(flown), wide_max(wide_sub(wide_load(flown), past), wide_set(1.0f)));
        const wide3 was = wide3_load(rows.was_x + row, rows.was_y + row, rows.was_z + row);
        const wide3 way = wide3_sub(wide3_load(rows.x + row, rows.y + row, rows.z + row), was);
        wide3_store_lanes(lanes, position->x + i, position->y + i, position->z + i,
                          wide3_add_scaled(was, way, share));
    }
}

void BW_KERNEL(bw_redirect)(const bw_redirection *how, uint32_t count, const bw_points *aims,
                            bw_points *velocities) {
    const wide3 up = wide3_set(how->up);
    for (uint32_t i = 0; i < count; i += BW_LANES) {
        const wide3 velocity = wide3_load(velocities->x + i, velocities->y + i, velocities->z + i);
        const wide speed =
            how->speed >= 0.0f ? wide_set(how->speed) : wide_sqrt(wide3_dot(velocity, velocity));
        wide3 heading =
            wide3_unit_or(wide3_load(aims->x + i, aims->y + i, aims->z + i), BW_SHORTEST,
                          wide3_unit_or(velocity, BW_SHORTEST, wide3_set(how->forward)));
        if (how->turn_cos != 1.0f || how->turn_sin != 0.0f) {
            heading = wide3_turn(heading, up,
                                 (wide_sincos){wide_set(how->turn_sin), wide_set(how->turn_cos)});
        }
        wide3_store(velocities->x + i, velocities->y + i, velocities->z + i,
                    wide3_scale(heading, wide_max(speed, wide_set(BW_CREEP))));
    }
}

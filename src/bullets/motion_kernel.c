// Evaluates the parabolas and the arcs of a block of free bullets. It writes nothing back, so
// where a bullet goes does not depend on how often it is looked at.
#include "base/wide/wide.h"
#include "bullets/motion.h"

typedef struct parabolas {
    wide3 position, velocity, half_acceleration;
    const double *anchor;
} parabolas;

BW_INLINE void place(const parabolas *p, bool accelerates, double moment, bw_points *out,
                     uint32_t i) {
    const wide t = wide_max(wide_elapsed(moment, p->anchor, BW_SECONDS_PER_TICK), wide_set(0.0f));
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

/// The velocity at `u` along arcs whose mean velocity is `mean`.
BW_INLINE wide3 arc_velocity(const bw_type *type, wide3 first, wide3 last, wide3 mean, wide u,
                             wide bulge) {
    const wide zero = wide_set(0.0f);
    const wide3 even =
        wide3_add(wide3_scale(first, wide_sub(wide_set(1.0f), u)), wide3_scale(last, u));
    const wide3 excess = wide3_add_scaled(mean, wide3_add(first, last), wide_set(-0.5f));
    wide3 velocity = wide3_add_scaled(even, excess, wide_mul(bulge, wide_set(6.0f)));
    // The cubic of a bullet that stops within its arc turns back a little, which the bullet does
    // not.
    const widei goes_on =
        widei_and(wide_less(zero, wide3_dot(velocity, even)),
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

void BW_KERNEL(bw_follow_arcs)(const bw_stretch *bullets, bw_ticks moment, bw_points *position,
                               bw_points *velocity) {
    const bw_rows *const rows = bullets->rows;
    const wide one = wide_set(1.0f);
    const wide drag = wide_set(bullets->type->def.drag);
    for (uint32_t i = bullets->first; i < bullets->end; i += BW_LANES) {
        const size_t row = (size_t)bullets->block * BW_GRANULE + i;
        const wide length = wide_max(wide_load(rows->length + row), one);
        const wide elapsed = wide_elapsed((double)moment, rows->anchor + row, 1.0);
        const wide3 start = wide3_load(rows->x + row, rows->y + row, rows->z + row);
        const wide3 travel = wide3_load(rows->dx + row, rows->dy + row, rows->dz + row);
        // At 60 Hz, bullets that were shot between steps are at the ends of their arcs.
        const widei has_ended = wide_less_equal(length, elapsed);
        if (velocity == NULL && widei_signs(has_ended) == 0xFFu) {
            wide3_store(position->x + i, position->y + i, position->z + i,
                        wide3_add(start, travel));
            continue;
        }
        const wide u = wide_clamp(wide_div(elapsed, length), wide_set(0.0f), one);
        const wide rest = wide_sub(one, u);
        const wide seconds = wide_mul(length, wide_set((float)BW_SECONDS_PER_TICK));
        const wide3 first = wide3_load(rows->vx + row, rows->vy + row, rows->vz + row);
        const wide3 last = wide3_load(rows->end_vx + row, rows->end_vy + row, rows->end_vz + row);

        // Hermite's cubic, as its chord and a bulge. Under a drag that stops a bullet within one
        // arc the cubic would overshoot, so the chord must do.
        const wide bulge =
            wide_select(wide_less(one, wide_mul(drag, seconds)), wide_set(0.0f), wide_mul(u, rest));
        const wide3 lean = wide3_add_scaled(
            wide3_scale(wide3_sub(wide3_scale(first, rest), wide3_scale(last, u)), seconds), travel,
            wide_sub(u, rest));
        const wide3 moved = wide3_add_scaled(wide3_scale(travel, u), lean, bulge);
        wide3_store(position->x + i, position->y + i, position->z + i,
                    wide3_add(start, wide3_select(has_ended, travel, moved)));
        if (velocity != NULL) {
            const wide3 mean = wide3_scale(travel, wide_div(one, seconds));
            wide3_store(velocity->x + i, velocity->y + i, velocity->z + i,
                        arc_velocity(bullets->type, first, last, mean, u, bulge));
        }
    }
}

// Evaluates the parabolas of a block of free bullets. It writes nothing back, so rounding never
// builds up from step to step.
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

void BW_KERNEL(bw_fly)(const bw_rows *rows, uint32_t block, bw_span span, bw_points *from,
                       bw_points *to, bw_lookahead *ahead) {
    const bw_type *const type = bw_list_type(rows, rows->blocks[block].list);
    const uint32_t first = block * BW_GRANULE;
    const uint32_t used = rows->blocks[block].used;
    const uint32_t *const live = rows->masks[BW_LIVE] + block;
    const bw_columns position = bw_block_positions(rows, block);
    const bw_columns velocity = {rows->vx + first, rows->vy + first, rows->vz + first};
    const double *const anchor = rows->anchor + first;
    const bool accelerates = type->accelerates;
    const wide3 half_acceleration = wide3_scale(wide3_set(type->def.acceleration), wide_set(0.5f));
    const double start = (double)span.start;
    const double end = (double)span.end;
    for (uint32_t i = bw_bit_next(live, 0, used) / BW_LANES * BW_LANES; i < used; i += BW_LANES) {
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

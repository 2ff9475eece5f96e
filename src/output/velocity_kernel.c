// The velocities that leaves are drawn with, from three of their positions.
#include "base/wide/wide.h"
#include "output/instances.h"

BW_INLINE wide3 point_at(const bw_points *points, uint32_t i) {
    return wide3_load(points->x + i, points->y + i, points->z + i);
}

void BW_KERNEL(bw_draw_velocities)(const bw_points samples[3], uint32_t count, bw_differencing how,
                                   bw_points *out, uint32_t first, uint32_t slow[BW_BLOCK_WORDS]) {
    for (uint32_t i = 0; i < count; i += BW_LANES) {
        const wide3 here = point_at(&samples[0], i);
        const wide3 last = point_at(&samples[1], i);
        const wide3 sum = wide3_add_scaled(wide3_sub(point_at(&samples[2], i), last),
                                           wide3_sub(here, last), wide_set(3.0f));
        const wide3 velocity = wide3_add_scaled(wide3_set(how.drift), sum, wide_set(how.rate));
        const widei moves = widei_and(
            wide_less(wide_mul(wide3_largest(here), wide_set(how.rounding)), wide3_largest(sum)),
            wide_less(wide_set(4 * BW_CREEP), wide3_largest(velocity)));
        slow[i / 32] |= (widei_signs(moves) ^ 0xFFu) << i % 32;
        wide3_store(out->x + first + i, out->y + first + i, out->z + first + i, velocity);
    }
}

// Plans the legs of a flight. Nothing here changes the world, so any thread may do it.
#ifndef BW_STEP_FLIGHT_H
#define BW_STEP_FLIGHT_H

#include "world/world.h"

/// Starts the flight of a row, with its first leg.
void bw_flight_begin(const bw_world *world, bw_flight *flight, uint32_t row);

/// Plans a free bullet's next leg, from `start` until `limit` or the end of its lifetime.
void bw_flight_fly(const bw_world *world, bw_flight *flight, uint32_t row, bw_ticks start,
                   bw_ticks limit);

/// Plans a free bullet's roll, from its anchor at `start`, along a surface that has a velocity.
void bw_flight_roll(const bw_world *world, bw_flight *flight, uint32_t row, bw_ticks start,
                    bw_vec normal, bw_vec surface);

/// The moment at a fraction of the leg.
BW_INLINE bw_ticks bw_flight_moment(const bw_flight *flight, double fraction) {
    return bw_span_moment(flight->leg, fraction);
}

/// The bullet's centre at a fraction of the leg.
BW_INLINE bw_vec bw_flight_center(const bw_flight *flight, double fraction) {
    return bw_lerp(flight->probe.sweep.from, flight->probe.sweep.to, fraction);
}

/// The bullet's velocity at a fraction of the leg.
bw_vec3 bw_flight_velocity(const bw_world *world, const bw_flight *flight, uint32_t row,
                           double fraction);

BW_INLINE uint32_t bw_flight_row(const bw_world *world, const bw_flight *flight) {
    return world->bullets.rows.ring.rows[flight->slot];
}

/// The passages that a bullet is in.
BW_INLINE const bw_passage *bw_row_passages(const bw_rows *rows, uint32_t row) {
    return bw_row_get_cold(rows, row)->passages;
}

#endif

// Watches some bullets while a forecast steps the world. It changes none of their courses.
#ifndef BW_STEP_FORECAST_OBSERVER_H
#define BW_STEP_FORECAST_OBSERVER_H

#include "step/block_pass.h"
#include "step/contact_pass.h"

#include <bulletweave/forecast.h>

/// It either waits for its bullets to touch a shape, or traces the path of its one.
typedef struct bw_observer {
    uint32_t *wanted;   ///< A bit for the slot of each bullet that it still watches...
    bw_bullet_id fresh; ///< ...unless that was fired with this id or later.
    uint32_t left;      ///< How many those are, at most.
    bw_ticks start;

    bool traces;
    bw_piece shape;   ///< In the running step...
    bw_targets alone; ///< ...and as the only piece that a sweep can meet.
    bw_box box;       ///< Holds it throughout the step.

    bw_forecast_touch *touches;
    bw_path_point *points;
    size_t capacity, count;
    bw_path_point latest[2]; ///< The last point, and the one before.
} bw_observer;

/// Sends the rows of `mask` that it watches to flights, if they may come near its shape.
void bw_observer_screen(const bw_observer *observer, bw_block_pass *pass, const bw_chords *chords,
                        const uint32_t *mask);

/// The fraction of a flight's segment at which its bullet first touches the shape, or BW_MISS.
double bw_observer_find(const bw_observer *observer, const bw_flight *flight);

/// Notes a flight's event, and has `apply` apply it unless it is only a touch. A contact may
/// be several hits, so `apply` passes each of those to bw_observer_hit.
bw_sequel bw_observer_apply(bw_observer *observer, bw_contact_pass *pass, bw_flight *flight,
                            bw_sequel (*apply)(bw_contact_pass *pass, bw_flight *flight));

/// Notes a flight's contact with one piece, and has `hit` apply it.
bw_sequel bw_observer_hit(bw_observer *observer, bw_contact_pass *pass, const bw_flight *flight,
                          bw_sequel (*hit)(bw_contact_pass *pass, const bw_flight *flight));

/// Adds a point to the path. It replaces the last if that lies on the straight way there.
void bw_observer_add_point(bw_observer *observer, const bw_path_point *point);

/// The seconds from the forecast's start to a moment.
BW_INLINE float bw_observer_time(const bw_observer *observer, bw_ticks moment) {
    return (float)bw_seconds_from(moment - observer->start);
}

BW_INLINE bool bw_observer_wants(const bw_observer *observer, bw_bullet_id bullet) {
    return bw_bit(observer->wanted, bullet.index) && bw_fired_before(bullet, observer->fresh);
}

#endif

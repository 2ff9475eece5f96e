// The order in which things happen to bullets: by moment, and then by slot.
#ifndef BW_STEP_QUEUE_H
#define BW_STEP_QUEUE_H

#include "world/scratch.h"

/// Adds a planned flight. It replaces whatever a bullet that had its slot before has left there.
void bw_queue_push(bw_flight_queue *queue, const bw_flight *flight);

/// Takes the earliest turn off a queue that has one. Returns true with its flight, or false with
/// only the flight's `progress`, if the rest has not been kept.
bool bw_queue_pop(bw_flight_queue *queue, bw_flight *flight);

/// The moment of the earliest turn, or BW_NEVER.
BW_INLINE bw_ticks bw_queue_next_moment(const bw_flight_queue *queue) {
    return queue->count > 0 ? queue->heap[0].moment : BW_NEVER;
}

#endif

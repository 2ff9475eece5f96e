// The order in which things happen to bullets: by moment, then by rank, and then by slot.
//
// That order must not depend on which bullets have been given a flight in vain. The ranks see to
// it.
#ifndef BW_STEP_QUEUE_H
#define BW_STEP_QUEUE_H

#include "world/scratch.h"

typedef enum bw_rank {
    /// A death that sets nothing off. Without a flight, the motion pass would have doomed the
    /// bullet
    /// already, which leaves its room to a child attack of the same moment.
    BW_RANK_QUIET_END,
    BW_RANK_ORDINARY,
    /// Two bullets meet. Either may have found the other, so these go by both their slots.
    BW_RANK_CLASH,
} bw_rank;

/// Adds a planned flight. It replaces whatever a bullet that had its slot before has left there.
void bw_queue_push(bw_flight_queue *queue, const bw_flight *flight, bw_rank rank);

/// Takes the earliest turn off a queue that has one. Returns true with its flight, or false with
/// only the flight's `progress`, if the rest has not been kept.
bool bw_queue_pop(bw_flight_queue *queue, bw_flight *flight);

/// Whether any turn comes before a planned flight that is not in the queue.
bool bw_queue_has_earlier(bw_flight_queue *queue, const bw_flight *flight, bw_rank rank);

/// The progress with which a bullet waits for its turn, or null if it does not. A turn that an
/// earlier bullet of its slot has left is not its own.
BW_INLINE const bw_progress *bw_queued_progress(const bw_flight_queue *queue, const bw_rows *rows,
                                                uint32_t slot) {
    return bw_row_is(rows, rows->ring.rows[slot], BW_TOUCHING) &&
                   bw_index_set_has(&queue->slots, slot)
               ? &queue->heap[queue->places[slot]].progress
               : NULL;
}

/// The moment of the earliest turn, or BW_NEVER.
BW_INLINE bw_ticks bw_queue_next_moment(const bw_flight_queue *queue) {
    return queue->count > 0 ? queue->heap[0].moment : BW_NEVER;
}

#endif

// A binary heap that knows each slot's place in it.
#include "step/queue.h"

BW_INLINE bool precedes(const bw_turn *a, const bw_turn *b) {
    return a->moment < b->moment || (a->moment == b->moment && a->progress.slot < b->progress.slot);
}

BW_INLINE void put(bw_flight_queue *queue, uint32_t place, const bw_turn *turn) {
    queue->heap[place] = *turn;
    queue->places[turn->progress.slot] = place;
}

/// Puts a turn into the hole at `place`, or wherever above or below that it belongs.
static void settle(bw_flight_queue *queue, uint32_t place, bw_turn turn) {
    const bw_turn *const heap = queue->heap;
    for (; place > 0 && precedes(&turn, &heap[(place - 1) / 2]); place = (place - 1) / 2) {
        put(queue, place, &heap[(place - 1) / 2]);
    }
    for (uint32_t child = 2 * place + 1; child < queue->count; child = 2 * place + 1) {
        child += child + 1 < queue->count && precedes(&heap[child + 1], &heap[child]) ? 1 : 0;
        if (!precedes(&heap[child], &turn)) {
            break;
        }
        put(queue, place, &heap[child]);
        place = child;
    }
    put(queue, place, &turn);
}

void bw_queue_push(bw_flight_queue *queue, const bw_flight *flight) {
    const uint32_t slot = flight->progress.slot;
    const bool is_new = !bw_index_set_has(&queue->slots, slot);
    bw_index_set_put(&queue->slots, slot, true);
    queue->kept[slot & queue->kept_mask] = *flight;
    settle(queue, is_new ? queue->count++ : queue->places[slot],
           (bw_turn){flight->moment, flight->progress});
}

bool bw_queue_pop(bw_flight_queue *queue, bw_flight *flight) {
    const bw_progress progress = queue->heap[0].progress;
    bw_index_set_remove(&queue->slots, progress.slot);
    if (--queue->count > 0) {
        settle(queue, 0, queue->heap[queue->count]);
    }
    const bw_flight *const kept = &queue->kept[progress.slot & queue->kept_mask];
    if (kept->progress.slot != progress.slot) {
        flight->progress = progress;
        return false;
    }
    *flight = *kept;
    return true;
}

// A binary heap that knows each slot's place in it.
#include "step/queue.h"

/// What orders the turns of one moment.
BW_INLINE uint64_t tie_break(const bw_flight_queue *queue, const bw_progress *turn) {
    const uint32_t other = turn->rank == BW_RANK_CLASH ? queue->partners[turn->slot] : turn->slot;
    return (uint64_t)turn->rank << 60 | (uint64_t)bw_min_u32(turn->slot, other) << 32 |
           bw_max_u32(turn->slot, other) << 1 | (turn->slot > other ? 1u : 0u);
}

BW_INLINE bool precedes(const bw_flight_queue *queue, const bw_turn *a, const bw_turn *b) {
    return a->moment != b->moment ? a->moment < b->moment
                                  : tie_break(queue, &a->progress) < tie_break(queue, &b->progress);
}

static bw_turn turn_of(bw_flight_queue *queue, const bw_flight *flight, bw_rank rank) {
    bw_turn turn = {flight->moment, flight->progress};
    turn.progress.rank = (uint8_t)rank;
    if (rank == BW_RANK_CLASH) {
        queue->partners[turn.progress.slot] = flight->index;
    }
    return turn;
}

BW_INLINE void put(bw_flight_queue *queue, uint32_t place, const bw_turn *turn) {
    queue->heap[place] = *turn;
    queue->places[turn->progress.slot] = place;
}

/// Puts a turn into the hole at `place`, or wherever above or below that it belongs.
static void settle(bw_flight_queue *queue, uint32_t place, bw_turn turn) {
    const bw_turn *const heap = queue->heap;
    for (; place > 0 && precedes(queue, &turn, &heap[(place - 1) / 2]); place = (place - 1) / 2) {
        put(queue, place, &heap[(place - 1) / 2]);
    }
    for (uint32_t child = 2 * place + 1; child < queue->count; child = 2 * place + 1) {
        child +=
            child + 1 < queue->count && precedes(queue, &heap[child + 1], &heap[child]) ? 1 : 0;
        if (!precedes(queue, &heap[child], &turn)) {
            break;
        }
        put(queue, place, &heap[child]);
        place = child;
    }
    put(queue, place, &turn);
}

static uint16_t take_place(bw_flight_queue *queue) {
    return queue->free_count > 0                ? queue->free_places[--queue->free_count]
           : queue->untouched < queue->capacity ? (uint16_t)queue->untouched++
                                                : BW_NOT_KEPT;
}

void bw_queue_push(bw_flight_queue *queue, const bw_flight *flight, bw_rank rank) {
    const uint32_t slot = flight->progress.slot;
    const bool is_new = !bw_index_set_has(&queue->slots, slot);
    bw_turn turn = turn_of(queue, flight, rank);
    turn.progress.kept =
        is_new ? take_place(queue) : queue->heap[queue->places[slot]].progress.kept;
    if (turn.progress.kept != BW_NOT_KEPT) {
        queue->kept[turn.progress.kept] = *flight;
    }
    bw_index_set_put(&queue->slots, slot, true);
    settle(queue, is_new ? queue->count++ : queue->places[slot], turn);
}

bool bw_queue_pop(bw_flight_queue *queue, bw_flight *flight) {
    const bw_progress progress = queue->heap[0].progress;
    bw_index_set_remove(&queue->slots, progress.slot);
    if (--queue->count > 0) {
        settle(queue, 0, queue->heap[queue->count]);
    }
    if (progress.kept == BW_NOT_KEPT) {
        flight->progress = progress;
        return false;
    }
    *flight = queue->kept[progress.kept];
    queue->free_places[queue->free_count++] = progress.kept;
    return true;
}

bool bw_queue_has_earlier(bw_flight_queue *queue, const bw_flight *flight, bw_rank rank) {
    const bw_turn turn = turn_of(queue, flight, rank);
    return queue->count > 0 && precedes(queue, &queue->heap[0], &turn);
}

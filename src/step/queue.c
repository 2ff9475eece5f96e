// A binary heap that knows each slot's place in it.
#include "step/queue.h"

/// What orders turns. It is passed by its members, which stay in registers.
typedef struct key {
    bw_ticks moment;
    uint32_t slot, rank;
} key;

BW_INLINE key key_at(const bw_flight_queue *queue, uint32_t place) {
    const bw_turn *const turn = &queue->heap[place];
    return (key){turn->moment, turn->progress.slot, turn->progress.rank};
}

BW_INLINE key key_of(bw_flight_queue *queue, const bw_flight *flight, bw_rank rank) {
    if (rank == BW_RANK_CLASH) {
        queue->partners[flight->progress.slot] = flight->index;
    }
    return (key){flight->moment, flight->progress.slot, rank};
}

/// What orders the turns of one moment.
BW_INLINE uint64_t tie_break(const bw_flight_queue *queue, key turn) {
    const uint32_t other = turn.rank == BW_RANK_CLASH ? queue->partners[turn.slot] : turn.slot;
    return (uint64_t)turn.rank << 60 | (uint64_t)bw_min_u32(turn.slot, other) << 32 |
           bw_max_u32(turn.slot, other) << 1 | (turn.slot > other ? 1u : 0u);
}

BW_INLINE bool precedes(const bw_flight_queue *queue, key a, key b) {
    return a.moment != b.moment ? a.moment < b.moment : tie_break(queue, a) < tie_break(queue, b);
}

BW_INLINE void move(bw_flight_queue *queue, uint32_t from, uint32_t to) {
    queue->places[queue->heap[from].progress.slot] = to;
    queue->heap[to] = queue->heap[from];
}

/// Moves the hole at `place` up or down to where a turn belongs, and returns that.
BW_INLINE uint32_t find_hole(bw_flight_queue *queue, uint32_t place, key turn) {
    for (; place > 0 && precedes(queue, turn, key_at(queue, (place - 1) / 2));
         place = (place - 1) / 2) {
        move(queue, (place - 1) / 2, place);
    }
    for (uint32_t child = 2 * place + 1; child < queue->count; child = 2 * place + 1) {
        child += child + 1 < queue->count &&
                         precedes(queue, key_at(queue, child + 1), key_at(queue, child))
                     ? 1
                     : 0;
        if (!precedes(queue, key_at(queue, child), turn)) {
            break;
        }
        move(queue, child, place);
        place = child;
    }
    return place;
}

static uint16_t take_place(bw_flight_queue *queue) {
    return queue->free_count > 0                ? queue->free_places[--queue->free_count]
           : queue->untouched < queue->capacity ? (uint16_t)queue->untouched++
                                                : BW_NOT_KEPT;
}

void bw_queue_push(bw_flight_queue *queue, const bw_flight *flight, bw_rank rank) {
    const uint32_t slot = flight->progress.slot;
    const bool is_new = !bw_index_set_has(&queue->slots, slot);
    const uint16_t kept =
        is_new ? take_place(queue) : queue->heap[queue->places[slot]].progress.kept;
    const uint32_t place = find_hole(queue, is_new ? queue->count++ : queue->places[slot],
                                     key_of(queue, flight, rank));
    bw_turn *const turn = &queue->heap[place];
    turn->moment = flight->moment;
    turn->progress = flight->progress;
    turn->progress.rank = (uint8_t)rank;
    turn->progress.kept = kept;
    queue->places[slot] = place;
    bw_index_set_put(&queue->slots, slot, true);
    if (kept != BW_NOT_KEPT) {
        queue->kept[kept] = *flight;
    }
}

bool bw_queue_pop(bw_flight_queue *queue, bw_flight *flight) {
    const bw_progress progress = queue->heap[0].progress;
    bw_index_set_remove(&queue->slots, progress.slot);
    if (--queue->count > 0) {
        move(queue, queue->count, find_hole(queue, 0, key_at(queue, queue->count)));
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
    return queue->count > 0 && precedes(queue, key_at(queue, 0), key_of(queue, flight, rank));
}

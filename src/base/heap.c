// A first-fit allocator whose holes merge, so that reloading leaks nothing.
#include "base/heap.h"

#include <string.h>

typedef struct hole {
    uint32_t size;
    uint32_t next;
} hole;

static hole *hole_at(const bw_heap *heap, uint32_t offset) {
    return (hole *)(void *)(heap->bytes + offset);
}

void bw_heap_carve(bw_heap *heap, bw_arena *arena, uint32_t capacity) {
    capacity = capacity / BW_HEAP_UNIT * BW_HEAP_UNIT;
    *heap = (bw_heap){bw_arena_take(arena, capacity, 1), capacity, 0, BW_NONE};
    if (heap->bytes != NULL && capacity > 0) {
        heap->first_hole = 0;
        *hole_at(heap, 0) = (hole){capacity, BW_NONE};
        BW_FORBID(heap->bytes + sizeof(hole), capacity - sizeof(hole));
    }
}

uint32_t bw_heap_take(bw_heap *heap, uint64_t size) {
    size = bw_heap_round(size);
    uint32_t *link = &heap->first_hole;
    while (*link != BW_NONE && hole_at(heap, *link)->size < size) {
        link = &hole_at(heap, *link)->next;
    }
    const uint32_t offset = *link;
    if (offset == BW_NONE) {
        return BW_NONE;
    }
    const hole found = *hole_at(heap, offset);
    *link = found.next;
    if (found.size > size) {
        *link = offset + (uint32_t)size;
        BW_ALLOW(hole_at(heap, *link), sizeof(hole));
        *hole_at(heap, *link) = (hole){found.size - (uint32_t)size, found.next};
    }
    heap->used += (uint32_t)size;
    BW_ALLOW(heap->bytes + offset, size);
    memset(heap->bytes + offset, 0, (size_t)size);
    return offset;
}

static void absorb_next(const bw_heap *heap, uint32_t offset) {
    hole *const here = hole_at(heap, offset);
    if (offset + here->size == here->next) {
        const hole next = *hole_at(heap, here->next);
        *here = (hole){here->size + next.size, next.next};
    }
}

void bw_heap_release(bw_heap *heap, uint32_t offset, uint32_t size) {
    size = (uint32_t)bw_heap_round(size);
    uint32_t before = BW_NONE;
    uint32_t *link = &heap->first_hole;
    while (*link < offset) {
        before = *link;
        link = &hole_at(heap, before)->next;
    }
    *hole_at(heap, offset) = (hole){size, *link};
    BW_FORBID(heap->bytes + offset + sizeof(hole), size - sizeof(hole));
    *link = offset;
    heap->used -= size;
    absorb_next(heap, offset);
    if (before != BW_NONE) {
        absorb_next(heap, before);
    }
}

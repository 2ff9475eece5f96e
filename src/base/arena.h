// Carves arrays from the host's block. With no block, the same calls measure it.
#ifndef BW_BASE_ARENA_H
#define BW_BASE_ARENA_H

#include "base/compiler.h"

#define BW_CACHE_LINE 64u

// To ASan the host's block is one allocation. A build for fuzzing tells it which bytes are in use,
// and leaves a gap after each array. Hosts that reuse their block would trip over that.
#ifdef BW_GUARD_MEMORY
#include <sanitizer/asan_interface.h>
#define BW_GUARD_BYTES 256u
#define BW_FORBID(bytes, size) __asan_poison_memory_region(bytes, (size_t)(size))
#define BW_ALLOW(bytes, size) __asan_unpoison_memory_region(bytes, (size_t)(size))
#else
#define BW_GUARD_BYTES 0u
#define BW_FORBID(bytes, size) ((void)0)
#define BW_ALLOW(bytes, size) ((void)0)
#endif

typedef struct bw_arena {
    unsigned char *base; ///< Null while measuring.
    uint64_t used;
} bw_arena;

/// An arena over `memory`, which may have any alignment, or one that only measures if it is null.
static inline bw_arena bw_arena_over(void *memory) {
    bw_arena arena = {memory, 0};
    if (memory != NULL) {
        arena.base += (0u - (uintptr_t)memory) % BW_CACHE_LINE;
    }
    return arena;
}

/// Takes `count` items of `size` bytes, aligned to a cache line and not zeroed. Null if measuring.
static inline void *bw_arena_take(bw_arena *arena, uint64_t count, size_t size) {
    void *const items = arena->base != NULL ? arena->base + (size_t)arena->used : NULL;
    const uint64_t taken =
        (count * size + BW_GUARD_BYTES + BW_CACHE_LINE - 1) / BW_CACHE_LINE * BW_CACHE_LINE;
    BW_FORBID(items, items != NULL ? taken : 0);
    BW_ALLOW(items, items != NULL ? count * size : 0);
    arena->used += taken;
    return items;
}

/// Takes a column that a kernel walks beside others. Each ends five cache lines past a multiple of
/// 4 KiB from its start, so that equal rows of neighbouring columns never share a cache set. A
/// whole vector can be read at any of its rows.
static inline void *bw_arena_take_column(bw_arena *arena, uint64_t count, size_t size) {
    return bw_arena_take(arena, (count * size + 4095) / 4096 * 4096 / BW_CACHE_LINE + 5,
                         BW_CACHE_LINE);
}

/// The size of a block that holds all that was taken, at any alignment; 0 if size_t is too narrow.
static inline size_t bw_arena_size(const bw_arena *arena) {
    const uint64_t size = arena->used + BW_CACHE_LINE;
    return (size_t)size == size ? (size_t)size : 0;
}

#endif

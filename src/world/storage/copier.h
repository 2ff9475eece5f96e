// Copies memory to a checkpoint or back from it, so that one function says what both do.
#ifndef BW_WORLD_STORAGE_COPIER_H
#define BW_WORLD_STORAGE_COPIER_H

#include "base/bits.h"
#include "base/storage/stream.h"

/// It reads if its reader has bytes, and otherwise writes or measures.
typedef struct bw_copier {
    bw_writer writer;
    bw_reader reader;
    const unsigned char *start; ///< Of the checkpoint that is read.
} bw_copier;

BW_INLINE bool bw_is_rolling_back(const bw_copier *copier) {
    return copier->reader.at != NULL;
}

BW_INLINE void bw_copy(bw_copier *copier, void *memory, size_t size) {
    // Some processors make a long copy much more slowly if it starts within a cache line.
    static const unsigned char zeros[BW_CACHE_LINE];
    const size_t alignment = size >= 1024 ? BW_CACHE_LINE : 1;
    if (bw_is_rolling_back(copier)) {
        copier->reader.at += (0u - (size_t)(copier->reader.at - copier->start)) % alignment;
        bw_reread(&copier->reader, memory, size);
    } else {
        bw_write(&copier->writer, zeros, (size_t)((0u - copier->writer.used) % alignment));
        bw_write(&copier->writer, memory, size);
    }
}

void bw_copy_set(bw_copier *copier, bw_index_set *set);

/// Copies the items of an array that are in a set, which has been copied, with those near them.
void bw_copy_members(bw_copier *copier, const bw_index_set *set, void *items, size_t size);

#endif

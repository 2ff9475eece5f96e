// Copies sets, and the parts of arrays that they pick, in runs of the words that have members.
#include "world/storage/copier.h"

typedef struct run {
    uint32_t first, end;
} run;

/// The next words of a set, from `from` on, that all have members. It is empty if there are none.
static run next_run(const bw_index_set *set, uint32_t from) {
    const uint32_t first = bw_bit_next(set->any, from, bw_words_for(set->capacity));
    return (run){first, bw_bit_scan(set->any, first, bw_words_for(set->capacity), ~0u)};
}

void bw_copy_set(bw_copier *copier, bw_index_set *set) {
    for (run words = next_run(set, 0); bw_is_rolling_back(copier) && words.first < words.end;
         words = next_run(set, words.end)) {
        memset(set->words + words.first, 0, (words.end - words.first) * sizeof(uint32_t));
    }
    const size_t summary = bw_words_for(bw_words_for(set->capacity)) * sizeof(uint32_t);
    bw_copy(copier, &set->count, sizeof set->count);
    bw_copy(copier, set->any, summary);
    bw_copy(copier, set->full, summary);
    for (run words = next_run(set, 0); words.first < words.end; words = next_run(set, words.end)) {
        bw_copy(copier, set->words + words.first, (words.end - words.first) * sizeof(uint32_t));
    }
}

void bw_copy_members(bw_copier *copier, const bw_index_set *set, void *items, size_t size) {
    for (run words = next_run(set, 0); words.first < words.end; words = next_run(set, words.end)) {
        const uint32_t first = 32 * words.first + bw_lowest_bit(set->words[words.first]);
        uint32_t end = 32 * words.end;
        while (!bw_bit(set->words, end - 1)) {
            end--;
        }
        bw_copy(copier, (unsigned char *)items + first * size, (end - first) * size);
    }
}

// A merge sort from the bottom up, with no branch on the keys.
#include "base/sort.h"

#include "base/compiler.h"

#include <string.h>

static void merge(const uint64_t *from, uint64_t *to, uint32_t first, uint32_t middle,
                  uint32_t end) {
    uint32_t left = first;
    uint32_t right = middle;
    uint32_t out = first;
    while (left < middle && right < end) {
        const uint32_t takes_right = from[right] < from[left];
        to[out++] = takes_right ? from[right] : from[left];
        right += takes_right;
        left += 1 - takes_right;
    }
    for (uint32_t i = left < middle ? left : right; out < end; i++) {
        to[out++] = from[i];
    }
}

void bw_sort(uint64_t *keys, uint64_t *spare, uint32_t count) {
    uint64_t *from = keys;
    uint64_t *to = spare;
    for (uint32_t width = 1; width < count; width *= 2) {
        for (uint32_t first = 0; first < count; first += 2 * width) {
            merge(from, to, first, bw_min_u32(first + width, count),
                  bw_min_u32(first + 2 * width, count));
        }
        uint64_t *const merged = to;
        to = from;
        from = merged;
    }
    if (from != keys) {
        memcpy(keys, from, count * sizeof *keys);
    }
}

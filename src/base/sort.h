// Sorts without the C library, whose qsort may allocate.
#ifndef BW_BASE_SORT_H
#define BW_BASE_SORT_H

#include <stdint.h>

/// Puts `keys` in ascending order. `spare` has room for as many.
void bw_sort(uint64_t *keys, uint64_t *spare, uint32_t count);

#endif

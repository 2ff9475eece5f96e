// With the files beside it: names that clash in every way that the single file must keep apart.
#ifndef CLASHES_SHARED_H
#define CLASHES_SHARED_H

#include "base/simd.h"

typedef struct hidden hidden;

typedef struct pair {
    int value, scale;
} pair;

/// Whoever uses it defines `scale`.
#define SCALED(number) ((number)*scale())

int bw_other(const hidden *from);
const hidden *bw_other_make(void);
BW_KERNEL_DECLARE(int, bw_level, (void));

#endif

// Reads the host's strided arrays.
#ifndef BW_BASE_STRIDED_H
#define BW_BASE_STRIDED_H

#include "base/compiler.h"

#include <bulletweave/base.h>
#include <string.h>

/// Item `index` of triples that are `stride` bytes apart, or packed if that is 0.
BW_INLINE bw_vec3 bw_strided_vec3(const void *items, size_t stride, size_t index) {
    bw_vec3 v;
    memcpy(&v, (const char *)items + index * (stride != 0 ? stride : sizeof v), sizeof v);
    return v;
}

BW_INLINE bw_quat bw_strided_quat(const void *items, size_t stride, size_t index) {
    bw_quat q;
    memcpy(&q, (const char *)items + index * (stride != 0 ? stride : sizeof q), sizeof q);
    return q;
}

#endif

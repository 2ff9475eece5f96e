// Converts between the library's vectors and cglm's.
#ifndef BW_PREVIEW_VECTORS_H
#define BW_PREVIEW_VECTORS_H

#include <bulletweave/base.h>
#include <cglm/struct.h>

static inline vec3s as_vec3s(bw_vec3 v) {
    return (vec3s){{v.x, v.y, v.z}};
}

static inline bw_vec3 as_bw_vec3(vec3s v) {
    return (bw_vec3){v.raw[0], v.raw[1], v.raw[2]};
}

#endif

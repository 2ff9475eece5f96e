// cglm's vectors, for float geometry whose bits are not promised. Its results vary with the
// instruction set, so nothing that changes the simulation's state may include this.
#ifndef BW_BASE_CGLM_H
#define BW_BASE_CGLM_H

#include <bulletweave/base.h>
#include <cglm/struct/quat.h>
#include <cglm/struct/vec3.h>

static inline vec3s bw_to_cglm(bw_vec3 v) {
    return (vec3s){{v.x, v.y, v.z}};
}

static inline bw_vec3 bw_from_cglm(vec3s v) {
    return (bw_vec3){v.raw[0], v.raw[1], v.raw[2]};
}

#endif

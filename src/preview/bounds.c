// A world's bounds, as lines to draw.
#include "bounds.h"

#define COLOR 0xFFD890FF

bool bounds_are_2d(const bw_world_def *world) {
    return world->bounds_min.z <= (float)-BW_MAX_MAGNITUDE ||
           world->bounds_max.z >= (float)BW_MAX_MAGNITUDE;
}

/// Bits 0, 1 and 2 of `corner` choose the high end of x, y and z.
static bw_vec3 corner_of(const bw_world_def *world, float z, unsigned corner) {
    const bw_vec3 low = world->bounds_min;
    const bw_vec3 high = world->bounds_max;
    const float own_z = corner & 4U ? high.z : low.z;
    return (bw_vec3){corner & 1U ? high.x : low.x, corner & 2U ? high.y : low.y,
                     bounds_are_2d(world) ? z : own_z};
}

size_t bounds_edges(const bw_world_def *world, float z, bw_debug_line edges[BOUNDS_EDGES]) {
    const unsigned corners = bounds_are_2d(world) ? 4 : 8;
    size_t count = 0;
    for (unsigned corner = 0; world->has_bounds && corner < corners; corner++) {
        for (unsigned axis = 1; axis < corners; axis *= 2) {
            if (!(corner & axis)) {
                edges[count++] =
                    (bw_debug_line){corner_of(world, z, corner), corner_of(world, z, corner | axis),
                                    COLOR, BW_DEBUG_BOUNDS};
            }
        }
    }
    return count;
}

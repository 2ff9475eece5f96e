// A shape as the world stores it, in the frame of its target or part.
#ifndef BW_COLLISION_SOLID_H
#define BW_COLLISION_SOLID_H

#include "collision/mesh.h"

typedef struct bw_solid {
    uint32_t kind; ///< A bw_shape_kind.
    float radius;
    bw_vec3 a;     ///< A box's half-lengths, a capsule's first centre or a plane's unit normal.
    bw_vec3 b;     ///< A capsule's second centre.
    uint32_t mesh; ///< A version, or BW_NONE.
} bw_solid;

/// A box and a sphere about one centre, each of which holds a solid that is not a plane.
typedef struct bw_extent {
    bw_vec center, half;
    double radius;
} bw_extent;

/// Checks a shape, whose kind must be among the bits of `kinds`.
bool bw_check_shape(const bw_registry *meshes, bw_errors *errors, const char *name,
                    const bw_shape *shape, uint32_t kinds);

/// The solid of a checked shape. The caller holds its mesh.
bw_solid bw_solid_from(const bw_registry *meshes, const bw_shape *shape);

bw_shape bw_shape_from(const bw_registry *meshes, const bw_solid *solid);

bw_extent bw_solid_extent(const bw_registry *meshes, const bw_solid *solid);

/// The nearest place on a solid that is not a mesh. A host's shape counts as its sphere.
bw_nearest bw_solid_nearest(const bw_solid *solid, bw_vec point);

/// The fraction at which a segment first touches a solid, and where; or BW_MISS.
double bw_solid_touch(const bw_registry *meshes, bw_simd simd, const bw_solid *solid,
                      const bw_segment *segment, bw_nearest *nearest);

/// Whether turning about its origin changes nothing.
BW_INLINE bool bw_solid_is_round(const bw_solid *solid) {
    return solid->kind == BW_SHAPE_SPHERE || solid->kind == BW_SHAPE_HOST;
}

#endif

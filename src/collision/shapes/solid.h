// A shape as the world stores it, in the frame of its target or part, and the table of what each
// kind of shape does.
#ifndef BW_COLLISION_SHAPES_SOLID_H
#define BW_COLLISION_SHAPES_SOLID_H

#include "collision/shapes/mesh.h"
#include "output/pen.h"

typedef struct bw_solid {
    uint16_t kind; ///< A bw_shape_kind.
    uint16_t form; ///< That of its kind, or BW_FORM_SURFACE if it is hollow.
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

/// The rows of the table.
#define BW_SHAPE_COUNT 7u

/// Where a kind of shape is allowed, as bits.
typedef enum bw_shape_use {
    BW_AS_TARGET = 1,
    BW_AS_HULL = 2, ///< As the shape of a target that has parts.
    BW_AS_PART = 4,
    BW_AS_REGION = 8, ///< Of a filter.
    BW_AS_SKIN = 16,  ///< It may be hollow.
} bw_shape_use;

/// How much a sweep may assume of a kind of shape.
typedef enum bw_shape_form {
    BW_FORM_EMPTY,
    BW_FORM_ROUND,      ///< Convex, and the same however it turns about its origin.
    BW_FORM_CONVEX,     ///< Any other that is convex and finite.
    BW_FORM_HALF_SPACE, ///< Convex, with no extent.
    BW_FORM_SURFACE,    ///< It has no inside, and is hit from either side.
} bw_shape_form;

/// One row of the table. Rows give every member in order, so the compiler reports a missing one.
typedef struct bw_shape_class {
    uint32_t uses; ///< Bits of bw_shape_use.
    bw_shape_form form;
    bool (*check)(const bw_registry *meshes, bw_errors *errors, const bw_shape *shape);
    /// Fills the members of a solid that this kind uses from a checked shape...
    void (*store)(const bw_registry *meshes, const bw_shape *shape, bw_solid *solid);
    /// ...and those of a shape from a solid.
    void (*read)(const bw_registry *meshes, const bw_solid *solid, bw_shape *shape);
    bw_extent (*extent)(const bw_registry *meshes, const bw_solid *solid);
    /// The nearest place on it. Null for one that is not convex.
    bw_nearest (*nearest)(const bw_solid *solid, bw_vec point);
    /// The fraction at which a segment first touches it, and where; or BW_MISS. One that has
    /// `nearest` is not asked about capsules.
    double (*touch)(const bw_registry *meshes, bw_simd simd, const bw_solid *solid,
                    const bw_segment *segment, bw_nearest *nearest);
    void (*draw)(bw_pen *pen, const bw_registry *meshes, const bw_solid *solid);
} bw_shape_class;

/// The row of a kind, or null if the table has none.
const bw_shape_class *bw_shape_class_of(uint32_t kind);

/// Checks a shape that the host passed as `name`, for a use.
bool bw_check_shape(const bw_registry *meshes, bw_errors *errors, const char *name,
                    const bw_shape *shape, bw_shape_use use);

/// The solid of a checked shape. The caller holds its mesh.
bw_solid bw_solid_from(const bw_registry *meshes, const bw_shape *shape);

bw_shape bw_shape_from(const bw_registry *meshes, const bw_solid *solid);

BW_INLINE bw_extent bw_solid_extent(const bw_registry *meshes, const bw_solid *solid) {
    return bw_shape_class_of(solid->kind)->extent(meshes, solid);
}

/// The nearest place on a solid that is no mesh. A host's shape counts as its sphere, and a hollow
/// one as filled.
BW_INLINE bw_nearest bw_solid_nearest(const bw_solid *solid, bw_vec point) {
    return bw_shape_class_of(solid->kind)->nearest(solid, point);
}

BW_INLINE bool bw_solid_is_hollow(const bw_solid *solid) {
    return solid->form == BW_FORM_SURFACE && solid->kind != BW_SHAPE_MESH;
}

/// The fraction at which a segment first touches a solid, and where; or BW_MISS.
double bw_solid_touch(const bw_registry *meshes, bw_simd simd, const bw_solid *solid,
                      const bw_segment *segment, bw_nearest *nearest);

#endif

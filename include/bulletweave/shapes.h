// The shapes that targets and their parts can have, and triangle meshes.
#ifndef BULLETWEAVE_SHAPES_H
#define BULLETWEAVE_SHAPES_H

#include <bulletweave/base.h>

BW_BEGIN_DECLS

/// The most triangles in one mesh.
#define BW_MAX_TRIANGLES 16777216u

/// The kinds of shape. Each is swept exactly at its faces, edges and corners.
typedef enum bw_shape_kind {
    BW_SHAPE_NONE = 0, ///< For a target that is only its parts.
    BW_SHAPE_SPHERE = 1,
    BW_SHAPE_BOX = 2,
    BW_SHAPE_CAPSULE = 3,
    BW_SHAPE_PLANE = 4, ///< Not for parts.
    BW_SHAPE_MESH = 5,
    BW_SHAPE_HOST = 6, ///< Resolved by `bw_hooks.cast`. Not for parts.
} bw_shape_kind;

/// A shape about the origin of its target or part. Make it with a bw_shape_ function.
typedef struct bw_shape {
    uint32_t kind;    ///< A bw_shape_kind.
    float radius;     ///< Of a sphere or a capsule, or of the bounds of a host-resolved shape.
    bw_vec3 size;     ///< Of a box: whole lengths.
    bw_vec3 from, to; ///< The centres of a capsule's ends.
    bw_vec3 normal;   ///< Of a plane, which is solid behind it.
    bw_mesh_id mesh;
    /// For a sphere, box or capsule of a target or part: only its skin collides, from either side.
    bw_bool hollow;
    uint32_t reserved[3];
} bw_shape;

/// Triangles, which are hit from either side. Those with no area are skipped.
typedef struct bw_mesh_def {
    const char *name;        ///< Optional.
    const float *positions;  ///< `vertex_count` triples.
    const uint32_t *indices; ///< Three for each triangle; if null, the vertices in order.
    uint32_t stride;         ///< Bytes from one position to the next; 0 means packed.
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t reserved[7];
} bw_mesh_def;

// These fill in a shape and check nothing: the call that takes the shape does that. Radii and
// lengths must be above zero, in 2D too.

/// A solid sphere.
BW_API bw_shape bw_shape_sphere(float radius);
/// A solid box of these whole lengths.
BW_API bw_shape bw_shape_box(float x, float y, float z);
/// Every point within `radius` of a segment.
BW_API bw_shape bw_shape_capsule(bw_vec3 from, bw_vec3 to, float radius);
/// The half-space behind `normal`.
BW_API bw_shape bw_shape_plane(bw_vec3 normal);
/// An instance of a mesh. It keeps the version that is current when a target or part is given it.
BW_API bw_shape bw_shape_mesh(bw_mesh_id mesh);
/// Whatever the host's own physics has within `radius`. While there is no `cast` hook, it is
/// that sphere.
BW_API bw_shape bw_shape_host(float radius);

/// A mesh with no triangles and no name.
BW_API bw_mesh_def bw_mesh_def_default(void);

/// The part of `max_definition_bytes` that a mesh of so many triangles takes, at most.
BW_API size_t bw_mesh_memory_size(uint32_t triangle_count);

/// Copies a mesh into the world, where any number of shapes can share it, or replaces the one that
/// has the same name.
BW_API bw_mesh_id bw_mesh_create(bw_world *world, const bw_mesh_def *def);

/// The mesh called `name`, or a null id.
BW_API bw_mesh_id bw_mesh_find(const bw_world *world, const char *name);

BW_END_DECLS

#endif

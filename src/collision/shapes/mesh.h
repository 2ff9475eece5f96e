// A triangle mesh as the world stores it.
#ifndef BW_COLLISION_SHAPES_MESH_H
#define BW_COLLISION_SHAPES_MESH_H

#include "base/registry.h"
#include "collision/shapes/geometry.h"
#include "collision/shapes/occupancy.h"

#include <bulletweave/shapes.h>

/// The occupancy grids of a large mesh. Each has twice the reach of the one before.
#define BW_MESH_GRIDS 3u

/// Its hierarchy's nodes are followed by its triangles, in the hierarchy's order, and then by its
/// grids, if it has any.
typedef struct bw_mesh {
    bw_bvh bvh;
    bw_vec3 center, half; ///< Of the box that holds it.
    float radius;         ///< Of the sphere about `center` that holds it.
    uint32_t padding;
    bw_bvh_node nodes[];
} bw_mesh;

/// Checks `def` and makes a version of it, or returns BW_NONE.
uint32_t bw_mesh_build(bw_registry *meshes, bw_errors *errors, const bw_mesh_def *def, bool staged);

/// The fraction at which a segment first touches a mesh, and where; or BW_MISS.
double bw_mesh_touch(const bw_mesh *mesh, bw_simd simd, const bw_segment *segment,
                     bw_nearest *nearest);

static inline const bw_triangle *bw_mesh_triangles(const bw_mesh *mesh) {
    return (const void *)&mesh->nodes[mesh->bvh.first[mesh->bvh.level_count]];
}

/// The finest of a mesh's grids that has at least `reach`, and its cells; or null.
const bw_occupancy *bw_mesh_grid(const bw_mesh *mesh, float reach, const uint32_t **cells);

/// The most of the heap that a mesh of so many triangles takes.
size_t bw_mesh_bytes(uint32_t triangle_count);

#endif

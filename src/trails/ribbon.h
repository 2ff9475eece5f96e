// Turns the points of one trail into triangles.
#ifndef BW_TRAILS_RIBBON_H
#define BW_TRAILS_RIBBON_H

#include "trails/path.h"

#define BW_RIBBON_POINT_VERTICES 2u
#define BW_RIBBON_SEGMENT_INDICES 6u

/// Where one ribbon goes in the mesh.
typedef struct bw_ribbon_place {
    uint32_t first_vertex; ///< BW_NONE if it does not fit.
    uint32_t first_index;
} bw_ribbon_place;

/// Writes a path's vertices and indices. The mesh's `normal` is of unit length.
BW_KERNEL_DECLARE(void, bw_ribbon_write,
                  (const bw_trail_path *path, const bw_trail_style *style,
                   const bw_trail_mesh *mesh, bw_ribbon_place place));

#endif

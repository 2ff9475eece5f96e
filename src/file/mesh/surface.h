// Polygons from a mesh file, and what attacks and targets make of them.
#ifndef BW_FILE_SURFACE_H
#define BW_FILE_SURFACE_H

#include "base/maths.h"
#include "file/storage.h"

#include <bulletweave/base.h>
#include <bulletweave/layers.h>

/// A corner of a face, by its numbers in a surface's lists.
typedef struct bw_corner {
    uint32_t position;
    uint32_t normal; ///< BW_NOT_FOUND if the file gives none.
} bw_corner;

/// A mesh as its file has it. A face of fewer than three corners is loose points.
typedef struct bw_surface {
    bw_array positions;  ///< Of bw_vec3, all finite.
    bw_array normals;    ///< Of bw_vec3, of any length.
    bw_array corners;    ///< Of bw_corner, face by face.
    bw_array face_sizes; ///< Of uint32_t.
    char problem[256];   ///< Why the last call on it failed.
} bw_surface;

/// Records why a call failed, and returns false.
bool bw_surface_fail(bw_surface *surface, const char *problem);

/// Refuses a count that is past the limit of a surface's lists.
bool bw_surface_check_count(bw_surface *surface, size_t count);

/// Appends one item to one of the surface's lists.
bool bw_surface_add(bw_surface *surface, bw_array *list, const void *item, size_t item_size);

void bw_surface_free(bw_surface *surface);

/// Reads a Wavefront OBJ file into an empty surface.
bool bw_surface_read_obj(bw_surface *surface, const void *bytes, size_t size);

/// Multiplies the positions by `scale`, and turns the axis `up` onto +Z.
bool bw_surface_orient(bw_surface *surface, double scale, bw_axis up);

/// Appends a bw_path to `paths` for each distinct pair of position and normal, in the order of the
/// positions. If `weld` is not negative, positions that close are one, with one mean normal.
/// The surface must have corners, and its faces are lost.
bool bw_surface_paths(bw_surface *surface, double weld, bw_array *paths);

/// Cuts the faces into triangles, and appends three position numbers to `indices` for each.
bool bw_surface_triangles(bw_surface *surface, bw_array *indices);

static inline bw_vec bw_unit_or_zero(bw_vec v) {
    const double length = bw_length(v);
    return length > 0.0 && isfinite(length) ? bw_scale(v, 1.0 / length) : bw_vec_of(0, 0, 0);
}

/// From the position of corner `from` to that of corner `to`.
bw_vec bw_surface_edge(const bw_surface *surface, bw_corner from, bw_corner to);

/// The unit normal of a polygon that winds anticlockwise about it, or zero if it has no area.
bw_vec bw_surface_face_normal(const bw_surface *surface, const bw_corner *face, size_t size);

#endif

// A mesh's polygons: orienting them, and cutting them into triangles.
#include "file/mesh/surface.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Cutting a concave face takes time in the square of its corners.
enum { MAX_CONCAVE_CORNERS = 1024 };

enum { MAX_ITEMS = 4194304 };

bool bw_surface_fail(bw_surface *surface, const char *problem) {
    (void)snprintf(surface->problem, sizeof surface->problem, "%s", problem);
    return false;
}

bool bw_surface_check_count(bw_surface *surface, size_t count) {
    return count <= MAX_ITEMS ||
           bw_surface_fail(surface,
                           "too many vertices, normals or corners of faces: the limit is 4194304");
}

bool bw_surface_add(bw_surface *surface, bw_array *list, const void *item, size_t item_size) {
    return bw_surface_check_count(surface, list->count + 1) &&
           (bw_array_add(list, item, 1, item_size) || bw_surface_fail(surface, "out of memory"));
}

void bw_surface_free(bw_surface *surface) {
    free(surface->positions.items);
    free(surface->normals.items);
    free(surface->corners.items);
    free(surface->face_sizes.items);
}

static bw_vec3 stand_up(bw_vec3 v, bw_axis up) {
    if (up == BW_AXIS_Z) {
        return v;
    }
    return up == BW_AXIS_Y ? (bw_vec3){v.x, -v.z, v.y} : (bw_vec3){-v.z, v.y, v.x};
}

bool bw_surface_orient(bw_surface *surface, double scale, bw_axis up) {
    bw_vec3 *positions = surface->positions.items;
    for (size_t i = 0; i < surface->positions.count; i++) {
        // Adding to zero also turns -0 into 0, so that equal positions have equal bits.
        const bw_vec p = bw_add_scaled((bw_vec){0}, bw_vec_from(stand_up(positions[i], up)), scale);
        if (!(fabs(p.x) <= BW_MAX_MAGNITUDE && fabs(p.y) <= BW_MAX_MAGNITUDE &&
              fabs(p.z) <= BW_MAX_MAGNITUDE)) {
            return bw_surface_fail(surface, "a vertex is not a number, or lies beyond 1e9");
        }
        positions[i] = bw_vec3_from(p);
    }
    bw_vec3 *normals = surface->normals.items;
    for (size_t i = 0; i < surface->normals.count; i++) {
        normals[i] = stand_up(normals[i], up);
    }
    return true;
}

bw_vec bw_surface_edge(const bw_surface *surface, bw_corner from, bw_corner to) {
    const bw_vec3 *positions = surface->positions.items;
    return bw_add_scaled(bw_vec_from(positions[to.position]), bw_vec_from(positions[from.position]),
                         -1.0);
}

bw_vec bw_surface_face_normal(const bw_surface *surface, const bw_corner *face, size_t size) {
    bw_vec area = {0};
    for (size_t i = 2; i < size; i++) {
        const bw_vec fan = bw_cross(bw_surface_edge(surface, face[0], face[i - 1]),
                                    bw_surface_edge(surface, face[0], face[i]));
        area = bw_add_scaled(area, fan, 1.0);
    }
    return bw_unit_or_zero(area);
}

/// A face that is being cut.
typedef struct polygon {
    bw_surface *surface;
    const bw_corner *corners;
    size_t size;
    bw_vec normal;
} polygon;

/// Positive if a, b, c turn the way that the face winds.
static double turning(const polygon *face, bw_corner a, bw_corner b, bw_corner c) {
    const bw_vec turn =
        bw_cross(bw_surface_edge(face->surface, a, b), bw_surface_edge(face->surface, b, c));
    return bw_dot(turn, face->normal);
}

static bw_corner corner_at(const polygon *face, size_t index) {
    return face->corners[index % face->size];
}

static bool is_convex(const polygon *face) {
    for (size_t i = 0; i < face->size; i++) {
        if (turning(face, corner_at(face, i), corner_at(face, i + 1), corner_at(face, i + 2)) < 0) {
            return false;
        }
    }
    return true;
}

static bool coincide(const polygon *face, bw_corner a, bw_corner b) {
    const bw_vec gap = bw_surface_edge(face->surface, a, b);
    return !(bw_dot(gap, gap) > 0.0);
}

/// Whether the triangle of three corners from `first` on lies inside the face.
static bool is_ear(const polygon *face, size_t first) {
    const bw_corner a = corner_at(face, first);
    const bw_corner b = corner_at(face, first + 1);
    const bw_corner c = corner_at(face, first + 2);
    if (turning(face, a, b, c) < 0.0) {
        return false;
    }
    for (size_t i = 3; i < face->size; i++) {
        const bw_corner p = corner_at(face, first + i);
        if (turning(face, a, b, p) >= 0.0 && turning(face, b, c, p) >= 0.0 &&
            turning(face, c, a, p) >= 0.0 && !coincide(face, p, a) && !coincide(face, p, b) &&
            !coincide(face, p, c)) {
            return false;
        }
    }
    return true;
}

static bool add_triangle(const polygon *face, size_t a, size_t b, size_t c, bw_array *indices) {
    const uint32_t triangle[3] = {corner_at(face, a).position, corner_at(face, b).position,
                                  corner_at(face, c).position};
    return bw_array_add(indices, triangle, 3, sizeof *triangle) ||
           bw_surface_fail(face->surface, "out of memory");
}

static bool cut_fan(const polygon *face, bw_array *indices) {
    for (size_t i = 2; i < face->size; i++) {
        if (!add_triangle(face, 0, i - 1, i, indices)) {
            return false;
        }
    }
    return true;
}

/// Clips ears. What is left of a face that crosses itself, and so runs out of them, becomes a fan.
static bool cut_concave(polygon face, bw_array *indices) {
    bw_corner left[MAX_CONCAVE_CORNERS];
    if (face.size > MAX_CONCAVE_CORNERS) {
        return bw_surface_fail(face.surface,
                               "a concave face has more than 1024 corners; export triangles");
    }
    memcpy(left, face.corners, face.size * sizeof *left);
    face.corners = left;
    size_t misses = 0;
    for (size_t at = 0; face.size > 3 && misses < face.size; at = (at + 1) % face.size) {
        if (!is_ear(&face, at)) {
            misses++;
            continue;
        }
        if (!add_triangle(&face, at, at + 1, at + 2, indices)) {
            return false;
        }
        const size_t tip = (at + 1) % face.size;
        face.size--;
        memmove(left + tip, left + tip + 1, (face.size - tip) * sizeof *left);
        misses = 0;
    }
    return cut_fan(&face, indices);
}

bool bw_surface_triangles(bw_surface *surface, bw_array *indices) {
    const uint32_t *sizes = surface->face_sizes.items;
    const bw_corner *corners = surface->corners.items;
    bool has_area = false;
    for (size_t i = 0; i < surface->face_sizes.count; i++) {
        const polygon face = {surface, corners, sizes[i],
                              bw_surface_face_normal(surface, corners, sizes[i])};
        if (!(is_convex(&face) ? cut_fan(&face, indices) : cut_concave(face, indices))) {
            return false;
        }
        has_area = has_area || bw_dot(face.normal, face.normal) > 0.0;
        corners += sizes[i];
    }
    return has_area || bw_surface_fail(surface, "it has no faces, so nothing could hit it");
}

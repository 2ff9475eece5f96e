// Turns a mesh into the paths of a layer: one for each distinct pair of position and normal.
#include "file/mesh/surface.h"

#include <math.h>
#include <stdlib.h>

/// Unit normals this close are the same one, rounded differently.
#define SAME_NORMAL 1e-4
/// A sum of unit normals that is shorter than this has cancelled out.
#define CANCELLED 1e-6

/// A hash table of points, by the cell of a grid that each lies in.
typedef struct point_grid {
    const bw_vec3 *points;
    uint32_t *slots; ///< A point's number plus one, or 0.
    size_t mask;
    double reach;
} point_grid;

/// With a reach of zero, each distinct coordinate is a cell of its own.
static double cell_of(const point_grid *grid, double coordinate) {
    return (grid->reach > 0.0 ? floor(coordinate / (4.0 * grid->reach)) : coordinate) + 0.0;
}

static size_t first_slot(const point_grid *grid, bw_vec p) {
    const double cell[3] = {cell_of(grid, p.x), cell_of(grid, p.y), cell_of(grid, p.z)};
    return (size_t)bw_digest_bytes(cell, sizeof cell) & grid->mask;
}

/// The first point within reach of `p`. The corners of the cube about `p` meet all cells in reach.
static uint32_t find_near(const point_grid *grid, bw_vec p) {
    uint32_t first = BW_NOT_FOUND;
    for (unsigned side = 0; side < (grid->reach > 0.0 ? 8U : 1U); side++) {
        const bw_vec corner = {side & 1 ? 1 : -1, side & 2 ? 1 : -1, side & 4 ? 1 : -1};
        size_t slot = first_slot(grid, bw_add_scaled(p, corner, grid->reach));
        for (; grid->slots[slot] != 0; slot = (slot + 1) & grid->mask) {
            const uint32_t other = grid->slots[slot] - 1;
            const bw_vec gap = bw_add_scaled(p, bw_vec_from(grid->points[other]), -1.0);
            if (other < first && bw_dot(gap, gap) <= grid->reach * grid->reach) {
                first = other;
            }
        }
    }
    return first;
}

/// Maps each point to the first point within `reach` of it, which may be itself. Null if memory ran
/// out.
static uint32_t *find_duplicates(const bw_array *points, double reach, bw_store *scratch) {
    size_t slot_count = 2;
    while (slot_count < 2 * points->count) {
        slot_count *= 2;
    }
    const point_grid grid = {points->items, bw_store_take(scratch, slot_count, sizeof(uint32_t)),
                             slot_count - 1, reach};
    uint32_t *duplicates = bw_store_take(scratch, points->count, sizeof *duplicates);
    if (!grid.slots || !duplicates) {
        return NULL;
    }
    for (uint32_t i = 0; i < points->count; i++) {
        const bw_vec p = bw_vec_from(grid.points[i]);
        duplicates[i] = find_near(&grid, p);
        if (duplicates[i] == BW_NOT_FOUND) {
            size_t slot = first_slot(&grid, p);
            while (grid.slots[slot] != 0) {
                slot = (slot + 1) & grid.mask;
            }
            grid.slots[slot] = i + 1;
            duplicates[i] = i;
        }
    }
    return duplicates;
}

static double inner_angle(const bw_surface *surface, const bw_corner *face, size_t size, size_t at,
                          bw_vec normal) {
    const bw_vec next = bw_unit_or_zero(bw_surface_edge(surface, face[at], face[(at + 1) % size]));
    const bw_vec last =
        bw_unit_or_zero(bw_surface_edge(surface, face[at], face[(at + size - 1) % size]));
    const bw_vec turn = bw_cross(next, last);
    const double angle = bw_atan2(bw_length(turn), bw_dot(next, last));
    return bw_dot(turn, normal) < 0.0 ? BW_TAU - angle : angle;
}

/// Sums the normals of the faces at each position. Weighted by their angles there, the sum does
/// not depend on how the faces are cut into triangles.
static void sum_face_normals(const bw_surface *surface, bw_vec *sums) {
    const uint32_t *sizes = surface->face_sizes.items;
    const bw_corner *face = surface->corners.items;
    for (size_t i = 0; i < surface->face_sizes.count; i++) {
        const bw_vec normal = bw_surface_face_normal(surface, face, sizes[i]);
        for (size_t at = 0; at < sizes[i]; at++) {
            if (face[at].normal == BW_NOT_FOUND) {
                const double angle = inner_angle(surface, face, sizes[i], at, normal);
                sums[face[at].position] = bw_add_scaled(sums[face[at].position], normal, angle);
            }
        }
        face += sizes[i];
    }
}

static bw_vec3 unit_vector(bw_vec v) {
    return bw_vec3_from(bw_unit_or_zero(v));
}

/// Makes the normals of unit length, and points each corner at the first of any duplicates.
static bool merge_duplicates(bw_surface *surface, double weld, bw_store *scratch) {
    bw_vec3 *normals = surface->normals.items;
    for (size_t i = 0; i < surface->normals.count; i++) {
        normals[i] = unit_vector(bw_vec_from(normals[i]));
    }
    const uint32_t *position_duplicates =
        find_duplicates(&surface->positions, fmax(weld, 0.0), scratch);
    const uint32_t *normal_duplicates = find_duplicates(&surface->normals, SAME_NORMAL, scratch);
    if (!position_duplicates || !normal_duplicates) {
        return false;
    }
    bw_corner *corners = surface->corners.items;
    for (size_t i = 0; i < surface->corners.count; i++) {
        corners[i].position = position_duplicates[corners[i].position];
        if (corners[i].normal != BW_NOT_FOUND) {
            const bw_vec normal = bw_vec_from(normals[corners[i].normal]);
            const bool is_usable = bw_dot(normal, normal) > 0.0;
            corners[i].normal = is_usable ? normal_duplicates[corners[i].normal] : BW_NOT_FOUND;
        }
    }
    return true;
}

static int compare_corners(const void *left, const void *right) {
    const bw_corner *a = left;
    const bw_corner *b = right;
    if (a->position != b->position) {
        return a->position < b->position ? -1 : 1;
    }
    return (a->normal > b->normal) - (a->normal < b->normal);
}

/// Where there is no normal, the path leads away from the origin.
static bool add_path(bw_vec3 position, bw_vec normal, bw_array *paths) {
    const bool has_normal = bw_dot(normal, normal) > CANCELLED * CANCELLED;
    const bw_path path = {position, unit_vector(has_normal ? normal : bw_vec_from(position))};
    return bw_array_add(paths, &path, 1, sizeof path);
}

/// Adds the paths of the `count` sorted corners that share a position.
static bool add_position(const bw_surface *surface, const bw_corner *corners, size_t count,
                         bw_vec face_normal, bool is_welded, bw_array *paths) {
    const bw_vec3 position = ((const bw_vec3 *)surface->positions.items)[corners->position];
    const bw_vec3 *normals = surface->normals.items;
    const bool has_faces = bw_dot(face_normal, face_normal) > CANCELLED * CANCELLED;
    bw_vec sum = {0};
    for (size_t i = 0; i < count; i++) {
        const bool is_given = corners[i].normal != BW_NOT_FOUND;
        if (i > 0 && (corners[i].normal == corners[i - 1].normal || !(is_given || has_faces))) {
            continue;
        }
        const bw_vec normal = is_given ? bw_vec_from(normals[corners[i].normal]) : face_normal;
        sum = bw_add_scaled(sum, normal, 1.0);
        if (!is_welded && !add_path(position, normal, paths)) {
            return false;
        }
    }
    return !is_welded || add_path(position, sum, paths);
}

static bool add_paths(bw_surface *surface, double weld, bw_array *paths, bw_store *scratch) {
    bw_vec *sums = bw_store_take(scratch, surface->positions.count, sizeof *sums);
    if (!sums || !merge_duplicates(surface, weld, scratch)) {
        return false;
    }
    sum_face_normals(surface, sums);
    bw_corner *corners = surface->corners.items;
    const size_t count = surface->corners.count;
    qsort(corners, count, sizeof *corners, compare_corners);
    size_t end = 0;
    for (size_t first = 0; first < count; first = end) {
        while (end < count && corners[end].position == corners[first].position) {
            end++;
        }
        if (!add_position(surface, corners + first, end - first, sums[corners[first].position],
                          weld >= 0.0, paths)) {
            return false;
        }
    }
    return true;
}

bool bw_surface_paths(bw_surface *surface, double weld, bw_array *paths) {
    bw_store scratch = {0};
    const bool added = add_paths(surface, weld, paths, &scratch);
    bw_store_free(&scratch);
    return added || bw_surface_fail(surface, "out of memory");
}

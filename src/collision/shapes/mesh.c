// Builds meshes and sweeps spheres and capsules against them.
#include "collision/shapes/mesh.h"

#include "base/strided.h"
#include "collision/shapes/convex.h"

/// What a definition costs besides its data: two copies of its name, and rounding.
#define NAME_BYTES (2 * (BW_MAX_NAME + 1 + BW_HEAP_UNIT))

/// A smaller mesh has no grids.
#define MANY_TRIANGLES 8192u

/// The words of one of a mesh's grids.
static uint32_t grid_words(uint32_t triangle_count, uint32_t level) {
    return bw_min_u32(triangle_count, BW_MOST_OCCUPANCY_WORDS) >> 3 * level;
}

/// Where a grid lies in a mesh, in bytes. Its cells follow it.
static size_t grid_offset(uint32_t triangle_count, uint32_t level) {
    const bw_bvh bvh = bw_bvh_layout(triangle_count);
    size_t offset = sizeof(bw_mesh) + bvh.first[bvh.level_count] * sizeof(bw_bvh_node) +
                    triangle_count * sizeof(bw_triangle);
    for (uint32_t i = 0; i < level; i++) {
        offset += sizeof(bw_occupancy) + grid_words(triangle_count, i) * sizeof(uint32_t);
    }
    return offset;
}

static uint32_t count_grids(uint32_t triangle_count) {
    return triangle_count >= MANY_TRIANGLES ? BW_MESH_GRIDS : 0;
}

static size_t size_for(uint32_t triangle_count) {
    return grid_offset(triangle_count, count_grids(triangle_count));
}

const bw_occupancy *bw_mesh_grid(const bw_mesh *mesh, float reach, const uint32_t **cells) {
    for (uint32_t level = 0; level < count_grids(mesh->bvh.item_count); level++) {
        const bw_occupancy *const grid =
            (const void *)((const char *)mesh + grid_offset(mesh->bvh.item_count, level));
        if (grid->reach >= reach) {
            *cells = (const void *)(grid + 1);
            return grid;
        }
    }
    return NULL;
}

size_t bw_mesh_bytes(uint32_t triangle_count) {
    return size_for(bw_min_u32(triangle_count, BW_MAX_TRIANGLES)) + (size_t)NAME_BYTES;
}

static uint32_t vertex_of(const bw_mesh_def *def, uint32_t corner) {
    return def->indices != NULL ? def->indices[corner] : corner;
}

static bw_triangle triangle_of(const bw_mesh_def *def, uint32_t index) {
    bw_triangle triangle;
    for (uint32_t i = 0; i < 3; i++) {
        triangle.corners[i] =
            bw_strided_vec3(def->positions, def->stride, vertex_of(def, 3 * index + i));
    }
    return triangle;
}

static bool has_area(const bw_triangle *triangle) {
    const bw_vec a = bw_vec_from(triangle->corners[0]);
    const bw_vec ab = bw_sub(bw_vec_from(triangle->corners[1]), a);
    const bw_vec ac = bw_sub(bw_vec_from(triangle->corners[2]), a);
    const bw_vec normal = bw_cross(ab, ac);
    return bw_dot(normal, normal) > 1e-24 * bw_dot(ab, ab) * bw_dot(ac, ac) + 1e-100;
}

static bool check_corner(bw_errors *errors, const bw_mesh_def *def, uint32_t corner) {
    const uint32_t vertex = vertex_of(def, corner);
    if (vertex >= def->vertex_count && def->indices == NULL) {
        bw_refuse(errors, BW_ERROR_ARGUMENT,
                  "vertex_count is %u, but %u triangles with no indices need %u", def->vertex_count,
                  def->triangle_count, 3 * def->triangle_count);
        return false;
    }
    if (vertex >= def->vertex_count) {
        bw_refuse(errors, BW_ERROR_ARGUMENT,
                  "indices[%u] is %u, in triangle %u, but vertex_count is %u", corner, vertex,
                  corner / 3, def->vertex_count);
        return false;
    }
    return bw_check_vec3(errors, "one of positions",
                         bw_strided_vec3(def->positions, def->stride, vertex));
}

/// Checks a def, and counts its triangles that have an area. Zero if it is refused.
static uint32_t count_triangles(bw_errors *errors, const bw_mesh_def *def) {
    bool good =
        bw_check_pointer(errors, "def", def) && bw_check_name(errors, "name", def->name) &&
        bw_check_pointer(errors, "positions", def->positions) &&
        bw_check_stride(errors, "stride", def->stride, sizeof(bw_vec3)) &&
        bw_check_count(errors, "triangle_count", def->triangle_count, 1, BW_MAX_TRIANGLES) &&
        bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved);
    for (uint32_t corner = 0; good && corner < 3 * def->triangle_count; corner++) {
        good = check_corner(errors, def, corner);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; good && i < def->triangle_count; i++) {
        const bw_triangle triangle = triangle_of(def, i);
        count += has_area(&triangle) ? 1 : 0;
    }
    if (good && count == 0) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "none of the %u triangles has an area",
                  def->triangle_count);
    }
    return count;
}

static void corners_of(const bw_triangle *triangle, bw_vec *low, bw_vec *high) {
    const bw_vec a = bw_vec_from(triangle->corners[0]);
    const bw_vec b = bw_vec_from(triangle->corners[1]);
    const bw_vec c = bw_vec_from(triangle->corners[2]);
    *low = bw_vec_min(a, bw_vec_min(b, c));
    *high = bw_vec_max(a, bw_vec_max(b, c));
}

/// Copies the triangles in the hierarchy's order. They are sorted in the nodes' own memory.
static void copy_triangles(bw_mesh *mesh, bw_triangle *triangles, const bw_mesh_def *def) {
    bw_bvh_item *const items = (void *)mesh->nodes;
    uint32_t count = 0;
    for (uint32_t i = 0; i < def->triangle_count; i++) {
        const bw_triangle triangle = triangle_of(def, i);
        bw_vec low;
        bw_vec high;
        corners_of(&triangle, &low, &high);
        const bw_vec3 center = bw_vec3_from(bw_lerp(low, high, 0.5));
        if (has_area(&triangle)) {
            items[count++] = (bw_bvh_item){{center.x, center.y, center.z}, i};
        }
    }
    bw_bvh_sort(items, count);
    for (uint32_t i = 0; i < count; i++) {
        triangles[i] = triangle_of(def, items[i].index);
    }
}

static void fit(bw_mesh *mesh) {
    const bw_triangle *const triangles = bw_mesh_triangles(mesh);
    bw_vec all_low = bw_vec_from(triangles[0].corners[0]);
    bw_vec all_high = all_low;
    for (uint32_t i = 0; i < mesh->bvh.item_count; i++) {
        bw_vec low;
        bw_vec high;
        corners_of(&triangles[i], &low, &high);
        const bw_box box = bw_box_of(low, high);
        bw_bvh_put(mesh->nodes, i, &box);
        all_low = bw_vec_min(all_low, low);
        all_high = bw_vec_max(all_high, high);
    }
    (void)bw_bvh_refit(&mesh->bvh, mesh->nodes);
    mesh->center = bw_vec3_from(bw_lerp(all_low, all_high, 0.5));
    const bw_vec center = bw_vec_from(mesh->center);
    mesh->half = bw_vec3_from(bw_vec_max(bw_sub(all_high, center), bw_sub(center, all_low)));
    double radius = 0.0;
    for (uint32_t i = 0; i < 3 * mesh->bvh.item_count; i++) {
        const bw_vec corner = bw_vec_from(triangles[i / 3].corners[i % 3]);
        radius = bw_max(radius, bw_length(bw_sub(corner, center)));
    }
    mesh->radius = (float)radius;
}

static void mark_grids(bw_mesh *mesh) {
    const uint32_t count = mesh->bvh.item_count;
    for (uint32_t level = 0; level < count_grids(count); level++) {
        bw_occupancy *const grid = (void *)((char *)mesh + grid_offset(count, level));
        *grid = bw_occupancy_mark(&mesh->bvh, mesh->nodes, 0.0f, (void *)(grid + 1),
                                  grid_words(count, level));
    }
}

uint32_t bw_mesh_build(bw_registry *meshes, bw_errors *errors, const bw_mesh_def *def,
                       bool staged) {
    const uint32_t count = count_triangles(errors, def);
    const uint32_t version =
        count > 0 ? bw_registry_create(meshes, errors, def->name, def, size_for(count), staged)
                  : BW_NONE;
    if (version != BW_NONE) {
        bw_mesh *const mesh = bw_registry_data(meshes, version);
        mesh->bvh = bw_bvh_layout(count);
        copy_triangles(mesh, (void *)&mesh->nodes[mesh->bvh.first[mesh->bvh.level_count]], def);
        fit(mesh);
        mark_grids(mesh);
    }
    return version;
}

/// A triangle, and the travel of what meets it, which tells the side of a point in its plane.
typedef struct approach {
    const bw_triangle *triangle;
    bw_vec travel;
} approach;

static bw_nearest nearest_on_approach(const void *shape, bw_vec point) {
    const approach *const to = shape;
    return bw_nearest_on_triangle(to->triangle, point, to->travel);
}

/// Whether a segment's centre is clear of a triangle's plane, and gets no nearer.
static bool is_leaving_plane(const bw_triangle *triangle, const bw_segment *segment) {
    const bw_vec a = bw_vec_from(triangle->corners[0]);
    const bw_vec normal = bw_cross(bw_sub(bw_vec_from(triangle->corners[1]), a),
                                   bw_sub(bw_vec_from(triangle->corners[2]), a));
    const double height = bw_dot(bw_sub(segment->from, a), normal);
    return fabs(height) >= segment->radius * bw_length(normal) &&
           height * bw_dot(segment->travel, normal) >= 0.0;
}

/// It leaves `nearest` alone for a sphere that touches only after `limit`.
BW_INLINE double touch_triangle(const bw_triangle *triangle, const bw_segment *segment,
                                double limit, bw_nearest *nearest) {
    // A tail that trails through a wall would catch on the edges between its triangles.
    if (segment->trails_through && is_leaving_plane(triangle, segment)) {
        return BW_MISS;
    }
    if (segment->is_capsule) {
        const approach to = {triangle, segment->travel};
        return bw_convex_touch_capsule((bw_convex){nearest_on_approach, &to}, segment, nearest);
    }
    const double fraction = bw_touch_triangle(segment, triangle);
    if (fraction <= limit) {
        *nearest = bw_nearest_on_triangle(
            triangle, bw_add_scaled(segment->from, segment->travel, fraction), segment->travel);
    }
    return fraction;
}

double bw_mesh_touch(const bw_mesh *mesh, bw_simd simd, const bw_segment *segment,
                     bw_nearest *nearest) {
    uint32_t (*const next)(bw_bvh_walk *) = BW_KERNEL_FOR(simd, bw_bvh_walk_next);
    const bw_triangle *const triangles = bw_mesh_triangles(mesh);
    const double arm =
        segment->is_capsule ? bw_length(segment->arm) + bw_length(segment->swing) : 0.0;
    double first = BW_MISS;
    bw_bvh_walk walk;
    bw_bvh_walk_begin(&walk, &mesh->bvh, mesh->nodes, segment->from,
                      bw_add(segment->from, segment->travel), segment->radius + arm);
    for (uint32_t i = next(&walk); i != BW_NONE; i = next(&walk)) {
        const double limit = bw_min(first, 1.0);
        bw_nearest found = {.distance = HUGE_VAL};
        const double fraction = touch_triangle(&triangles[i], segment, limit, &found);
        if (fraction <= limit && (fraction < first || found.distance < nearest->distance)) {
            first = fraction;
            *nearest = found;
            walk.limit = (float)fraction;
        }
    }
    return first;
}

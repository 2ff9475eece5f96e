// Meshes a trail, eight points at a time.
//
// Each segment has a side: the unit vector across it, as the camera sees it. A point's vertices lie
// along the mean of its two segments' sides.
#include "trails/ribbon.h"

#include "base/maths.h"
#include "base/wide.h"

#include <string.h>

/// A segment within this sine of the line of sight has no side of its own.
#define SMALLEST_SINE 1e-3f

/// Entry i is the side of the segment that ends at point i. Both ends of the list are repeated.
typedef struct side_list {
    float x[BW_MAX_TRAIL_POINTS + 2 * BW_LANES];
    float y[BW_MAX_TRAIL_POINTS + 2 * BW_LANES];
    float z[BW_MAX_TRAIL_POINTS + 2 * BW_LANES];
} side_list;

/// A colour that varies along a trail, with two channels in each word.
typedef struct color_ramp {
    widei even, even_slope, odd, odd_slope;
} color_ramp;

#define EVEN_BYTES 0x00FF00FFu

BW_INLINE bw_vec3 get_side(const side_list *sides, uint32_t i) {
    return (bw_vec3){sides->x[i], sides->y[i], sides->z[i]};
}

BW_INLINE void set_side(side_list *sides, uint32_t i, bw_vec3 side) {
    sides->x[i] = side.x;
    sides->y[i] = side.y;
    sides->z[i] = side.z;
}

BW_INLINE wide3 load_sides(const side_list *sides, uint32_t i) {
    return wide3_load(sides->x + i, sides->y + i, sides->z + i);
}

BW_INLINE wide3 load_points(const bw_trail_path *path, uint32_t i) {
    return wide3_load(bw_trail_column(path, 0) + i, bw_trail_column(path, 1) + i,
                      bw_trail_column(path, 2) + i);
}

/// The first side that is not zero, or else any that the camera sees at its full length.
static bw_vec3 first_side(const side_list *sides, const bw_trail_path *path,
                          const bw_trail_mesh *mesh) {
    for (uint32_t i = 1; i < path->count; i++) {
        if (!bw_vec3_is_zero(get_side(sides, i))) {
            return get_side(sides, i);
        }
    }
    const bw_vec normal = bw_vec_from(mesh->normal);
    const bw_vec sight = bw_sub(bw_vec_from(mesh->camera), bw_vec_from(path->head));
    return bw_vec3_from(bw_perpendicular(mesh->flat ? normal : bw_unit_or(sight, normal)));
}

/// Gives each segment its side, or zero if it has no length or lies along the line of sight.
static void find_sides(side_list *sides, const bw_trail_path *path, const bw_trail_mesh *mesh) {
    const wide3 eye = wide3_set(mesh->flat ? mesh->normal : mesh->camera);
    const wide nearness = wide_set(mesh->flat ? 0.0f : -1.0f);
    const wide zero = wide_set(0.0f);
    uint32_t i = 0;
    for (; i + 1 < path->count; i += BW_LANES) {
        const wide3 point = load_points(path, i);
        const wide3 along = wide3_sub(load_points(path, i + 1), point);
        const wide3 sight = wide3_add_scaled(eye, point, nearness);
        const wide3 side = wide3_cross(sight, along);
        const wide square = wide3_dot(side, side);
        const wide slant = wide_mul(wide3_dot(sight, along), wide_set(SMALLEST_SINE));
        const wide least = wide_add_scaled(wide_set(1e-30f), slant, slant);
        const wide inverse = wide_div(wide_set(1.0f), wide_sqrt(wide_max(square, least)));
        const wide factor = wide_select(wide_less(least, square), inverse, zero);
        wide3_store(sides->x + i + 1, sides->y + i + 1, sides->z + i + 1,
                    wide3_scale(side, factor));
    }
    wide3_store(sides->x + i + 1, sides->y + i + 1, sides->z + i + 1, (wide3){zero, zero, zero});
    set_side(sides, path->count, get_side(sides, path->count - 1));
    set_side(sides, 0, first_side(sides, path, mesh));
}

/// Makes the `count` sides after `first` agree with those before them: a missing one is carried
/// on, and one that has turned by more than a right angle is reversed, so the ribbon never twists.
static void mend_sides(side_list *sides, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) {
        const bw_vec3 before = get_side(sides, i);
        const bw_vec3 side = get_side(sides, i + 1);
        if (bw_vec3_is_zero(side)) {
            set_side(sides, i + 1, before);
        } else if (bw_dot(bw_vec_from(before), bw_vec_from(side)) < 0.0) {
            set_side(sides, i + 1, (bw_vec3){-side.x, -side.y, -side.z});
        }
    }
}

/// The sum of the sides that meet at each of `count` points. None is shorter than sqrt(2).
BW_INLINE wide3 sum_sides(side_list *sides, uint32_t first, uint32_t count) {
    const wide agreement = wide3_dot(load_sides(sides, first), load_sides(sides, first + 1));
    if ((widei_signs(wide_less_equal(agreement, wide_set(0.0f))) & ((1u << count) - 1)) != 0) {
        mend_sides(sides, first, count);
    }
    return wide3_add(load_sides(sides, first), load_sides(sides, first + 1));
}

/// The word whose bytes in memory are red, green, blue and alpha.
BW_INLINE uint32_t color_word(uint32_t color) {
    const uint8_t bytes[4] = {(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8),
                              (uint8_t)color};
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// In 256ths: head * 256 + (tail - head) * weight, plus a half for rounding.
BW_INLINE color_ramp ramp_of(const bw_trail_style *style) {
    const uint32_t head = color_word(style->head_color);
    const uint32_t tail = color_word(style->tail_color);
    const uint32_t halves = 0x00800080u;
    return (color_ramp){widei_set(((head & EVEN_BYTES) << 8) + halves),
                        widei_set((tail & EVEN_BYTES) - (head & EVEN_BYTES)),
                        widei_set((head & ~EVEN_BYTES) + halves),
                        widei_set((tail >> 8 & EVEN_BYTES) - (head >> 8 & EVEN_BYTES))};
}

BW_INLINE wide color_at(const color_ramp *ramp, wide u) {
    const widei weight = wide_to_int(wide_add_scaled(wide_set(0.5f), u, wide_set(256.0f)));
    const widei even = widei_add(ramp->even, widei_mul(ramp->even_slope, weight));
    const widei odd = widei_add(ramp->odd, widei_mul(ramp->odd_slope, weight));
    return wide_from_bits(widei_or(widei_and(widei_right(even, 8), widei_set(EVEN_BYTES)),
                                   widei_and(odd, widei_set(~EVEN_BYTES))));
}

// A point's two vertices are twelve words, written as words 0 to 7 and words 4 to 11.
BW_INLINE void store_points(bw_trail_vertex *to, uint32_t count, wide3 right, wide3 left, wide u,
                            wide color) {
    const wide zero = wide_set(0.0f);
    wide front[BW_LANES] = {right.x, right.y, right.z, u, zero, color, left.x, left.y};
    wide back[BW_LANES] = {zero, color, left.x, left.y, left.z, u, wide_set(1.0f), color};
    wide_transpose(front);
    wide_transpose(back);
    for (uint32_t i = 0; i < count; i++) {
        unsigned char *const point = (unsigned char *)(to + BW_RIBBON_POINT_VERTICES * i);
        wide_store(point, front[i]);
        wide_store(point + offsetof(bw_trail_vertex, v), back[i]);
    }
}

static void write_vertices(bw_trail_vertex *to, side_list *sides, const bw_trail_path *shared,
                           const bw_trail_style *style) {
    const bw_trail_path path = *shared; // A copy, which the stores cannot alias.
    const color_ramp ramp = ramp_of(style);
    const wide now = wide_set((float)path.clock);
    const wide per_second = wide_set(1.0f / style->lifetime);
    const wide head_reach = wide_set(0.5f * style->head_width);
    const wide taper = wide_set(0.5f * (style->tail_width - style->head_width));
    for (uint32_t i = 0; i < path.count; i += BW_LANES) {
        const uint32_t count = bw_min_u32(path.count - i, BW_LANES);
        const wide3 side = sum_sides(sides, i, count);
        const wide age = wide_sub(now, wide_load(bw_trail_column(&path, BW_TRAIL_BIRTH) + i));
        const wide u = wide_clamp(wide_mul(age, per_second), wide_set(0.0f), wide_set(1.0f));
        const wide length = wide_sqrt(wide_max(wide3_dot(side, side), wide_set(1.0f)));
        const wide reach = wide_div(wide_add_scaled(head_reach, taper, u), length);
        const wide3 offset = wide3_scale(side, reach);
        const wide3 point = load_points(&path, i);
        const wide3 right = wide3_sub(point, offset);
        const wide3 left = wide3_add(point, offset);
        bw_trail_vertex *const vertices = to + BW_RIBBON_POINT_VERTICES * i;
        // A constant count lets whole vectors go straight from the registers.
        if (count == BW_LANES) {
            store_points(vertices, BW_LANES, right, left, u, color_at(&ramp, u));
        } else {
            store_points(vertices, count, right, left, u, color_at(&ramp, u));
        }
    }
}

// Until a ribbon first folds, its triangles run anticlockwise as the camera sees them.
static void write_indices(uint32_t *to, uint32_t first_vertex, uint32_t segments) {
    static const uint32_t four_quads[3 * BW_LANES] = {0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5,
                                                      4, 6, 5, 5, 6, 7, 6, 8, 7, 7, 8, 9};
    const uint32_t count = BW_RIBBON_SEGMENT_INDICES * segments;
    uint32_t written = 0;
    for (; written + 3 * BW_LANES <= count; written += 3 * BW_LANES) {
        for (uint32_t i = 0; i < 3 * BW_LANES; i += BW_LANES) {
            widei_store(to + written + i,
                        widei_add(widei_load(four_quads + i), widei_set(first_vertex)));
        }
        first_vertex += 4 * BW_RIBBON_POINT_VERTICES;
    }
    for (uint32_t i = 0; written + i < count; i++) {
        to[written + i] = first_vertex + four_quads[i];
    }
}

void BW_KERNEL(bw_ribbon_write)(const bw_trail_path *path, const bw_trail_style *style,
                                const bw_trail_mesh *mesh, bw_ribbon_place place) {
    side_list sides;
    find_sides(&sides, path, mesh);
    write_indices(mesh->indices + place.first_index, place.first_vertex, path->count - 1);
    write_vertices(mesh->vertices + place.first_vertex, &sides, path, style);
}

// Meshes a trail, eight points at a time.
//
// Each segment has a side: the unit vector across it, as the camera sees it. A point's vertices lie
// along the mitre of its two segments' sides. The stages are loops of their own, since short chains
// of dependent operations overlap better.
#include "trails/ribbon.h"

#include "base/arena.h"
#include "base/maths.h"
#include "base/wide/wide.h"

#include <string.h>

/// A segment within this sine of the line of sight has no side of its own.
#define SMALLEST_SINE 1e-3f
#define POINT_BYTES (BW_RIBBON_POINT_VERTICES * sizeof(bw_trail_vertex))

/// Entry i is the side of the segment that ends at point i. Each end of the list is repeated,
/// the last for a whole vector.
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

BW_INLINE wide3 load_sides(const side_list *sides, size_t i) {
    return wide3_load(sides->x + i, sides->y + i, sides->z + i);
}

BW_INLINE void store_sides(side_list *sides, size_t i, wide3 side) {
    wide3_store(sides->x + i, sides->y + i, sides->z + i, side);
}

BW_INLINE wide3 load_points(const bw_trail_path *path, size_t i) {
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

/// Gives each segment a vector across it, and the square of that one's length. The square is
/// infinite if the segment has no length or lies along the line of sight.
BW_INLINE void cross_segments(side_list *sides, float *squares, bw_trail_path path, bw_vec3 eye,
                              bool flat) {
    for (size_t i = 0; i + 1 < path.count; i += BW_LANES) {
        const wide3 point = load_points(&path, i);
        const wide3 along = wide3_sub(load_points(&path, i + 1), point);
        const wide3 sight = flat ? wide3_set(eye) : wide3_sub(wide3_set(eye), point);
        const wide3 side = wide3_cross(sight, along);
        const wide square = wide3_dot(side, side);
        const wide slant = wide_mul(wide3_dot(sight, along), wide_set(SMALLEST_SINE));
        const wide least = wide_add_scaled(wide_set(1e-30f), slant, slant);
        wide_store(squares + i, wide_select(wide_less(least, square), square, wide_set(INFINITY)));
        store_sides(sides, i + 1, side);
    }
}

/// Gives each segment its side, or zero if it has none of its own. While that waits for its square
/// roots, it fetches the cache lines of the ribbon's `vertices`, whose stores would wait for them.
static void find_sides(side_list *sides, const bw_trail_path *path, const bw_trail_mesh *mesh,
                       const bw_trail_vertex *vertices) {
    float squares[BW_MAX_TRAIL_POINTS + BW_LANES];
    const size_t count = path->count;
    if (mesh->flat) {
        cross_segments(sides, squares, *path, mesh->normal, true);
    } else {
        cross_segments(sides, squares, *path, mesh->camera, false);
    }
    for (size_t i = 0; i + 1 < count; i += BW_LANES) {
        const wide factor = wide_div(wide_set(1.0f), wide_sqrt(wide_load(squares + i)));
        store_sides(sides, i + 1, wide3_scale(load_sides(sides, i + 1), factor));
        const size_t end = bw_min_u32((uint32_t)i + BW_LANES, path->count) * POINT_BYTES;
        for (size_t byte = i * POINT_BYTES; byte < end; byte += BW_CACHE_LINE) {
            bw_prefetch((const char *)vertices + byte);
        }
    }
    store_sides(sides, count, wide3_set(get_side(sides, path->count - 1)));
    set_side(sides, 0, first_side(sides, path, mesh));
}

/// Makes a vector of sides after `first` agree with those before them: a missing one is carried
/// on, and one that has turned by more than a right angle is reversed, so the ribbon never twists.
static void mend_sides(side_list *sides, uint32_t first) {
    for (uint32_t i = first; i < first + BW_LANES; i++) {
        const bw_vec3 before = get_side(sides, i);
        const bw_vec3 side = get_side(sides, i + 1);
        if (bw_vec3_is_zero(side)) {
            set_side(sides, i + 1, before);
        } else if (bw_dot(bw_vec_from(before), bw_vec_from(side)) < 0.0) {
            set_side(sides, i + 1, (bw_vec3){-side.x, -side.y, -side.z});
        }
    }
}

/// Replaces each point's entry with its mitre. For unit sides a and b that is (a + b) / (1 + a.b),
/// which is one unit from both segments and, as they agree, at most sqrt(2) long.
static void find_mitres(side_list *sides, uint32_t points) {
    const wide zero = wide_set(0.0f);
    const wide one = wide_set(1.0f);
    for (size_t i = 0; i < points; i += BW_LANES) {
        wide3 before = load_sides(sides, i);
        wide3 after = load_sides(sides, i + 1);
        wide cosine = wide3_dot(before, after);
        if (widei_signs(wide_less_equal(cosine, zero)) != 0) {
            mend_sides(sides, (uint32_t)i);
            before = load_sides(sides, i);
            after = load_sides(sides, i + 1);
            cosine = wide_max(wide3_dot(before, after), zero);
        }
        const wide factor = wide_div(one, wide_add(one, cosine));
        store_sides(sides, i, wide3_scale(wide3_add(before, after), factor));
    }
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

// A point's two vertices are twelve words.
BW_INLINE void store_points(bw_trail_vertex *to, wide3 right, wide3 left, wide u, wide color) {
    const wide words[3][4] = {{right.x, right.y, right.z, u},
                              {wide_set(0.0f), color, left.x, left.y},
                              {left.z, u, wide_set(1.0f), color}};
    for (size_t i = 0; i < 3; i++) {
        wide_store_quads((char *)to + sizeof(float[4]) * i, BW_RIBBON_POINT_VERTICES * sizeof *to,
                         words[i]);
    }
}

static void write_vertices(bw_trail_vertex *to, const side_list *mitres,
                           const bw_trail_path *shared, const bw_trail_style *style) {
    const bw_trail_path path = *shared; // A copy, which the stores cannot alias.
    const color_ramp ramp = ramp_of(style);
    const wide now = wide_set((float)path.clock);
    const wide per_second = wide_set(1.0f / style->lifetime);
    const wide head_reach = wide_set(0.5f * style->head_width);
    const wide taper = wide_set(0.5f * (style->tail_width - style->head_width));
    const uint32_t whole = path.count - path.count % BW_LANES;
    bw_trail_vertex last[BW_RIBBON_POINT_VERTICES * BW_LANES];
    for (size_t i = 0; i < path.count; i += BW_LANES) {
        const wide age = wide_sub(now, wide_load(bw_trail_column(&path, BW_TRAIL_BIRTH) + i));
        const wide u = wide_clamp(wide_mul(age, per_second), wide_set(0.0f), wide_set(1.0f));
        const wide3 offset =
            wide3_scale(load_sides(mitres, i), wide_add_scaled(head_reach, taper, u));
        const wide3 point = load_points(&path, i);
        const wide3 right = wide3_sub(point, offset);
        const wide3 left = wide3_add(point, offset);
        // cppcheck-suppress legacyUninitvar ; store_points only writes it
        store_points(i < whole ? to + BW_RIBBON_POINT_VERTICES * i : last, right, left, u,
                     color_at(&ramp, u));
    }
    memcpy(to + BW_RIBBON_POINT_VERTICES * whole, last,
           (path.count - whole) * BW_RIBBON_POINT_VERTICES * sizeof *to);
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
    if (path->count < 2) {
        return;
    }
    side_list sides;
    find_sides(&sides, path, mesh, mesh->vertices + place.first_vertex);
    write_indices(mesh->indices + place.first_index, place.first_vertex, path->count - 1);
    find_mitres(&sides, path->count);
    write_vertices(mesh->vertices + place.first_vertex, &sides, path, style);
}

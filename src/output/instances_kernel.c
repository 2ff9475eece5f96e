// Builds eight matrices at a time, and writes them in order.
#include "base/wide/wide.h"
#include "bullets/owner.h"
#include "output/instances.h"

#include <string.h>

/// Below this length a velocity, or the way to the camera, has no direction.
#define SHORTEST 1e-12f

/// Eight instances: the images of three axes, and a position.
typedef struct shape {
    wide3 x, y, z, position;
    wide radius; ///< The longest of those images.
} shape;

BW_INLINE wide3 load(bw_columns columns, uint32_t i) {
    return wide3_load(columns.x + i, columns.y + i, columns.z + i);
}

BW_INLINE const bw_transform *pose_of(const bw_placed *placed, uint32_t owner) {
    return (const void *)(placed->poses + (size_t)bw_owner_attack(owner) * BW_CACHE_LINE);
}

/// The rotations of the attacks of eight rows.
BW_INLINE wide_quat rotations_of(const bw_placed *placed, const uint32_t *owners) {
    if (widei_signs(widei_equal(widei_load(owners), widei_set(owners[0]))) == 0xFFu) {
        return wide_quat_set(pose_of(placed, owners[0])->rotation);
    }
    wide poses[BW_LANES]; // Each is a position, a rotation and one word more.
    for (size_t lane = 0; lane < BW_LANES; lane++) {
        poses[lane] = wide_load(pose_of(placed, owners[lane]));
    }
    wide_transpose(poses);
    return (wide_quat){{poses[3], poses[4], poses[5]}, poses[6]};
}

BW_INLINE wide_quat flat_rotation(const bw_placed *placed, uint32_t i) {
    const wide_quat q = rotations_of(placed, placed->owners + i);
    const wide_sincos half = wide_sincos_of(wide_mul(wide_load(placed->turns + i), wide_set(0.5f)));
    // q * (0, 0, sin, cos)
    return (wide_quat){{wide_add(wide_mul(q.v.x, half.cos), wide_mul(q.v.y, half.sin)),
                        wide_sub(wide_mul(q.v.y, half.cos), wide_mul(q.v.x, half.sin)),
                        wide_add(wide_mul(q.v.z, half.cos), wide_mul(q.w, half.sin))},
                       wide_sub(wide_mul(q.w, half.cos), wide_mul(q.v.z, half.sin))};
}

BW_INLINE wide_quat node_rotation(const bw_placed *placed, uint32_t i) {
    const float *const *const columns = placed->rotation;
    return (wide_quat){wide3_load(columns[0] + i, columns[1] + i, columns[2] + i),
                       wide_load(columns[3] + i)};
}

BW_INLINE void turn(shape *s, wide_quat rotation) {
    const wide3 v = rotation.v;
    const wide3 twice = wide3_add(v, v);
    const wide3 w = wide3_scale(twice, rotation.w);
    const wide3 squares = {wide_mul(twice.x, v.x), wide_mul(twice.y, v.y), wide_mul(twice.z, v.z)};
    const wide xy = wide_mul(twice.x, v.y);
    const wide xz = wide_mul(twice.x, v.z);
    const wide yz = wide_mul(twice.y, v.z);
    const wide one = wide_set(1.0f);
    s->x = (wide3){wide_sub(one, wide_add(squares.y, squares.z)), wide_add(xy, w.z),
                   wide_sub(xz, w.y)};
    s->y = (wide3){wide_sub(xy, w.z), wide_sub(one, wide_add(squares.x, squares.z)),
                   wide_add(yz, w.x)};
    s->z = (wide3){wide_add(xz, w.y), wide_sub(yz, w.x),
                   wide_sub(one, wide_add(squares.x, squares.y))};
}

/// The unit vector along cross(a, b), or along a's cross with `spare` where those are parallel.
BW_INLINE wide3 across(wide3 a, wide3 b, wide3 spare) {
    return wide3_unit_or(wide3_cross(a, b), 1e-5f, spare);
}

/// Turns a shape, which has the pattern's axes, along its velocity or toward the camera. Returns
/// the speed that stretches it.
BW_INLINE wide turn_by_look(shape *s, const bw_instance_sink *sink, const bw_type *type,
                            const bw_placed *placed, uint32_t i) {
    wide3 up = s->z;
    if (type->def.facing == BW_FACING_CAMERA) {
        up = wide3_unit_or(wide3_sub(wide3_set(sink->view.camera), s->position), SHORTEST, up);
    }
    if (!bw_look_needs_velocity(type)) {
        s->x = across(s->z, up, s->x);
        s->y = wide3_cross(up, s->x);
        s->z = up;
        return wide_set(0.0f);
    }
    wide3 velocity = load(placed->velocity, i);
    if (type->def.stretch > 0.0f) {
        velocity = wide3_sub(velocity, wide3_set(sink->view.observer_velocity));
    }
    s->x = wide3_unit_or(velocity, SHORTEST, s->x);
    s->y = across(s->z, s->x, s->y);
    if (type->def.facing == BW_FACING_CAMERA) {
        s->y = across(up, s->x, s->y);
    }
    s->z = wide3_cross(s->x, s->y);
    return type->def.stretch > 0.0f ? wide_sqrt(wide3_dot(velocity, velocity)) : wide_set(0.0f);
}

/// Gives a shape whose axes are the images of a pattern's the images of the host's instead.
BW_INLINE void to_host_axes(shape *s, const bw_vec3 axes[3]) {
    const float weights[3][3] = {{axes[0].x, axes[1].x, axes[2].x},
                                 {axes[0].y, axes[1].y, axes[2].y},
                                 {axes[0].z, axes[1].z, axes[2].z}};
    wide3 images[3];
    for (int i = 0; i < 3; i++) {
        images[i] = wide3_scale(s->x, wide_set(weights[i][0]));
        images[i] = wide3_add_scaled(images[i], s->y, wide_set(weights[i][1]));
        images[i] = wide3_add_scaled(images[i], s->z, wide_set(weights[i][2]));
    }
    s->x = images[0];
    s->y = images[1];
    s->z = images[2];
}

BW_INLINE shape shape_at(const bw_instance_sink *sink, const bw_type *type, const bw_placed *placed,
                         uint32_t i) {
    shape s = {wide3_set(sink->axes[0]), wide3_set(sink->axes[1]), wide3_set(sink->axes[2]),
               load(placed->position, i), wide_set(0.0f)};
    wide3 size = wide3_set(type->def.size);
    if (placed->scale != NULL) {
        size = wide3_scale(size, wide_load(placed->scale + i));
    }
    if (placed->turns != NULL || placed->rotation[0] != NULL) {
        turn(&s, placed->turns != NULL ? flat_rotation(placed, i) : node_rotation(placed, i));
    } else if (!bw_look_needs_rotation(type)) {
        const wide speed = turn_by_look(&s, sink, type, placed, i);
        const wide extra = wide_mul(speed, wide_set(0.5f * type->def.stretch));

        size.x = wide_add(size.x, extra);
        s.position = wide3_sub(s.position, wide3_scale(s.x, extra));
    }
    s.x = wide3_scale(s.x, size.x);
    s.y = wide3_scale(s.y, size.y);
    s.z = wide3_scale(s.z, size.z);
    s.radius = wide_max(size.x, wide_max(size.y, size.z));
    if (sink->has_own_axes) {
        to_host_axes(&s, sink->axes);
    }
    return s;
}

BW_INLINE uint32_t lanes_in_view(const bw_view *view, const shape *s) {
    widei outside = widei_set(0);
    for (uint32_t i = 0; i < view->plane_count; i++) {
        const wide height = wide3_dot(s->position, wide3_set(view->planes[i].normal));
        outside = widei_or(
            outside, wide_less(wide_add(height, s->radius), wide_set(-view->planes[i].offset)));
    }
    return widei_signs(outside) ^ 0xFFu;
}

BW_INLINE void put_matrix(float *out, wide low, wide high, bool streams) {
    if (streams) {
        wide_stream(out, low);
        wide_stream(out + 8, high);
    } else {
        wide_store(out, low);
        wide_store(out + 8, high);
    }
}

/// Writes the lanes of eight 4x4 matrices one after another, and returns where the next one goes.
BW_INLINE float *put_matrices(float *out, const shape *s, uint32_t lanes, bool streams) {
    const wide zero = wide_set(0.0f);
    wide low[8] = {s->x.x, s->x.y, s->x.z, zero, s->y.x, s->y.y, s->y.z, zero};
    wide high[8] = {s->z.x,        s->z.y,        s->z.z,        zero,
                    s->position.x, s->position.y, s->position.z, wide_set(1.0f)};
    wide_transpose(low);
    wide_transpose(high);
    if (lanes == 0xFFu) {
        for (size_t lane = 0; lane < BW_LANES; lane++) {
            put_matrix(out + 16 * lane, low[lane], high[lane], streams);
        }
        return out + (size_t)16 * BW_LANES;
    }
    for (; lanes != 0; lanes &= lanes - 1, out += 16) {
        put_matrix(out, low[bw_lowest_bit(lanes)], high[bw_lowest_bit(lanes)], streams);
    }
    return out;
}

/// The word whose bytes, in memory, are a type's red, green, blue and alpha.
BW_INLINE uint32_t color_in_memory(const bw_type *type) {
    const uint32_t color = type->def.color;
    const unsigned char bytes[4] = {(unsigned char)(color >> 24), (unsigned char)(color >> 16),
                                    (unsigned char)(color >> 8), (unsigned char)color};
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static void put_attributes(unsigned char *out, const bw_view *view, const bw_type *type,
                           const bw_placed *placed, uint32_t row) {
    if (view->color_offset != BW_NO_ATTRIBUTE) {
        const uint32_t color = color_in_memory(type);
        memcpy(out + view->color_offset, &color, sizeof color);
    }
    if (view->age_offset != BW_NO_ATTRIBUTE) {
        memcpy(out + view->age_offset, &placed->age[row], sizeof(float));
    }
    if (view->id_offset != BW_NO_ATTRIBUTE) {
        memcpy(out + view->id_offset, &placed->records[row].id, sizeof(bw_bullet_id));
    }
    if (view->user_data_offset != BW_NO_ATTRIBUTE) {
        memcpy(out + view->user_data_offset, &placed->records[row].user_data, sizeof(uint64_t));
    }
}

/// The top two rows of eight matrices, with each of their floats in one vector.
BW_INLINE void top_rows(wide rows[BW_LANES], const shape *s) {
    const wide columns[BW_LANES] = {s->x.x, s->y.x, s->z.x, s->position.x,
                                    s->x.y, s->y.y, s->z.y, s->position.y};
    for (size_t i = 0; i < BW_LANES; i++) {
        rows[i] = columns[i];
    }
}

/// Lays eight instances out, each in 16 floats of which the layout uses the first.
static void arrange(float instances[BW_LANES][16], const shape *s, uint32_t layout) {
    if (layout == BW_LAYOUT_4X4) {
        (void)put_matrices((void *)instances, s, 0xFFu, false);
        return;
    }
    wide low[BW_LANES];
    top_rows(low, s);
    if (layout == BW_LAYOUT_3X4) {
        wide high[8] = {s->x.z, s->y.z, s->z.z, s->position.z, s->x.z, s->x.z, s->x.z, s->x.z};
        wide_transpose(high);
        for (size_t lane = 0; lane < BW_LANES; lane++) {
            wide_store(instances[lane] + 8, high[lane]);
        }
    } else if (layout == BW_LAYOUT_2D) {
        const wide flat[6] = {s->x.x, s->x.y, s->y.x, s->y.y, s->position.x, s->position.y};
        memcpy(low, flat, sizeof flat);
    } else if (layout == BW_LAYOUT_SPHERE) {
        const wide sphere[4] = {s->position.x, s->position.y, s->position.z, s->radius};
        memcpy(low, sphere, sizeof sphere);
    }
    wide_transpose(low);
    for (size_t lane = 0; lane < BW_LANES; lane++) {
        wide_store(instances[lane], low[lane]);
    }
}

/// Each size is a constant, so that the copy is a few moves and not a call.
BW_INLINE void put_layout(unsigned char *out, const float *instance, uint32_t layout) {
    memcpy(out, instance, 16);
    if (layout == BW_LAYOUT_4X4) {
        memcpy(out + 16, instance + 4, 48);
    } else if (layout == BW_LAYOUT_3X4) {
        memcpy(out + 16, instance + 4, 32);
    } else if (layout == BW_LAYOUT_2D) {
        memcpy(out + 16, instance + 4, 8);
    } else if (layout == BW_LAYOUT_2X4) {
        memcpy(out + 16, instance + 4, 16);
    }
}

/// The rows of `mask`, from `first` up to `end`, in the vector that starts at row `i`.
BW_INLINE uint32_t lanes_of(const uint32_t *mask, uint32_t first, uint32_t end, uint32_t i) {
    uint32_t lanes = bw_lanes_at(mask, i);
    if (i < first) {
        lanes &= 0xFFu << (first - i);
    }
    return end - i < BW_LANES ? lanes & ((1u << (end - i)) - 1) : lanes;
}

/// Any layout, culled, with attributes, as far as it fits.
static uint32_t draw_any(const bw_instance_sink *sink, const bw_type *type, const bw_placed *placed,
                         const uint32_t *mask, uint32_t first, uint32_t end, size_t index) {
    const bw_view *const view = &sink->view;
    const size_t room = index < sink->capacity ? sink->capacity - index : 0;
    uint32_t count = 0;
    for (uint32_t i = first / BW_LANES * BW_LANES; i < end; i += BW_LANES) {
        uint32_t lanes = lanes_of(mask, first, end, i);
        if (lanes == 0) {
            continue;
        }
        const shape s = shape_at(sink, type, placed, i);
        lanes &= lanes_in_view(view, &s);
        float instances[BW_LANES][16];
        if (lanes != 0 && count < room) {
            arrange(instances, &s, view->layout);
        }
        for (; lanes != 0 && count < room; lanes &= lanes - 1, count++) {
            unsigned char *const out = sink->instances + (index + count) * view->stride;
            put_layout(out, instances[bw_lowest_bit(lanes)], view->layout);
            if (sink->has_attributes) {
                put_attributes(out, view, type, placed, i + bw_lowest_bit(lanes));
            }
        }
        count += bw_count_bits(lanes);
    }
    return count;
}

/// Packed 4x4 matrices that differ only in position, as those of most free bullets do.
BW_INLINE float *draw_unturned(float *out, const bw_instance_sink *sink, const bw_type *type,
                               const bw_placed *placed, const uint32_t *mask, uint32_t first,
                               uint32_t end, bool streams) {
    const shape s = shape_at(sink, type, placed, 0);
    float matrix[16];
    (void)put_matrices(matrix, &s, 1, false);
    const wide low = wide_load(matrix);
    const bw_columns position = placed->position;

    for (uint32_t i = first / BW_LANES * BW_LANES; i < end; i += BW_LANES) {
        uint32_t lanes = lanes_of(mask, first, end, i);
        if (i % 32 == 0) {
            bw_look_ahead(placed->ahead);
        }
        const wide3 p = load(position, i);
        wide high[8] = {s.z.x, s.z.y, s.z.z, wide_set(0.0f), p.x, p.y, p.z, wide_set(1.0f)};
        wide_transpose(high);
        if (lanes == 0xFFu) {
            for (size_t lane = 0; lane < BW_LANES; lane++, out += 16) {
                put_matrix(out, low, high[lane], streams);
            }
            continue;
        }
        for (; lanes != 0; lanes &= lanes - 1, out += 16) {
            put_matrix(out, low, high[bw_lowest_bit(lanes)], streams);
        }
    }
    return out;
}

/// Packed 4x4 matrices of a flat block. It has a loop of its own, which is short enough to run
/// while the last stores drain.
BW_INLINE float *draw_flat(float *out, const bw_type *type, const bw_placed *placed,
                           const uint32_t *mask, uint32_t first, uint32_t end, bool streams) {
    const bw_placed own = *placed; // A copy, which the stores cannot alias.
    const bw_vec3 size = type->def.size;
    for (uint32_t i = first; i < end; i += BW_LANES) {
        bw_prefetch(pose_of(&own, own.owners[i]));
    }
    for (uint32_t i = first / BW_LANES * BW_LANES; i < end; i += BW_LANES) {
        const uint32_t lanes = lanes_of(mask, first, end, i);
        if (i % 16 == 0) {
            bw_look_ahead(own.ahead);
        }
        if (lanes != 0) {
            shape s;
            turn(&s, flat_rotation(&own, i));
            s.x = wide3_scale(s.x, wide_set(size.x));
            s.y = wide3_scale(s.y, wide_set(size.y));
            s.z = wide3_scale(s.z, wide_set(size.z));
            s.position = load(own.position, i);
            out = put_matrices(out, &s, lanes, streams);
        }
    }
    return out;
}

BW_INLINE float *draw_packed(float *out, const bw_instance_sink *sink, const bw_type *type,
                             const bw_placed *placed, const uint32_t *mask, uint32_t first,
                             uint32_t end, bool streams) {
    if (placed->turns != NULL && !sink->has_own_axes) {
        return draw_flat(out, type, placed, mask, first, end, streams);
    }
    if (placed->turns == NULL && placed->rotation[0] == NULL && placed->scale == NULL &&
        bw_look_needs_rotation(type)) {
        return draw_unturned(out, sink, type, placed, mask, first, end, streams);
    }
    for (uint32_t i = first / BW_LANES * BW_LANES; i < end; i += BW_LANES) {
        const uint32_t lanes = lanes_of(mask, first, end, i);
        if (i % 16 == 0) {
            bw_look_ahead(placed->ahead);
        }
        if (lanes != 0) {
            const shape s = shape_at(sink, type, placed, i);
            out = put_matrices(out, &s, lanes, streams);
        }
    }
    return out;
}

/// Whether each instance of a view is eight words, all of which are ours to write: a 2x4 matrix, or
/// a 2D transform with a colour and an age.
static bool is_one_vector(const bw_view *view) {
    const bool is_sprite = view->layout == BW_LAYOUT_2D && view->color_offset != BW_NO_ATTRIBUTE &&
                           view->age_offset != BW_NO_ATTRIBUTE &&
                           view->color_offset + view->age_offset == 24 + 28 &&
                           view->age_offset % 4 == 0;
    return view->stride == 32 && (view->layout == BW_LAYOUT_2X4 || is_sprite);
}

/// Packed instances, each of which is one vector.
static uint32_t draw_vectors(const bw_instance_sink *sink, const bw_type *type,
                             const bw_placed *placed, const uint32_t *mask, uint32_t first,
                             uint32_t end, size_t index) {
    float *const out = (float *)(void *)sink->instances + 8 * index;
    const wide color = wide_from_bits(widei_set(color_in_memory(type)));
    const bool age_is_last = sink->view.age_offset == 28;
    size_t count = 0;
    for (uint32_t i = first / BW_LANES * BW_LANES; i < end; i += BW_LANES) {
        uint32_t lanes = lanes_of(mask, first, end, i);
        if (lanes == 0) {
            continue;
        }
        const shape s = shape_at(sink, type, placed, i);
        wide rows[BW_LANES] = {s.x.x,        s.x.y,        s.y.x, s.y.y,
                               s.position.x, s.position.y, color, color};
        if (sink->view.layout == BW_LAYOUT_2X4) {
            top_rows(rows, &s);
        } else if (age_is_last) {
            rows[7] = wide_load(placed->age + i);
        } else {
            rows[6] = wide_load(placed->age + i);
        }
        wide_transpose(rows);
        for (; lanes != 0; lanes &= lanes - 1) {
            wide_store(out + 8 * count++, rows[bw_lowest_bit(lanes)]);
        }
    }
    return (uint32_t)count;
}

static uint32_t count_rows(const uint32_t *mask, uint32_t end) {
    uint32_t count = 0;
    for (uint32_t word = 0; word * 32 < end; word++) {
        count += bw_count_bits(mask[word]);
    }
    return count;
}

uint32_t BW_KERNEL(bw_draw)(const bw_instance_sink *sink, const bw_type *type,
                            const bw_placed *placed, const uint32_t *mask, uint32_t first,
                            uint32_t end, size_t index) {
    const bw_view *const view = &sink->view;
    const size_t room = index < sink->capacity ? sink->capacity - index : 0;
    const bool writes_all = view->plane_count == 0 && room > 0 &&
                            (room >= end - first || room >= count_rows(mask, end));
    if (writes_all && is_one_vector(view)) {
        return draw_vectors(sink, type, placed, mask, first, end, index);
    }
    if (!writes_all || view->layout != BW_LAYOUT_4X4 || view->stride != 64) {
        return draw_any(sink, type, placed, mask, first, end, index);
    }
    float *const start = (float *)(void *)sink->instances + 16 * index;
    const float *const stop = sink->streams
                                  ? draw_packed(start, sink, type, placed, mask, first, end, true)
                                  : draw_packed(start, sink, type, placed, mask, first, end, false);
    return (uint32_t)((stop - start) / 16);
}

void BW_KERNEL(bw_draw_finish)(void) {
    wide_stream_fence();
}

// Writes a block's instances in order. It works on a tile of rows at a time, in short loops that
// stay in the cache: ages, colours, shapes, and then the stores of one layout. Each instance is
// finished before the next is begun, as mapped GPU memory needs.
#include "output/attributes_wide.h"
#include "output/shapes_wide.h"

#include <string.h>

/// The vectors of a tile.
#define TILE 8u

/// A tile's ages and colours, as they are written.
typedef struct tile {
    shape shapes[TILE];
    wide ages[TILE];
    union {
        wide bytes[TILE];
        float floats[TILE][BW_LANES][4];
    } colors;
    uint32_t lanes[TILE]; ///< Of each vector, the rows that are written.
    uint32_t first;       ///< The row at which it starts.
    uint32_t count;       ///< Of vectors.
} tile;

/// The rows of a block that are drawn.
typedef struct selection {
    const uint32_t *mask;
    uint32_t first, end;
} selection;

/// Those of the vector that starts at row `i`.
BW_INLINE uint32_t lanes_of(selection rows, uint32_t i) {
    uint32_t lanes = bw_lanes_at(rows.mask, i);
    if (i < rows.first) {
        lanes &= 0xFFu << (rows.first - i);
    }
    return rows.end - i < BW_LANES ? lanes & ((1u << (rows.end - i)) - 1) : lanes;
}

static void fill_ages(tile *t, const bw_placed *placed) {
    for (uint32_t k = 0; k < t->count; k++) {
        t->ages[k] = ages_at(placed, t->first + k * BW_LANES);
    }
}

static void fill_colors(tile *t, const bw_view *view, const bw_type *type,
                        const bw_placed *placed) {
    for (uint32_t k = 0; k < t->count; k++) {
        const paint p = paint_at(placed, type->def.color, type->look.fade_in,
                                 t->first + k * BW_LANES, &t->ages[k]);
        if (view->color_format == BW_COLOR_FLOATS) {
            put_color_floats(t->colors.floats[k], p);
        } else {
            t->colors.bytes[k] = color_bytes(p);
        }
    }
}

BW_INLINE void fill_shapes_by(tile *restrict t, const modeller *restrict m, turning by) {
    for (uint32_t k = 0; k < t->count; k++) {
        if (t->lanes[k] != 0) {
            t->shapes[k] = shape_at(m, by, t->first + k * BW_LANES, &t->ages[k]);
        }
    }
}

static void fill_shapes(tile *restrict t, const modeller *restrict m) {
    switch (m->turning) {
    case UNTURNED:
        fill_shapes_by(t, m, UNTURNED);
        break;
    case BY_TURNS:
        fill_shapes_by(t, m, BY_TURNS);
        break;
    case BY_ROTATION:
        fill_shapes_by(t, m, BY_ROTATION);
        break;
    case BY_VELOCITY:
        fill_shapes_by(t, m, BY_VELOCITY);
        break;
    case BY_CAMERA:
        fill_shapes_by(t, m, BY_CAMERA);
        break;
    }
}

static void cull(tile *restrict t, const bw_view *restrict view) {
    for (uint32_t k = 0; k < t->count; k++) {
        const shape *const s = &t->shapes[k];
        widei outside = widei_set(0);
        for (uint32_t i = 0; i < view->plane_count && t->lanes[k] != 0; i++) {
            const wide height = wide3_dot(s->position, wide3_set(view->planes[i].normal));
            outside = widei_or(
                outside, wide_less(wide_add(height, s->radius), wide_set(-view->planes[i].offset)));
        }
        t->lanes[k] &= ~widei_signs(outside);
    }
}

/// Drops the rows of a tile that come after its first `room`.
static void keep_first(tile *t, size_t room) {
    for (uint32_t k = 0; k < t->count; k++) {
        uint32_t dropped = t->lanes[k];
        for (; dropped != 0 && room > 0; room--) {
            dropped &= dropped - 1;
        }
        t->lanes[k] &= ~dropped;
    }
}

/// Eight instances, each as the words of up to two vectors.
typedef struct instances {
    wide low[BW_LANES], high[BW_LANES];
} instances;

/// The layout of a sprite: a 2D transform, and a colour and an age in its last two words.
#define SPRITE (BW_LAYOUT_2X4 + 1)

BW_INLINE void set_words(wide to[BW_LANES], wide3 a, wide a_w, wide3 b, wide b_w) {
    const wide words[BW_LANES] = {a.x, a.y, a.z, a_w, b.x, b.y, b.z, b_w};
    for (size_t i = 0; i < BW_LANES; i++) {
        to[i] = words[i];
    }
    wide_transpose(to);
}

/// `layout` is a constant. `last` is the last two words of a sprite.
BW_INLINE void arrange(instances *to, const shape *s, uint32_t layout, const wide last[2]) {
    const wide zero = wide_set(0.0f);
    if (layout == BW_LAYOUT_4X4) {
        set_words(to->low, s->x, zero, s->y, zero);
        set_words(to->high, s->z, zero, s->position, wide_set(1.0f));
        return;
    }
    if (layout == BW_LAYOUT_3X4 || layout == BW_LAYOUT_2X4) {
        set_words(to->low, (wide3){s->x.x, s->y.x, s->z.x}, s->position.x,
                  (wide3){s->x.y, s->y.y, s->z.y}, s->position.y);
    } else if (layout == BW_LAYOUT_SPHERE) {
        set_words(to->low, s->position, s->radius, s->position, s->radius);
    } else {
        set_words(to->low, (wide3){s->x.x, s->x.y, s->y.x}, s->y.y,
                  (wide3){s->position.x, s->position.y, layout == SPRITE ? last[0] : zero},
                  layout == SPRITE ? last[1] : zero);
    }
    // The compiler drops this for the layouts that end before it.
    const wide3 depth = {s->x.z, s->y.z, s->z.z};
    set_words(to->high, depth, s->position.z, depth, s->position.z);
}

BW_INLINE void put_matrix(unsigned char *out, wide low, wide high, bool streams) {
    if (streams) {
        wide_stream((void *)out, low);
        wide_stream((void *)(out + sizeof low), high);
    } else {
        wide_store(out, low);
        wide_store(out + sizeof low, high);
    }
}

BW_INLINE void put_layout(unsigned char *out, const instances *from, size_t lane, uint32_t layout,
                          bool streams) {
    if (layout == BW_LAYOUT_4X4) {
        put_matrix(out, from->low[lane], from->high[lane], streams);
    } else if (layout == BW_LAYOUT_2D || layout == BW_LAYOUT_SPHERE) {
        memcpy(out, &from->low[lane], layout == BW_LAYOUT_2D ? 24 : 16);
    } else {
        wide_store(out, from->low[lane]);
    }
    if (layout == BW_LAYOUT_3X4) {
        memcpy(out + 32, &from->high[lane], 16);
    }
}

/// Writes some lanes one after another, and returns where the next instance goes.
BW_INLINE unsigned char *put_lanes(unsigned char *out, size_t stride, const instances *from,
                                   uint32_t lanes, uint32_t layout, bool streams) {
    if (lanes == 0xFFu) {
        for (size_t lane = 0; lane < BW_LANES; lane++, out += stride) {
            put_layout(out, from, lane, layout, streams);
        }
        return out;
    }
    for (; lanes != 0; lanes &= lanes - 1, out += stride) {
        put_layout(out, from, bw_lowest_bit(lanes), layout, streams);
    }
    return out;
}

/// Where an instance's attributes go, or 0 for those that it lacks.
typedef struct offsets {
    uint32_t bytes, floats, age, id, user_data;
} offsets;

BW_INLINE uint32_t offset_or_zero(uint32_t offset) {
    return offset != BW_NO_ATTRIBUTE ? offset : 0;
}

BW_INLINE offsets offsets_of(const bw_view *view) {
    const uint32_t color = offset_or_zero(view->color_offset);
    const bool has_floats = view->color_format == BW_COLOR_FLOATS;
    return (offsets){has_floats ? 0 : color, has_floats ? color : 0,
                     offset_or_zero(view->age_offset), offset_or_zero(view->id_offset),
                     offset_or_zero(view->user_data_offset)};
}

/// `row` is counted within the tile, as are `records`.
BW_INLINE void put_attributes(unsigned char *out, offsets at, const tile *t,
                              const bw_record *records, size_t row) {
    const unsigned char *const colors = (const unsigned char *)&t->colors;
    if (at.bytes != 0) {
        memcpy(out + at.bytes, colors + 4 * row, 4);
    } else if (at.floats != 0) {
        memcpy(out + at.floats, colors + 16 * row, 16);
    }
    if (at.age != 0) {
        memcpy(out + at.age, (const unsigned char *)t->ages + 4 * row, 4);
    }
    if ((at.id | at.user_data) != 0) {
        if (at.id != 0) {
            memcpy(out + at.id, &records[row].id, sizeof(bw_bullet_id));
        }
        if (at.user_data != 0) {
            memcpy(out + at.user_data, &records[row].user_data, sizeof(uint64_t));
        }
    }
}

BW_INLINE void put_tile_as(unsigned char *out, const bw_instance_sink *sink, const tile *t,
                           const bw_record *records, uint32_t layout, bool streams) {
    const size_t stride = sink->view.stride;
    const offsets at = offsets_of(&sink->view);
    const bool has_attributes = sink->has_attributes && layout != SPRITE && !streams;
    const wide *const sixth = at.age == 28 ? t->colors.bytes : t->ages;
    const wide *const seventh = at.age == 28 ? t->ages : t->colors.bytes;
    for (size_t k = 0; k < t->count; k++) {
        uint32_t lanes = t->lanes[k];
        if (lanes == 0) {
            continue;
        }
        instances words;
        arrange(&words, &t->shapes[k], layout,
                layout == SPRITE ? (const wide[]){sixth[k], seventh[k]} : NULL);
        if (!has_attributes) {
            out = put_lanes(out, stride, &words, lanes, layout, streams);
            continue;
        }
        for (; lanes != 0; lanes &= lanes - 1, out += stride) {
            put_layout(out, &words, bw_lowest_bit(lanes), layout, false);
            put_attributes(out, at, t, records, k * BW_LANES + bw_lowest_bit(lanes));
        }
    }
}

static bool is_sprite(const bw_view *view) {
    const offsets at = offsets_of(view);
    return view->layout == BW_LAYOUT_2D && view->stride == 32 && at.bytes != 0 && at.age != 0;
}

static void put_tile(unsigned char *out, const bw_instance_sink *sink, const tile *t,
                     const bw_record *records) {
    const uint32_t layout = sink->view.layout;
    if (sink->streams) {
        put_tile_as(out, sink, t, records, BW_LAYOUT_4X4, true);
    } else if (layout == BW_LAYOUT_4X4) {
        put_tile_as(out, sink, t, records, BW_LAYOUT_4X4, false);
    } else if (layout == BW_LAYOUT_3X4) {
        put_tile_as(out, sink, t, records, BW_LAYOUT_3X4, false);
    } else if (layout == BW_LAYOUT_2X4) {
        put_tile_as(out, sink, t, records, BW_LAYOUT_2X4, false);
    } else if (layout == BW_LAYOUT_SPHERE) {
        put_tile_as(out, sink, t, records, BW_LAYOUT_SPHERE, false);
    } else if (is_sprite(&sink->view)) {
        put_tile_as(out, sink, t, records, SPRITE, false);
    } else {
        put_tile_as(out, sink, t, records, BW_LAYOUT_2D, false);
    }
}

/// Makes a tile of the selected rows from `first` on.
static void open_tile(tile *t, selection rows, uint32_t first, bw_lookahead *ahead) {
    t->first = first;
    t->count = bw_min_u32((rows.end - first + BW_LANES - 1) / BW_LANES, TILE);
    for (uint32_t k = 0; k < t->count; k++) {
        t->lanes[k] = lanes_of(rows, first + k * BW_LANES);
        if (k % 2 == 0) {
            bw_look_ahead(ahead);
        }
    }
}

BW_INLINE uint32_t rows_in(const tile *t) {
    uint32_t count = 0;
    for (uint32_t k = 0; k < t->count; k++) {
        count += bw_count_bits(t->lanes[k]);
    }
    return count;
}

/// Any look and any view, as far as it fits.
static uint32_t draw_tiles(const bw_instance_sink *sink, const bw_type *type, const modeller *m,
                           selection rows, size_t index) {
    const bw_view *const view = &sink->view;
    const bw_placed *const placed = &m->placed;
    const size_t room = index < sink->capacity ? sink->capacity - index : 0;
    const bool needs_ages = bw_view_needs_ages(view, type);
    const bool colors_vary = placed->has_look != NULL || type->look.fade_in > 0.0f;
    const uint32_t start = rows.first / BW_LANES * BW_LANES;
    tile t;
    uint32_t count = 0;
    for (uint32_t i = start; i < rows.end; i += TILE * BW_LANES) {
        open_tile(&t, rows, i, placed->ahead);
        if (needs_ages) {
            fill_ages(&t, placed);
        }
        if (view->color_offset != BW_NO_ATTRIBUTE && (colors_vary || i == start)) {
            fill_colors(&t, view, type, placed);
        }
        fill_shapes(&t, m);
        if (view->plane_count > 0) {
            cull(&t, view);
        }
        const uint32_t in_view = rows_in(&t);
        if (count < room) {
            if (in_view > room - count) {
                keep_first(&t, room - count);
            }
            put_tile(sink->instances + (index + count) * view->stride, sink, &t,
                     placed->records + i);
        }
        count += in_view;
    }
    return count;
}

/// Packed 4x4 matrices that differ only in position, as those of most free bullets do.
BW_INLINE unsigned char *draw_unturned(unsigned char *out, const modeller *m, selection rows,
                                       bool streams) {
    const modeller own = *m;
    instances words;
    shape s = shape_at(m, UNTURNED, rows.first / BW_LANES * BW_LANES, NULL);
    arrange(&words, &s, BW_LAYOUT_4X4, NULL);
    const wide low = words.low[0];
    for (uint32_t i = rows.first / BW_LANES * BW_LANES; i < rows.end; i += BW_LANES) {
        uint32_t lanes = lanes_of(rows, i);
        if (i % 16 == 0) {
            bw_look_ahead(own.placed.ahead);
        }
        wide high[BW_LANES];
        set_words(high, s.z, wide_set(0.0f), position_at(&own, i), wide_set(1.0f));
        if (lanes == 0xFFu) {
            for (size_t lane = 0; lane < BW_LANES; lane++, out += 64) {
                put_matrix(out, low, high[lane], streams);
            }
            continue;
        }
        for (; lanes != 0; lanes &= lanes - 1, out += 64) {
            put_matrix(out, low, high[bw_lowest_bit(lanes)], streams);
        }
    }
    return out;
}

/// Packed 4x4 matrices of a flat block, in one loop that runs while the last stores drain.
BW_INLINE unsigned char *draw_flat(unsigned char *out, const modeller *m, selection rows,
                                   bool streams) {
    const bw_placed own = m->placed;
    const bw_vec3 size = m->size;
    for (uint32_t i = rows.first; i < rows.end; i += BW_LANES) {
        bw_prefetch(pose_of(&own, own.owners[i]));
    }
    for (uint32_t i = rows.first / BW_LANES * BW_LANES; i < rows.end; i += BW_LANES) {
        const uint32_t lanes = lanes_of(rows, i);
        if (i % 16 == 0) {
            bw_look_ahead(own.ahead);
        }
        if (lanes != 0) {
            shape s;
            instances words;
            turn(&s, flat_rotation(&own, i));
            resize(&s, wide3_set(size));
            s.position = load(own.position, i);
            arrange(&words, &s, BW_LAYOUT_4X4, NULL);
            out = put_lanes(out, 64, &words, lanes, BW_LAYOUT_4X4, streams);
        }
    }
    return out;
}

uint32_t BW_KERNEL(bw_draw)(const bw_instance_sink *sink, const bw_type *type,
                            const bw_placed *placed, const uint32_t *mask, uint32_t first,
                            uint32_t end, size_t index) {
    const bw_view *const view = &sink->view;
    const modeller m = modeller_of(sink, type, placed);
    const selection rows = {mask, first, end};
    const bool is_plain = first < end && view->layout == BW_LAYOUT_4X4 && view->stride == 64 &&
                          view->plane_count == 0 && m.spin == 0.0f && placed->scale == NULL &&
                          index < sink->capacity && sink->capacity - index >= end - first;
    const bool is_flat = m.turning == BY_TURNS && !m.has_own_axes;
    if (!is_plain || !(is_flat || m.turning == UNTURNED)) {
        return draw_tiles(sink, type, &m, rows, index);
    }
    unsigned char *const start = sink->instances + 64 * index;
    const unsigned char *stop;
    if (is_flat) {
        stop = sink->streams ? draw_flat(start, &m, rows, true) : draw_flat(start, &m, rows, false);
    } else {
        stop = sink->streams ? draw_unturned(start, &m, rows, true)
                             : draw_unturned(start, &m, rows, false);
    }
    return (uint32_t)((stop - start) / 64);
}

void BW_KERNEL(bw_draw_finish)(void) {
    wide_stream_fence();
}
